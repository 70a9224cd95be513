% Division by repeated subtraction, with constraints over the naturals.

:- use_module(library(clpfd)).

%!  quotient(+Dividend:between(0,12), +Divisor:between(0,6), -Quotient) is semidet.

quotient(X, Y, 0) :- X #< Y.
quotient(X, Y, Q) :- Y #> 0, Rest #>= 0, X #= Rest + Y, quotient(Rest, Y, P), Q #= P + 1.
