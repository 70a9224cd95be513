% An AVL tree of integers: nil, or t(Left, Key, Right, Height).

:- module(avl, [list_to_avl/2]).

%!  list_to_avl(+Keys:list(integer), -Tree) is det.

list_to_avl(Keys, Tree) :- foldl(insert, Keys, nil, Tree).

insert(Key, nil, t(nil, Key, nil, 1)).
insert(Key, t(Left, Root, Right, Height), Tree) :-
    (   Key < Root
    ->  insert(Key, Left, Grown),
        balanced(Grown, Root, Right, Tree)
    ;   Key > Root
    ->  insert(Key, Right, Grown),
        balanced(Left, Root, Grown, Tree)
    ;   Tree = t(Left, Root, Right, Height)
    ).

balanced(t(A, X, B, Height), Z, D, Tree) :-
    taller(t(A, X, B, Height), D, 2),
    !,
    (   taller(B, A, 1)
    ->  B = t(B1, Y, B2, _),
        node(A, X, B1, Left), node(B2, Z, D, Right), node(Left, Y, Right, Tree)
    ;   node(B, Z, D, Right), node(A, X, Right, Tree)
    ).
balanced(A, X, t(C, Z, D, Height), Tree) :-
    taller(t(C, Z, D, Height), A, 2),
    !,
    (   taller(C, D, 1)
    ->  C = t(C1, Y, C2, _),
        node(A, X, C1, Left), node(C2, Z, D, Right), node(Left, Y, Right, Tree)
    ;   node(A, X, C, Left), node(Left, Z, D, Tree)
    ).
balanced(Left, Key, Right, Tree) :- node(Left, Key, Right, Tree).

node(Left, Key, Right, t(Left, Key, Right, Height)) :-
    height(Left, L), height(Right, R),
    Height is max(L, R) + 1.

taller(Tree, Other, By) :- height(Tree, H), height(Other, O), H >= O + By.

height(nil, 0).
height(t(_, _, _, Height), Height).
