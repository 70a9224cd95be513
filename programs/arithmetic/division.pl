% The divisor is an input: it may be zero or negative.

%!  p(+X:between(-9,9), +Y:between(-4,4), -Signs) is det.

p(X, Y, QSign/MSign) :-
    Q is X // Y,
    M is X mod Y,
    sign_of(Q, QSign),
    sign_of(M, MSign).

sign_of(N, minus) :- N < 0, !.
sign_of(0, zero) :- !.
sign_of(_, plus).
