% Generators of random constraints over given variables, and ways to observe their effect.

:- include(random).

% What propagation alone has found: the bindings, and these domains.
posted(Goals, Xs, Ranges) :-
    maplist(call, Goals),
    maplist(fd_dom, Xs, Ranges).

% The first solutions in order, leaving nothing bound.
solved(Goals, Options, Xs, Solutions) :-
    findall(Xs, ( maplist(call, Goals), labeling(Options, Xs) ), Solutions).

small(Number) --> number_in(-4, 6, Number).

interval(Low..High) --> number_in(-6, 4, Low), number_in(1, 9, Width), { High is Low + Width }.

natural_interval(Low..High) -->
    number_in(0, 3, Low),
    number_in(1, 12, Width),
    { High is Low + Width }.

holed(A \/ B \/ C) --> small(A), interval(B), number_in(-9, 12, C).

half_open(Range) --> small(Bound), one_of([inf..Bound, Bound..sup, 0..sup, inf..sup], Range).

finite_range(Range) --> any_of([interval, natural_interval, holed], Range).

any_range(Range) --> any_of([finite_range, half_open], Range).

membership(Ranges, X, X in Range) --> call(Ranges, Range).

operand(Xs, Operand) --> any_of([one_of(Xs), one_of(Xs), small], Operand).

linear_term(Xs, Term) --> one_of(Xs, X), small(C), one_of([X, X, X, C * X, C], Term).

linear(Xs, Expression) -->
    list_of(3, 3, linear_term(Xs), [A, B, C]),
    one_of([A, A, A + B, A - B, A + B - C, -A], Expression).

operation(Operators, Operands, Expression) -->
    one_of(Operators, Name/Arity),
    list_of(Arity, Arity, Operands, Arguments),
    { Expression =.. [Name|Arguments] }.

relation(Sides, Constraint) -->
    operation([(#=)/2, (#=)/2, (#\=)/2, (#<)/2, (#>)/2, (#=<)/2, (#>=)/2], Sides, Constraint).

% A step that a search or a later goal might take.
narrowing(Xs, Goal) -->
    one_of(Xs, X),
    one_of(Xs, Y),
    small(N),
    one_of([X = N, X #\= N, X #> N, X #< N, X #\= N, X = Y], Goal).

% Domains for Xs, then some constraints, then a few narrowings.
scenario(Ranges, Constraints, Most, Xs, Goals) -->
    foldl(membership(Ranges), Xs, Memberships),
    list_of(1, Most, call(Constraints, Xs), Posts),
    list_of(0, 2, narrowing(Xs), Narrowings),
    { append([Memberships, Posts, Narrowings], Goals) }.

propagation(Ranges, Constraints, Most, posted(Goals, Xs, _)) -->
    { Xs = [_, _, _] },
    scenario(Ranges, Constraints, Most, Xs, Goals).

search(Ranges, Constraints, Most, solved(Goals, [], Xs, _)) -->
    { Xs = [_, _, _] },
    scenario(Ranges, Constraints, Most, Xs, Goals).

linear_relation(Xs, Constraint) --> relation(linear(Xs), Constraint).

% One operation, related to a variable or a constant.
applied(Operators, Xs, Constraint) -->
    operation(Operators, operand(Xs), Expression),
    operand(Xs, Z),
    one_of([Z #= Expression, Expression #= Z, Z #= Expression, Expression #> Z, Expression #\= Z],
           Constraint).

by_constant(Names, Constants, Xs, Z #= Expression) -->
    one_of(Names, Name),
    one_of(Xs, X),
    one_of(Constants, Constant),
    operand(Xs, Z),
    { Expression =.. [Name, X, Constant] }.

nested(Xs, Expression) -->
    operation([(+)/2, (-)/2, (*)/2, (//)/2, (div)/2, (mod)/2, (rem)/2, abs/1, min/2, max/2],
              any_of([operand(Xs), operand(Xs), linear(Xs)]),
              Expression).

nested_relation(Xs, Constraint) --> relation(any_of([nested(Xs), operand(Xs)]), Constraint).

atomic_formula(Xs, Formula) -->
    one_of(Xs, X),
    any_of([relation(operand(Xs)), linear_relation(Xs), membership(finite_range, X)], Formula).

connected(Parts, Formula) -->
    operation([(#\)/1, (#\)/2, (#/\)/2, (#\/)/2, (#\/)/2, (#==>)/2, (#<==)/2, (#<==>)/2],
              Parts, Formula).

formula(Xs, Formula) -->
    { Atomic = atomic_formula(Xs) },
    connected(any_of([Atomic, Atomic, one_of(Xs), connected(Atomic)]), Formula).

% Random options for labeling/2.
strategy(Xs, Selections, Options) -->
    one_of(Selections, Selection),
    one_of([up, down], Order),
    one_of([step, enum, bisect], Branching),
    list_of(2, 2, linear(Xs), [A, B]),
    one_of([[], [], [min(A)], [max(A)], [max(A), min(B)]], Objectives),
    { Options = [Selection, Order, Branching|Objectives] }.

ordered_search(Selections, Constraints, first_solutions(Goals, Options, Xs, _)) -->
    { Xs = [_, _, _] },
    scenario(finite_range, Constraints, 2, Xs, Goals),
    strategy(Xs, Selections, Options).

first_solutions(Goals, Options, Xs, Xs) :-
    maplist(call, Goals),
    labeling(Options, Xs).
