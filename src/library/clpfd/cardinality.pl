% global_cardinality/2,3: how often each key occurs among some variables.
%
% The upper and the lower limits are filtered apart, each by a matching, which is as strong as a
% flow: Quimper et al., "Improved algorithms for the global cardinality constraint".

global_cardinality(Xs, Pairs) :- global_cardinality(Xs, Pairs, []).

global_cardinality(Xs, Pairs, Options) :-
    must_be_fd_list(Xs),
    must_be(list, Pairs),
    must_be(list, Options),
    maplist(must_be_key_count, Pairs),
    pairs_keys_values(Pairs, Keys, Counts),
    (   sort(Keys, Unique), same_length(Keys, Unique)
    ->  Keys = [_|_]
    ;   domain_error(gcc_unique_key_pairs, Pairs)
    ),
    length(Xs, Length),
    impose(Counts ins 0..Length),
    values_domain(Keys, Domain),
    maplist(confine(Domain), Xs),
    post(domain, occurrences(Xs, Pairs)),
    ( memberchk(consistency(value), Options) -> true ; post(settled, cardinalities(Xs, Pairs)) ),
    (   memberchk(cost(Cost, Matrix), Options)
    ->  must_be(list(list(integer)), Matrix),
        maplist(key_cost(Keys), Xs, Matrix, Costs),
        impose(sum(Costs, #=, Cost))
    ;   true
    ).

must_be_key_count(Pair) :-
    (   Pair = Key-Count
    ->  must_be(integer, Key),
        must_be_fd(Count)
    ;   domain_error(gcc_pair, Pair)
    ).

key_cost(Keys, X, Row, Cost) :-
    element(Index, Keys, X),
    element(Index, Row, Cost).

occurrences(Xs, Pairs, _) -->
    { partition(var, Xs, Unknown, Known) },
    foldl(key_occurrences(Unknown, Known), Pairs).

key_occurrences(Unknown, Known, Key-Count) -->
    { include(==(Key), Known, Certain),
      include(can_be(Key), Unknown, Candidates),
      length(Certain, Least),
      length(Candidates, Open),
      Most is Least + Open },
    within(Count, Least, Most),
    (   { Count == Least } -> each_without(Candidates, Key)
    ;   { Count == Most } -> foldl(set_to(Key), Candidates)
    ;   []
    ).

can_be(Value, X) :- admits(X, Value).

set_to(Value, X) --> becomes(X, Value).

cardinalities(Xs, Pairs, _) -->
    { Numbered =.. [variables|Xs] },
    upper_limits(Xs, Numbered, Pairs),
    lower_limits(Xs, Numbered, Pairs).

% Each variable chooses among the copies of its keys. A key has as many as it may occur.
upper_limits(Xs, Numbered, Pairs) -->
    { maplist(key_copies(Pairs), Xs, Choices),
      matching(Choices, Excluded, _),
      findall(Number-Key, member(Number-(Key-1), Excluded), Removals) },
    foldl(numbered_without(Numbered), Removals).

key_copies(Pairs, X, Copies) :-
    findall(Key-Copy,
            ( member(Key-Count, Pairs), admits(X, Key), bounds(Count, _, Max), between(1, Max, Copy) ),
            Copies).

% Each required occurrence chooses a variable. One that is always chosen takes no other key.
lower_limits(Xs, Numbered, Pairs) -->
    { findall(Key-Numbers, required_occurrence(Xs, Pairs, Key, Numbers), Required),
      pairs_values(Required, Choices),
      matching(Choices, Excluded, Taken) },
    foldl(reserved(Numbered, Required, Excluded), Taken).

required_occurrence(Xs, Pairs, Key, Numbers) :-
    member(Key-Count, Pairs),
    bounds(Count, Min, _),
    findall(Number, ( nth1(Number, Xs, X), admits(X, Key) ), Numbers),
    between(1, Min, _).

reserved(Numbered, Required, Excluded, Number) -->
    { findall(Key, ( nth1(Chooser, Required, Key-_), \+ memberchk(Chooser-Number, Excluded) ), Keys),
      values_domain(Keys, Domain),
      arg(Number, Numbered, X) },
    inside(X, Domain).
