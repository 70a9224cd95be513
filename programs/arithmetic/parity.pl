% The first equation has rational solutions but no integer one, so its clause never succeeds.

%!  p(+X:integer, +Y:integer, -Result) is det.

p(X, Y, never) :- 2*X =:= 2*Y + 1, !.
p(X, Y, R) :- 2*X =:= 2*Y + 6, !, total(X, Y, R).
p(X, Y, R) :- total(X, Y, R).

total(X, Y, exact) :- 3*X + 5*Y =:= 49, !.
total(_, _, other).
