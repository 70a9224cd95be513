% Two clauses constrain different arguments, so what the first learnt outlives backtracking.

%!  p(+X, +Y) is nondet.

p(X, _) :- a(X).
p(_, Y) :- b(Y).

a(1).

b(1).
