:- include(support/arguments).
:- include(support/random).

element(Term) --> one_of([-1, 0, 1, 1.0, 2, a, b, "a", [], f(1), f(2), g(0), f(1, 1), [1]], Term).
pair(Key-Value) --> element(Key), number_in(0, 9, Value).

goal(Goal) :-
    ( any_list(L) ; sample_pairs(L) ; generated(60, list_of(0, 9, element), L) ),
    \+ ( term_variables(L, [_, _|_]) ),
    member(Goal, [sort(L, _), msort(L, _), keysort(L, _), sort(L, foo), sort(1, @<, L, _)]).
goal(Goal) :-
    generated(40, list_of(2, 12, pair), L),
    (   Goal = keysort(L, _)
    ;   member(Key, [0, 1, 2]), member(Order, [@<, @=<, @>, @>=]), Goal = sort(Key, Order, L, _)
    ).
goal(sort(Key, Order, L, _)) :-
    member(Key, [_, -1, 0, 1, 3, a, 1.5, [1, 1], [0], []]),
    member(Order, [_, @>, <, >=, =, 1]),
    member(L, [[], [f(g(1), a), f(g(2), b)], [a]]).
goal(length(L, N)) :- ( any_list(L) ; L = [a, b|_] ), integer_like(N).
goal(Goal) :-
    any_list(L),
    member(Goal,
           [ memberchk(a, L), memberchk(_, L), memberchk(f(1), L), '$skip_list'(_, L, _),
             '$seek_list'(2, L, _, _), '$seek_list'(-1, L, _, _)
           ]).
goal(length(L, L)).
goal(\+ \+ (L = [a, b, c|Cycle], Cycle = [d, e|Cycle], Goal)) :-
    member(Goal,
           [ is_list(L), catch(length(L, _), error(type_error(list, _), _), true),
             ('$skip_list'(_, L, End), End = [_|_])
           ]).
