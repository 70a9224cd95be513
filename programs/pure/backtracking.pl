% Code that is reached only after an earlier choice has failed, or for a second answer.

%!  p(+X, +Y) is nondet.

p(X, Y) :- choice(X, C), suits(C, Y).

choice(_, 1).
choice(a, 2).
choice(f(Z), 3) :- deep(Z).

deep(b).

suits(1, x).
suits(2, y).
suits(3, z).
