% The ways to pay an amount with at most three coins each of 2 and 5.

:- use_module(library(clpfd)).

%!  change(+Amount:integer, -Coins) is nondet.

change(Amount, [Twos, Fives]) :-
    [Twos, Fives] ins 0..3,
    2*Twos + 5*Fives #= Amount,
    label([Twos, Fives]).
