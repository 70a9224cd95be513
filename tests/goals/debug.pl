:- use_module(library(debug)).

goal(assertion(Goal)) :- member(Goal, [true, fail, _ = 1, member(_, [a, b]), throw(ball), 1 > 2]).
goal(debugging(unknown)).
goal(debugging(unknown, _)).
goal(debug(unknown, "~w", [a])).
goal((debug(first), debugging(first), nodebug(first), debugging(first, _))).
goal((debug(second(_)), debugging(second(a)))).
