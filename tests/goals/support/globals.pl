% Generators of random global constraints over four variables with small domains.

:- include(constraints).

position(Number) --> number_in(1, 4, Number).

positions(A \/ B \/ C) --> list_of(3, 3, position, [A, B, C]).

global_range(Range) --> any_of([positions, positions, one_of([1..4, 0..5, 1..3, 2..4])], Range).

global(Constraint, Observation, Goal) -->
    { Xs = [_, _, _, _] },
    foldl(membership(global_range), Xs, Memberships),
    call(Constraint, Xs, Post, Extra),
    { append(Xs, Extra, All) },
    list_of(0, 2, global_narrowing(All), Narrowings),
    { append([Memberships, [Post], Narrowings], Goals),
      observation(Observation, Goals, Xs, All, Goal) }.

observation(posted, Goals, _, All, posted(Goals, All, _)).
observation(solved, Goals, Xs, _, solved(Goals, [], Xs, _)).

global_narrowing(Xs, Goal) -->
    one_of(Xs, X),
    position(N),
    one_of([X = N, X #\= N, X #\= N, X #>= N, X #=< N], Goal).

different(Xs, all_different(Xs), []) --> [].

distinct(Xs, all_distinct(Xs), []) --> [].

tour(Xs, circuit(Xs), []) --> [].

weighted(Xs, scalar_product(Cs, Xs, Relation, Total), [Sum]) -->
    list_of(4, 4, one_of([1, 1, -1, 2, 3, 0, -2]), Cs),
    one_of([#=, #=, #\=, #<, #>, #=<, #>=], Relation),
    any_of([small, one_of([Sum])], Total).

summed([A, B|Xs], sum(Summands, Relation, Total), [Sum]) -->
    one_of([[A], [A, B], [A, 2, B], [A, B|Xs]], Summands),
    one_of([#=, #=, #\=, #<, #>, #=<, #>=], Relation),
    any_of([number_in(3, 10), one_of([Sum])], Total).

indexed([Index, Value|Xs], element(Index, Elements, Value), []) -->
    list_of(2, 4, any_of([position, one_of(Xs)]), Elements).

tabled([A, B, C, _], tuples_in([[A, B, C]], Rows), []) -->
    list_of(6, 20, list_of(3, 3, position), Rows).

chained(Xs, chain(Xs, Relation), []) --> one_of([#=, #<, #>, #=<, #>=], Relation).

lexical([A, B, C, D], lex_chain([[A, B], [C, D]]), []) --> [].

counted(Xs, global_cardinality(Xs, [1-A, 2-B, 3-C, 4-D], Options), [P, Q]) -->
    list_of(2, 2, number_in(0, 2), [A, C]),
    one_of([P, 1], B),
    one_of([Q, Q, 1], D),
    one_of([[], [], [consistency(value)]], Options).

sequenced([A, B, C, _], serialized([A, B, C], Durations), []) -->
    list_of(3, 3, one_of([1, 1, 2, 0]), Durations).

scheduled(Xs, cumulative(Tasks, [limit(Limit)]), []) -->
    foldl(task, Xs, Tasks),
    number_in(2, 4, Limit).

task(Start, task(Start, Duration, _, Use, _)) --> list_of(2, 2, number_in(1, 2), [Duration, Use]).

packed([A, B, C, D], disjoint2([r(A, W1, B, H1), r(C, W2, D, H2)]), []) -->
    list_of(4, 4, number_in(1, 3), [W1, H1, W2, H2]).

accepted(Xs, automaton(Xs, [source(a), sink(a), sink(c)], Arcs), []) --> list_of(6, 10, arc, Arcs).

arc(arc(From, Label, To)) --> list_of(2, 2, one_of([a, b, c]), [From, To]), position(Label).

counting(Xs, automaton(Xs, _, Xs, Nodes, Arcs, [C], [0], [Total]), [Total]) -->
    { Nodes = [source(a), sink(a), sink(b)],
      Arcs = [ arc(a, 1, a), arc(a, 2, b, [C + 1]), arc(a, 4, a),
               arc(b, 2, b), arc(b, 3, a, [C + N]) ] },
    position(N).
