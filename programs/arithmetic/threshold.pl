% A linear comparison on an untyped input, which may not be evaluable.

%!  p(+X, -Level) is det.

p(X, above) :- X*2 + 1 > 100, !.
p(X, just_below) :- X*2 + 1 > 98, !.
p(_, below).
