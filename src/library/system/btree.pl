% The search that SWI-Prolog's library(assoc) uses when the system has it.
% Positions packs three argument numbers, a byte each: those of a node's key and of its two subtrees.
% Node is the node with the key, or the last one on the way to where it would be.

'$btree_find_node'(Key, Tree, Positions, Node, Order) :-
    KeyAt is Positions >> 16,
    LeftAt is Positions >> 8 /\ 255,
    RightAt is Positions /\ 255,
    (   var(Tree)
    ->  throw(error(instantiation_error, _))
    ;   compound(Tree),
        functor(Tree, Name, Arity),
        Arity >= LeftAt
    ->  '$btree_descend'(Key, Tree, shape(Name, Arity, KeyAt, LeftAt, RightAt), Node, Order)
    ;   throw(error(type_error(btree, Tree), _))
    ).

'$btree_descend'(Key, Tree, Shape, Node, Order) :-
    Shape = shape(Name, Arity, KeyAt, LeftAt, RightAt),
    arg(KeyAt, Tree, Here),
    compare(Side, Key, Here),
    (   (   Side == (<)
        ->  arg(LeftAt, Tree, Below)
        ;   Side == (>),
            arg(RightAt, Tree, Below)
        ),
        compound(Below),
        functor(Below, Name, Arity)
    ->  '$btree_descend'(Key, Below, Shape, Node, Order)
    ;   Node-Order = Tree-Side
    ).
