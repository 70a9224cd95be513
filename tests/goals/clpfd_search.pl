% The order of labeling's answers, under random options and on whole puzzles.

:- use_module(library(clpfd)).
:- include(support/constraints).

queens(N, Qs) :- length(Qs, N), Qs ins 1..N, safe(Qs).

safe([]).
safe([Q|Qs]) :- foldl(no_attack(Q), Qs, 1, _), safe(Qs).

no_attack(Q, Other, Distance, Next) :-
    Q #\= Other,
    abs(Q - Other) #\= Distance,
    Next #= Distance + 1.

money([S, E, N, D, M, O, R, Y]) :-
    [S, E, N, D, M, O, R, Y] ins 0..9,
    all_different([S, E, N, D, M, O, R, Y]),
    S*1000 + E*100 + N*10 + D + M*1000 + O*100 + R*10 + E #= M*10000 + O*1000 + N*100 + E*10 + Y,
    M #\= 0,
    S #\= 0.

latin_square(N, Cells) :-
    length(Rows, N),
    maplist(same_length(Rows), Rows),
    append(Rows, Cells),
    Cells ins 1..N,
    transpose(Rows, Columns),
    maplist(all_distinct, Rows),
    maplist(all_distinct, Columns).

knapsack(Capacity, Amounts, Value) :-
    Amounts = [_, _, _, _, _],
    Amounts ins 0..1,
    scalar_product([5, 4, 6, 4, 1], Amounts, #=<, Capacity),
    scalar_product([10, 40, 30, 50, 5], Amounts, #=, Value),
    labeling([max(Value)], Amounts).

factorial(0, 1).
factorial(N, F) :- N #> 0, Previous #= N - 1, F #= N * Rest, factorial(Previous, Rest).

goal(Goal) :- generated(100, ordered_search([leftmost, ff, ffc, min, max], linear_relation), Goal).
goal(( queens(6, Qs), labeling([Option], Qs) )) :- member(Option, [ff, ffc, down, bisect, enum]).
goal(( money(Digits), maplist(fd_dom, Digits, _) )).
goal(( money(Digits), label(Digits) )).
goal(( latin_square(4, Cells), labeling([ff], Cells) )).
goal(( length(Nodes, 5), circuit(Nodes), labeling([ff], Nodes) )).
goal(knapsack(10, _, _)).
goal(factorial(20, _)).
goal(factorial(_, 120)).
goal(factorial(_, 100)).
goal(factorial(_, _)).
