% Heads that repeat a variable, within one argument and across two.

%!  related(+X, +Y, -How) is nondet.

related(X, X, equal).
related(X, f(X), wrapped).
related(g(X,X), _, twins).
related(g(X,Y), g(Y,X), mirrored).
