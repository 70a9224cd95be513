% Example 1 of "Concolic Testing in CLP" (Mesnard, Payet and Vidal).
% Reaching p(f(c)) takes remembering that the first head did not match.

%!  p(+X) is nondet.

p(f(a)).
p(f(X)) :- q(X).

q(b).
