:- encoding(utf8).
:- include(support/texts).

goal(Goal) :-
    sample_text(T),
    member(Goal,
           [ atom_concat(T, z, _), atom_concat(_, b, T), atom_concat(a, _, T), atom_concat(_, _, T),
             atom_concat(a, b, T), string_concat(z, T, _), string_concat(_, _, T),
             string_concat(T, _, abc), atomic_list_concat([T, x], _), atomic_list_concat(T, _),
             atomic_list_concat(T, b, _), atomic_list_concat([a, b], T, _),
             atomic_list_concat(_, b, T), atomic_list_concat(_, T, cab12),
             atomic_list_concat(T, b, aba), atomic_list_concat([a, b], T),
             atomics_to_string([T, 1], _), atomics_to_string(T, -, _), sub_atom(T, _, 1, _, _),
             sub_atom(ab12, _, _, _, T), sub_atom(ab, T, 1, _, _), sub_string(T, 0, _, _, _),
             sub_string(ab12, 0, _, _, T), sub_atom_icasechk(T, _, b),
             sub_atom_icasechk('xAB12', _, T), split_string(T, "b", "", _),
             split_string("cab", T, "", _), split_string("cab", "", T, _),
             normalize_space(atom(_), T), string_code(1, T, _), string_code(_, T, _),
             string_code(T, ab, _), get_string_code(2, T, _), get_string_code(T, ab, _)
           ]).
goal(sub_atom(Text, Before, Length, After, Part)) :-
    member(Text, ['', aba]),
    member(Before, [_, 0, 2, 4]),
    member(Length, [_, 0, 1, 4]),
    member(After, [_, 0, 1, 4]),
    member(Part, [_, '', a, ba]).
goal(sub_atom(abab, Same, Same, _, _)).
goal(sub_string("the quick brown fox jumps over the lazy dog and the cat", _, _, _, "the")).
goal(split_string(Text, Separators, Padding, _)) :-
    member(Separators-Padding, [","-"", ","-" ", ", "-" ", ","-", ", ""-" ", " "-" "]),
    word("a, ", 4, Text).
goal(Goal) :-
    word("ab", 4, Text),
    member(Goal, [atomic_list_concat(_, ab, Text), atomic_list_concat([_, _], aa, Text)]).
goal(normalize_space(string(_), Text)) :- word("a \n", 3, Text).
goal(normalize_space(codes(_, _), ' a\u2003b\u00a0c ')).
goal(sub_atom_icasechk(xABab, Start, Part)) :- member(Start, [_, 1, 3]), member(Part, [ab, 'AB', 'Ab']).
