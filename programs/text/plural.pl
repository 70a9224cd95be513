% English plurals, by the ending of the noun.

%!  plural(+Noun:atom, -Plural) is det.

plural(man, men) :- !.
plural(Noun, Plural) :-
    atom_concat(Stem, y, Noun),
    \+ ( sub_atom(Stem, _, 1, 0, Last), memberchk(Last, [a, e, o, u]) ),
    !,
    atom_concat(Stem, ies, Plural).
plural(Noun, Plural) :-
    member(Ending, [s, x, ch]),
    atom_concat(_, Ending, Noun),
    !,
    atom_concat(Noun, es, Plural).
plural(Noun, Plural) :- atom_concat(Noun, s, Plural).
