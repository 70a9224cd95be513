% The hours at which a meeting can start in a working day, around one that is already booked.

:- use_module(library(clpfd)).

%!  start(+Booked:between(0,23), +Length:between(1,4), -Start) is nondet.

start(Booked, Length, Start) :-
    Start #>= 9,
    Start + Length #=< 13,
    Start + Length #=< Booked #\/ Start #> Booked,
    indomain(Start).
