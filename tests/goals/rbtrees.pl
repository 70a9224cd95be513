:- use_module(library(rbtrees)).
:- include(support/samples).

goal(built(Keys, Tree, Goal)) :-
    sample_keys(Keys),
    (   operation(Tree, Goal)
    ;   between(1, 12, Key),
        member(Goal,
               [ rb_delete(Tree, Key, _), rb_next(Tree, Key, _, _), rb_previous(Tree, Key, _, _)
               ])
    ;   Goal = drain(Keys, Tree, _)
    ).
goal(Goal) :- member(Tree, [foo, [], _, t(x, y)]), operation(Tree, Goal).
goal(numbered(Keys, _, _)) :- sample_keys(Keys).

operation(Tree, Goal) :-
    member(Goal,
           [ rb_empty(Tree), is_rbtree(Tree), rb_visit(Tree, _), rb_keys(Tree, _), rb_size(Tree, _),
             rb_in(_, _, Tree), rb_in(2, _, Tree), rb_fold(push, Tree, [], _), rb_map(Tree, nonvar),
             rb_map(Tree, wrap, _), rb_clone(Tree, _, _), rb_lookup(2, _, Tree), rb_min(Tree, _, _),
             rb_max(Tree, _, _), rb_update(Tree, 2, new, _), rb_update(Tree, 2, _, new, _),
             rb_apply(Tree, 2, wrap, _), rb_partial_map(Tree, [1, 3], wrap, _),
             rb_insert(Tree, 2, new, _), rb_insert_new(Tree, 2, new, _), rb_delete(Tree, 2, _, _),
             rb_del_min(Tree, _, _, _), rb_del_max(Tree, _, _, _)
           ]).

built(Keys, Tree, Goal) :-
    rb_new(Empty),
    foldl(put_key, Keys, Empty, Tree),
    call(Goal).

put_key(Key, Tree, Result) :- rb_insert(Tree, Key, v, Result).

drain([], _, []).
drain([Key|Keys], Tree, [Next|Trees]) :-
    ( rb_delete(Tree, Key, Next) -> true ; Next = Tree ),
    drain(Keys, Next, Trees).

numbered(Keys, Sorted, AsGiven) :-
    findall(Key-v, member(Key, Keys), Pairs),
    list_to_rbtree(Pairs, Sorted),
    ord_list_to_rbtree(Pairs, AsGiven).

push(Entry, Entries, [Entry|Entries]).

wrap(X, w(X)).
goal(ord_list_to_rbtree(_, _)).
goal((list_to_rbtree([a-1, b-2, c-3], Tree), Goal)) :-
    member(Goal, [rb_map(Tree, between(1), _), rb_partial_map(Tree, [c, a], succ, _)]).
