% The length of a month in the Gregorian calendar.

%!  days(+Year:integer, +Month:integer, -Days) is semidet.

days(Year, 2, Days) :- !, ( leap(Year) -> Days = 29 ; Days = 28 ).
days(_, Month, 30) :- memberchk(Month, [4, 6, 9, 11]), !.
days(_, Month, 31) :- between(1, 12, Month).

leap(Year) :- Year mod 400 =:= 0, !.
leap(Year) :- Year mod 4 =:= 0, Year mod 100 =\= 0.
