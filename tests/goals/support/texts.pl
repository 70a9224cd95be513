% Text in every form, and terms that are nearly text.

sample_text(Text) :- proper_text(Text).
sample_text(Text) :- improper_text(Text).

proper_text(Text) :-
    member(Text, ['', a, ab, "ab", "", 'Éß', '12', [], 12, -7, 1.5, 1r3, `ab`, [a, b], [a]]).

improper_text(Text) :-
    member(Text, [_, [a, 0'b], [0'a, b], [a|_], [_], [a|b], [ab], [-1], [0x110000], f(x)]).

% Every string over an alphabet, up to a length.
word(Alphabet, Longest, Word) :-
    string_chars(Alphabet, Letters),
    between(0, Longest, Length),
    length(Chars, Length),
    maplist([Char]>>member(Char, Letters), Chars),
    string_chars(Word, Chars).
