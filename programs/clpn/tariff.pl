% The fares for an age and a distance, by rules over the naturals that overlap.

:- use_module(library(clpfd)).

%!  fare(+Age:nonneg, +Distance:nonneg, -Fare) is multi.

fare(Age, _, 0) :- Age #< 6.
fare(Age, Distance, Fare) :- Age #>= 65, Fare #= Distance + 1.
fare(_, Distance, 3) :- Distance #=< 2.
fare(_, Distance, Fare) :- Distance #> 2, Fare #= Distance + Distance.
