:- use_module(library(assoc)).
:- include(support/samples).

goal(built(Keys, Tree, Goal)) :-
    sample_keys(Keys),
    (   operation(Tree, Goal)
    ;   between(0, 12, Key),
        member(Goal, [del_assoc(Key, Tree, _, _), put_assoc(Key, Tree, new, _)])
    ;   member(Goal, [drain(Keys, Tree, _), get_assoc(8, Tree, _)])
    ).
goal(Goal) :-
    member(Tree,
           [ foo, [], 1, t(a), t(2, v, -, x, y), t(2, v, <, t, t), t(2, v, bad, t, t),
             t(2, v, <, t(3, w, -, t, t), t), t(2, v, >, t, x), t(0, v, >, t, t),
             t(3, v, -, t(2, v, <, t, t), t)
           ]),
    operation(Tree, Goal).
goal(Goal) :-
    (   sample_pairs(Pairs)
    ;   member(Pairs, [[a-1, b-2, c-3, d-4, e-5], [a-1, b-2, c-3, d-4, e-5, f-6]])
    ),
    member(Goal, [list_to_assoc(Pairs, _), ord_list_to_assoc(Pairs, _)]).
goal(Goal) :-
    member(Goal,
           [ empty_assoc(_), is_assoc(_), get_assoc(a, _, _), put_assoc(a, _, 1, _),
             list_to_assoc(_, _), must_be(assoc, _), max_assoc(_, _, _)
           ]).

operation(Tree, Goal) :-
    member(Goal,
           [ empty_assoc(Tree), is_assoc(Tree), must_be(assoc, Tree), assoc_to_list(Tree, _),
             assoc_to_keys(Tree, _), assoc_to_values(Tree, _), get_assoc(2, Tree, _),
             get_assoc(1, Tree, _, _, new), gen_assoc(_, Tree, _), gen_assoc(2, Tree, _),
             min_assoc(Tree, _, _), max_assoc(Tree, _, _), map_assoc(nonvar, Tree),
             map_assoc(=, Tree, _), put_assoc(1, Tree, new, _), del_assoc(2, Tree, _, _),
             del_min_assoc(Tree, _, _, _), del_max_assoc(Tree, _, _, _)
           ]).

built(Keys, Tree, Goal) :-
    foldl(put_key, Keys, t, Tree),
    call(Goal).

put_key(Key, Tree, Result) :- put_assoc(Key, Tree, v(Key), Result).

drain([], _, []).
drain([Key|Keys], Tree, [Next|Trees]) :-
    ( del_assoc(Key, Tree, _, Next) -> true ; Next = Tree ),
    drain(Keys, Next, Trees).
