:- use_module(library(heaps)).
:- include(support/samples).

goal(built(Keys, Heap, Goal)) :- sample_keys(Keys), operation(Heap, Goal).
goal(Goal) :-
    member(Heap,
           [ foo, heap(nil, 1), heap(nil, a), heap(x, 1), heap(t(a, 1, []), 5), heap(t(a, 1, x), 1),
             heap(t(a, 1, [x]), 2), heap(t(a, 2, [t(b, 1, [])]), 2), heap(t(a, 1, [nil]), 1)
           ]),
    operation(Heap, Goal).
goal(list_to_heap(Pairs, _)) :- sample_pairs(Pairs), Pairs \= [_, _].
goal(is_heap(_)).

operation(Heap, Goal) :-
    member(Goal,
           [ empty_heap(Heap), singleton_heap(Heap, _, _), is_heap(Heap), heap_size(Heap, _),
             heap_to_list(Heap, _), add_to_heap(Heap, 1, new, _), get_from_heap(Heap, _, _, _),
             delete_from_heap(Heap, _, k(4), _), delete_from_heap(Heap, 2, _, _),
             merge_heaps(Heap, Heap, _), min_of_heap(Heap, _, _), min_of_heap(Heap, _, _, _, _)
           ]).

built(Keys, Heap, Goal) :-
    findall(Key-k(Key), member(Key, Keys), Pairs),
    list_to_heap(Pairs, Heap),
    call(Goal).
