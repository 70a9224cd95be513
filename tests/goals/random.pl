:- use_module(library(random)).

% Each goal has the same result whatever is drawn.

always(Goal, Test) :- forall(between(1, 50, _), ( Goal, Test )).

varies(Value, Goal) :-
    findall(Value, ( between(1, 100, _), Goal ), Values),
    sort(Values, [_, _|_]).

goal(always(random(X), ( X > 0, X < 1 ))).
goal(always(random(2, 5, X), memberchk(X, [2, 3, 4]))).
goal(always(random(2, 5.0, X), ( float(X), X >= 2, X < 5 ))).
goal(always(random_between(2, 4, X), memberchk(X, [2, 3, 4]))).
goal(always(random_member(X, [a, b]), memberchk(X, [a, b]))).
goal(always(random_select(X, [a, b, c], Rest), msort([X|Rest], [a, b, c]))).
goal(always(random_select(a, List, [b, c]), msort(List, [a, b, c]))).
goal(always(random_permutation([c, a, b], List), msort(List, [a, b, c]))).
goal(always(random_subseq([a, b, c], Some, Rest), ord_union(Some, Rest, [a, b, c]))).
goal(always(random_perm2(a, b, X, Y), msort([X, Y], [a, b]))).
goal(always(randseq(3, 3, List), msort(List, [1, 2, 3]))).
goal(always(randset(2, 9, [A, B]), ( 0 < A, A < B, B < 10 ))).
goal(always(random_numlist(0.5, 1, 4, List), ord_subset(List, [1, 2, 3, 4]))).
goal(always(( get_time(A), get_time(B) ), ( float(A), A =< B ))).
goal(always(statistics(runtime, [Total, _]), integer(Total))).
goal(varies(X, X is random(6))).
goal(varies(X, random(X))).
goal(varies(X, ( maybe -> X = yes ; X = no ))).
goal(varies(X, random_permutation([a, b, c], X))).
goal(Goal) :-
    member(Goal,
           [ random(a, b, _), random(1, 1, _), random_between(2, 1, _), random_between(1, 1, _),
             random_between(a, 1, _), random_member(_, []), random_member(_, foo),
             random_member(_, [a|_]), random_permutation(foo, _), random_permutation(_, _), maybe(2),
             maybe(0), maybe(3, 2), maybe(2, 2), randseq(3, 2, _), statistics(foo, _)
           ]).
