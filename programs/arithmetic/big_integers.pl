% Inputs, constants and results that do not fit in 64 or 128 bits.

%!  p(+X:integer, -Size) is det.

p(X, edge(Y)) :- Y is X + 1, Y =:= 9223372036854775808, !.
p(X, third) :- 3*X =:= 55340232221128654851, !.
p(X, huge(Y)) :- X > 18446744073709551616, !, Y is X * 18446744073709551616.
p(X, tiny) :- X < -1000000000000000000000000000000000000000000, !.
p(_, ordinary).
