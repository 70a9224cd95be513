% Factorial with #=/2, the product posted before its factor is known.

:- use_module(library(clpfd)).

%!  factorial(+N:between(-20,6), -Factorial) is semidet.

factorial(0, 1).
factorial(N, F) :- N #> 0, N1 #= N - 1, F #= N * F1, factorial(N1, F1).
