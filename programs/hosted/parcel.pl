% The postage of a parcel. A regular expression tells the postcodes of the islands.

:- use_module(library(pcre)).

%!  postage(+Postcode:oneof(['ZE2 9AB', 'LS1 4DY']), +Grams:integer, +Service, -Pence) is semidet.

postage(Postcode, Grams, Service, Pence) :-
    Grams > 0,
    (   re_match("^(HS|KW|ZE)[0-9]{1,2} ", Postcode)
    ->  islands(Service, Grams, Pence)
    ;   mainland(Service, Grams, Pence)
    ).

islands(standard, Grams, Pence) :-
    ( Grams =< 2000 -> Pence = 650 ; Pence is 650 + Grams // 10 ).

mainland(standard, Grams, Pence) :-
    ( Grams =< 2000 -> Pence = 350 ; Pence = 700 ).
mainland(by(Hour), Grams, 1200) :-
    integer(Hour),
    Hour >= 9,
    Grams * 2 < 1501.
