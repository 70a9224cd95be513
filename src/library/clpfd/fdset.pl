% FD sets: domains as values that a program can hold. Their form is private.

X in_set Set :-
    must_be_fd(X),
    must_be(nonvar, Set),
    is_fdset(Set),
    domain_range(Set, Range),
    constrain(X in Range).

is_fdset(Set) :-
    ground(Set),
    is_list(Set),
    maplist(is_interval, Set),
    coalesced(Set, Normal),
    Normal == Set.

is_interval(Low-High) :-
    range_end(Low, inf),
    range_end(High, sup),
    \+ below(High, Low).

empty_fdset([]).

fdset_parts(Set, Min, Max, Rest) :-
    Set = [Min-Max|Rest],
    is_fdset(Set).

fdset_interval(Set, Min, Max) :- fdset_parts(Set, Min, Max, []).

fdset_singleton(Set, Value) :- fdset_interval(Set, Value, Value).

fdset_min(Set, Min) :- domain_bounds(Set, Min, _).

fdset_max(Set, Max) :- domain_bounds(Set, _, Max).

fdset_size(Set, Size) :- domain_size(Set, Size).

list_to_fdset(Values, Set) :- values_domain(Values, Set).

fdset_to_list(Set, Values) :-
    domain_size(Set, Size),
    integer(Size),
    domain_values(Set, Values).

range_to_fdset(Range, Set) :- range_domain(Range, Set).

fdset_to_range(Set, Range) :- domain_range(Set, Range).

fdset_add_element(Set0, Value, Set) :-
    fdset_singleton(Single, Value),
    domain_union(Set0, Single, Set).

fdset_del_element(Set0, Value, Set) :-
    fdset_singleton(Single, Value),
    domain_difference(Set0, Single, Set).

fdset_member(Value, Set) :-
    (   var(Value)
    ->  fdset_to_list(Set, Values),
        member(Value, Values)
    ;   integer(Value),
        domain_contains(Set, Value)
    ).

fdset_disjoint(A, B) :- \+ fdset_intersect(A, B).

fdset_intersect(A, B) :- domain_intersection(A, B, Common), Common \== [].

fdset_subset(A, B) :- domain_difference(A, B, Extra), Extra == [].

fdset_eq(A, B) :- A == B.

fdset_intersection(A, B, Set) :- domain_intersection(A, B, Common), Set = Common.

fdset_subtract(A, B, Set) :- domain_difference(A, B, Difference), Set = Difference.

fdset_union(A, B, Set) :- domain_union(A, B, Union), Set = Union.

fdset_union(Sets, Set) :- foldl(fdset_union, Sets, [], Set).

fdset_complement(Set, Complement) :- domain_complement(Set, Complement).
