:- use_module(library(nb_set)).
:- include(support/samples).

goal(filled(Elements, _, _, _)) :-
    sample_keys(Elements) ; member(Elements, [[f(_), a, f(_), 1, 1.0, a]]).
goal(enumerated([c, a, b, a], _)).
goal(add_nb_set(a, foo)).
goal(size_nb_set(foo, _)).

filled(Elements, News, Size, List) :-
    empty_nb_set(Set),
    findall(New, ( member(X, Elements), add_nb_set(X, Set, New) ), News),
    \+ add_nb_set(absent, Set, false),
    size_nb_set(Set, Size),
    nb_set_to_list(Set, List).

enumerated(Elements, Element) :-
    empty_nb_set(Set),
    forall(member(X, Elements), add_nb_set(X, Set)),
    gen_nb_set(Set, Element).
