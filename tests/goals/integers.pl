:- include(support/arguments).

goal(Goal) :-
    integer_like(A), integer_like(B), member(C, [_, 0, 2, a]),
    member(Goal, [between(A, B, C), plus(A, B, C)]).
goal(Goal) :-
    integer_like(A), integer_like(B),
    member(Goal, [succ(A, B), between(A, inf, B), between(A, infinite, B)]).
goal(divmod(A, B, _, _)) :- member(A, [-7, 0, 7, a, 1.5, _]), member(B, [-2, 0, 2, a, _]).
goal(nth_integer_root_and_remainder(N, I, _, _)) :-
    member(N, [0, 1, 2, 3, 70, a]),
    member(I, [-28, -1, 0, 1, 8, 24, 25, 1000000000000000000000000000001, a]).
goal(between(Low, High, _)) :-
    member(Low, [576460752303423486, 9223372036854775806]), High is Low + 3.
goal(succ(9223372036854775807, _)).
goal(succ(X, X)).
goal(call_cleanup((between(1, 3, X), X > 2), write(last))).
