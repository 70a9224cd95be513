% Shifts each ASCII letter of a string thirteen places along the alphabet.

%!  rot13(+Plain:string, -Cipher) is det.

rot13(Plain, Cipher) :-
    string_codes(Plain, Codes),
    maplist(shifted, Codes, Shifted),
    string_codes(Cipher, Shifted).

shifted(Code, Shifted) :-
    member(First, [0'a, 0'A]),
    Code >= First,
    Code < First + 26,
    !,
    Shifted is First + (Code - First + 13) mod 26.
shifted(Code, Code).
