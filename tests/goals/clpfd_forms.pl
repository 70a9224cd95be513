% Hand-picked uses of library(clpfd): each operation, each error, and the edges of propagation.

:- use_module(library(clpfd)).

known(Expression) :-
    member(Expression,
           [ 7 // -2, 7 div -2, -7 mod 2, -7 rem 2, 8 rdiv 2, 7 rdiv 2, 1 // 0, 1 div 0, 1 mod 0,
             1 rem 0, 1 rdiv 0, 2 ^ 100, 2 ^ -1, -1 ^ -3, 1 ^ -2, 0 ^ -1, 0 ^ 0, abs(-3), min(1, 2),
             max(1, 2), - (2 + 3), 1 << 70, 1 << -1, -9 >> 1, 6 /\ 3, 6 \/ 3, 6 xor 3, \5, msb(9),
             lsb(8), popcount(7), msb(0), ?(3), #(3), ?(a), #(1 + 2), 8 / 2, a, 1.5, "text", [1],
             +(1), sign(2), gcd(4, 2), 2 ** 2
           ]).

unknown(Expression, Y, Z) :-
    member(Expression,
           [ Y + Y, Y * Y, Y * Z, Y - Y, 0 * Y, Y ^ 2, Y ^ 3, 2 ^ Y, Y ^ Z, Y mod 3, Y mod Z,
             Y rem 3, Y // 2, Y div 2, Y rdiv Z, Y << 2, Y >> 1, Y /\ 1, \Y, abs(Y),
             max(Y, Z), min(Y, 3), #(Y) + 1, Y + a, Y / 2
           ]).

% The domains that some constraints leave.
leaves(Constraints, [X, Y]) :-
    member(Constraints,
           [ ( X #> Y, Y #> X ),
             ( X #> Y, Y #> X, X #> 0 ),
             ( [X, Y] ins 0..5, X #> Y, Y #> X ),
             ( X #> abs(X) ),
             ( X #= Y ),
             ( X #= Y + 0 ),
             ( X #> X ),
             ( X #= X + 1 ),
             ( X #\= Y, X = Y ),
             ( X #>= Y, Y #>= X ),
             ( 2 * X #= 2 * Y + 1 ),
             ( 2 * X #= 2 * Y ),
             ( 2 * X #> 3 ),
             ( X in 0..3 \/ 7..9, X #= Y + 1 ),
             ( X #= Y + 1, X in 0..10, X #\= 5 ),
             ( X in 0..3 \/ 7..9, Y #= 2 * X ),
             ( X in 3..7, Y in -6..1, Z in -2..3, 2 * X + Y #= 4 * Z ),
             ( X * Y #= 12 ),
             ( X * X #= 49 ),
             ( 2 ^ X #= 1024 ),
             ( 1 << X #= 8, 12 >> Y #= 3 ),
             ( X in 0..9, -4 * X #= Y - Z, Y in 0..sup, Z in -1..1 ),
             ( X ^ 3 #= -27 ),
             ( abs(X) #> 2, abs(Y) #=< 2 ),
             ( abs(X - Y) #>= 2, X = 5 ),
             ( abs(X - Y) #\= 2, X = 5 ),
             ( X in 0..99, X mod 10 #= 7 ),
             ( X // 10 #= 4, 100 // Y #= 7 ),
             ( X #= 1 #\/ X #= 5 ),
             ( #\ X in 3..7 ),
             ( X #<==> Y ),
             ( X #<==> (1 // Y #= 1), Y = 0 ),
             ( X #<==> (1 mod Y #\= 1), Y = 0 ),
             ( 6 // X #= 3 #<==> Y, Y = 1 ),
             ( X #<==> tuples_in([[Y]], [[1], [3]]), Y = 3 ),
             ( X in \ (1..3), Y in 3..1 \/ 5 ),
             ( element(X, [10, 20, 30], Y), Y #> 15 ),
             ( zcompare(<, X, Y), Y in 0..3 ),
             ( zcompare(Order, X, Y), X in 0..3, Order = (>) ),
             ( global_cardinality([X, Y], [1-1, 2-1], [cost(5, [[1, 2], [3, 9]])]) )
           ]).

% Whether its residual goals admit the same values as a constraint does.
restated(Constraint, Xs, Copies) :-
    Constraint,
    copy_term(Xs, Copies, Goals),
    maplist(call, Goals),
    Copies ins -1..3,
    label(Copies).

goal(_ #= Expression) :- known(Expression).
goal(Expression #>= 0) :- known(Expression).
goal(( _ #= Expression, Y = 6, Z = 2 )) :- unknown(Expression, Y, Z).
goal(( X #= Expression, maplist(fd_dom, [X, Y, Z], _) )) :- unknown(Expression, Y, Z).
goal(( Constraints, maplist(fd_dom, Xs, _) )) :- leaves(Constraints, Xs).
goal(findall(Copies, restated(Constraint, [X, Y, Z], Copies), _)) :-
    member(Constraint,
           [ X + Y #= Z, X #< Y, X #\= Y + Z, 2 * X + 3 * Y #=< Z, X * Y #= Z, X // Y #> Z,
             X mod Y #= Z, max(X, Y) #= abs(Z), X /\ Y #= Z, X #= Y #\/ Z, X // Y #= 1 #<==> Z,
             X in 1..2 #==> Y #\ Z, all_different([X, Y, Z]), all_different([X, 1, Z]),
             ( all_different([X, Y, Z]), X = 1 ), circuit([X, Y, Z]), element(X, [Y, 2], Z),
             lex_chain([[X, Y], [Z, 1]]), serialized([X, Y], [2, 1]),
             tuples_in([[X, Y]], [[1, 2], [2, 1]])
           ]).
goal(_ in Range) :-
    member(Range, [a, _, 1.._, 1..a, a.._, 3..1, inf..inf, sup..3, 1 \/ a, 1..2 + 1, 4]).
goal(( X in 1..3, X = Value )) :- member(Value, [2, 4, a, 1 + 1, 1.0]).
goal(_ #<==> Formula) :-
    member(Formula, [a, 2, 1, _ #= a, _ in a, a in 1..2, [_] ins 1..2, 1 // 0 #= 1, ?(_), 1 #\/ 2]).
goal(( X in 1..3, labeling(Options, [X]) )) :-
    member(Options,
           [a, _, [a], [_], [ff, ff], [ff, ffc], [up, down], [step, enum], [min(a)], [min(X + _)]]).
goal(Goal) :-
    member(Goal,
           [ a in 1..2, a ins 1..2, _ ins 1..2, [a] ins b, [] ins a,
             label(a), label(_), label([a]), label([_]), label([]), ( X #> 0, indomain(X) ),
             sum(a, #=, 1), sum([a], #=, 1), sum([_], a, 1), sum([_], _, 1), sum([_], #=, a),
             sum([_ + 1], #=, 2), sum([], #=, _), sum([1, 2, _], #=, 3 * 3),
             scalar_product([1], [_, _], #=, 1), scalar_product([a], [_], #=, 1),
             scalar_product([_], [_], #=, 1), scalar_product([2, 3], [4, 5], #=, _),
             all_different(a), all_different([a]), all_different([X, X]), all_different([1, 2, 1]),
             all_distinct([_|_]), all_distinct([a]), all_distinct([]),
             element(_, a, _), element(_, [a], _), element(_, [], _), element(a, [1], _),
             tuples_in(a, []), tuples_in([[_]], []), tuples_in([[a]], [[1]]),
             tuples_in([[_]], [[_]]), tuples_in([[_, _]], [[1]]), tuples_in([[_, _]], [[1, 2]]),
             chain([_, _], #\=), chain([_, _], _), chain([a], #<), chain([], #<),
             lex_chain([a]), lex_chain([[_, _], [_]]), lex_chain([[1, 2], [1, 1]]),
             zcompare(_, 1, 2), zcompare(a, _, _), zcompare(_, a, 1), zcompare(_, X, X),
             ( zcompare(_, X, 0), X #> 0 ),
             global_cardinality([_], [1-_, 1-_]), global_cardinality([_], [a]),
             global_cardinality([_], [_-1]), global_cardinality([_], [1-a]),
             global_cardinality([], []), global_cardinality([1, 2, 1], [1-_, 2-_]),
             circuit([]), circuit([_]), circuit([_, _]), circuit([a]), circuit([2, 1, 4, 3]),
             serialized([_, _], [1]), serialized([_], [_]), serialized([_], [-1]),
             cumulative([]), cumulative([a]), cumulative([task(_, 1, _, 1, _)]),
             cumulative([task(0, 0, _, 1, _)]), cumulative([task(0, 1, _, 1, _)], [a]),
             disjoint2([a, b]), disjoint2([r(0, 2, 0, 2), r(1, 2, 1, 2)]),
             automaton([_, _], [source(a), sink(b)], [arc(a, 0, a), arc(a, 1, b)]),
             transpose([[1, 2], [3, 4]], _), transpose([[1], []], _), transpose([[]], _),
             transpose([], _), transpose(a, _), transpose([a], _), transpose(_, [[1]]),
             fd_var(_), fd_var(1), ( X #= X, fd_var(X) ), fd_dom(a, _), fd_dom(3, _), fd_size(_, _),
             fd_inf(_, _), fd_sup(4, _), ( X in 1 \/ 3..5, fd_size(X, _) ), fd_degree(1, _),
             ( X #> _, X #\= _, fd_degree(X, _) ), _ in_set a, is_fdset(_),
             empty_interval(1, 1), empty_interval(2, 1), empty_interval(inf, inf)
           ]).
% The form of an FD set is private, so none is left in an answer.
goal(findall(Result, ( range_to_fdset(1..3 \/ 7, A), list_to_fdset([9, 3, 4], B), Goal ), _)) :-
    member(Goal,
           [ fdset_to_list(A, Result), fdset_to_range(B, Result), fdset_member(Result, A),
             fdset_min(A, Result), fdset_max(A, Result), fdset_size(A, Result), is_fdset(A),
             fdset_parts(A, _, Result, _), fdset_disjoint(A, B), fdset_intersect(A, B),
             fdset_subset(A, B), fdset_subset(A, A), fdset_eq(A, B),
             ( Result in_set A, label([Result]) )
           ]).
goal(findall(Range,
             ( range_to_fdset(1..3 \/ 7, A), list_to_fdset([9, 3, 4], B),
               Goal, fdset_to_range(Set, Range) ),
             _)) :-
    member(Goal,
           [ fdset_union(A, B, Set), fdset_union([A, B], Set), fdset_intersection(A, B, Set),
             fdset_subtract(A, B, Set), fdset_complement(A, Set), fdset_add_element(A, 4, Set),
             fdset_del_element(A, 2, Set), fdset_singleton(Set, 1), fdset_interval(Set, 1, sup),
             fdset_parts(Set, 0, 1, B), empty_fdset(Set), fd_set(_, Set)
           ]).
