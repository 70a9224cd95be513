:- encoding(utf8).
:- include(support/texts).

goal(Goal) :-
    member(Name, [ atom_codes, atom_chars, string_codes, string_chars, number_codes, number_chars,
                   name, atom_string, text_to_string, atom_length, string_length, char_code,
                   atom_number, number_string, upcase_atom, downcase_atom, string_upper,
                   string_lower
                 ]),
    sample_text(Text),
    member(Arguments, [[Text, _], [_, Text], [ab, Text], [12, Text], [Text, "ab"]]),
    Goal =.. [Name|Arguments].
goal(Goal) :-
    (   word("10-+. a", 3, Text)
    ;   member(Text, ["1.0e10", "0x1F", "0'a", "1_000", "1r3", "12345678901234567890123", "1e", "\n7"])
    ),
    member(Goal, [number_string(_, Text), number_codes(_, Text), name(_, Text)]).
goal(Goal) :-
    member(N, [0, 9, 10, 99, 100, -1, -10, 4096, 12345678901234567890123456789012345678901234567890]),
    member(Goal, [number_codes(N, _), atom_length(N, _), atom_number(_, N), char_code(_, N)]).
goal(Goal) :-
    member(Text, ['@AZ[`az{', 'ÿµǆ', 'İẞ', 'Σας']),
    member(Goal, [upcase_atom(Text, _), string_lower(Text, _)]).
goal(Goal) :-
    sample_text(Text),
    member(Goal, [ '$is_char'(Text), '$is_char_code'(Text), '$is_char_list'(Text, _),
                   '$is_code_list'(Text, _), string_bytes(Text, _, utf8), string_bytes(_, Text, utf8)
                 ]).
goal(Goal) :-
    member(Encoding, [utf8, text, octet, iso_latin_1, ascii, utf16be, utf16le, foo]),
    member(Text, ["a", "é", "€", "😀"]),
    Goal = string_bytes(Text, _, Encoding).
goal(( string_bytes(Text, Bytes, utf8), string_bytes(_, Bytes, utf8) )) :- member(Text, ["aé", "€😀"]).
goal(( string_chars(Text, [First|Rest]), atom_chars(_, [First, First|Rest]) )) :- word("ab", 2, Text).
goal(( upcase_atom(Text, Upper), Upper == 'AB' )) :- word("aAb", 2, Text).
goal(number_codes(_, Codes)) :- member(Codes, [`1e999`, `-1.0e999`, `1e-999`]).
