% Example 5 of "Concolic Testing in CLP" (Mesnard, Payet and Vidal), in library(clpfd).
% No input matches the first rule of q/1 without the third.

:- use_module(library(clpfd)).

%!  p(+W:nonneg) is nondet.

p(X) :- X #=< 10, q(X).

q(Y) :- Y #=< 2.
q(Z) :- 8 #=< Z, Z #=< 10.
q(T) :- T #< 5.
