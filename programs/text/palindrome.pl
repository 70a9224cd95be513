% Whether a word reads the same in both directions.

%!  palindrome(+Word:atom) is semidet.

palindrome(Word) :- atom_chars(Word, Chars), mirrored(Chars).

mirrored([]).
mirrored([_]).
mirrored([Char|Rest]) :- append(Middle, [Char], Rest), mirrored(Middle).
