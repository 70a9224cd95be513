% A head can be avoided only through the input, never through a local variable.

%!  p(+X) is semidet.

p(X) :- q(X, _Y).

q(a, b).
