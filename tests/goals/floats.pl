% Each function and comparison on floats, and on integers where they meet floats or have no linear rule.

operand(X) :- member(X, [-2.5, -1.0, -0.0, 0.0, 0.5, 1.0, 2.0, 7.25, -3, -1, 0, 1, 2, 6]).

goal(_ is Expression) :-
    member(Name, [+, -, *, /, **, ^, min, max, atan2, mod, >>]),
    operand(X), operand(Y),
    \+ ( Name == max, member(-0.0, [X, Y]) ),
    Expression =.. [Name, X, Y].
goal((A = X, _ is Expression)) :-
    member(Name, [-, +, abs, sign, float, floor, ceiling, round, integer, truncate, sqrt, exp, log,
                  float_integer_part, float_fractional_part, sin, cos, tan, asin, acos, atan]),
    operand(X),
    Expression =.. [Name, A].
goal((A = X, B = Y, R is Expression, Test)) :-
    member(Name, [+, -, *, /, **, min]),
    member(Test, [R > 1.5, R =:= 2, R = 2.0, R @< 1, floor(R) =:= 0]),
    operand(X), member(Y, [-1.0, 0, 0.5, 2]),
    Expression =.. [Name, A, B].
goal((A = X, B = Y, Test)) :-
    member(Name, [<, =<, =:=, =\=]),
    operand(X), operand(Y),
    Test =.. [Name, A, B].
goal((A = X, B = Y, R is Expression, R > 3)) :-
    member(Expression, [gcd(A, B), A /\ B, (A << 2) \/ B, A xor B, A << B, A >> B, A ** B,
                        popcount(A) + msb(B), (A * 4) / 2, (A - A + 7) // 2 + B]),
    member(X, [-6, 0, 1, 2, 12]), member(Y, [-1, 0, 1, 3, 4, 9]).
