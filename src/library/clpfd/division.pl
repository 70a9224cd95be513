% The propagator for X // Y #= Z (Rounding is `to_zero`) and X div Y #= Z (`down`).
% Zero has already been taken out of the divisor's domain.

quotient(Rounding, X, Y, Z, Propagator) -->
    (   { nonvar(X), nonvar(Y) }
    ->  { rounded(Rounding, X, Y, Value) },
        unify(Propagator, Z, Value)
    ;   { nonvar(Y) } -> fixed_divisor(Rounding, X, Y, Z, Propagator)
    ;   { X == Y } -> unify(Propagator, Z, 1)
    ;   { nonvar(X), nonvar(Z) } -> retire(Propagator), divisors(Rounding, X, Y, Z)
    ;   quotient_bounds(Rounding, X, Y, Z)
    ).

fixed_divisor(Rounding, X, Y, Z, Propagator) -->
    (   { Y =:= 1 } -> unify(Propagator, X, Z)
    ;   signed_image(quotients(Rounding), Y, X, Z),
        { Size is abs(Y),
          domain(Z, Quotients),
          domain_image(dividends(Rounding, Size), Quotients, Image),
          ( Y > 0 -> Dividends = Image ; domain_negated(Image, Dividends) ) },
        inside(X, Dividends)
    ).

quotients(Rounding, Divisor, Low0-High0, Low-High) :-
    divided(Rounding, Low0, Divisor, Low),
    divided(Rounding, High0, Divisor, High).

dividends(Rounding, Divisor, From-To, Low-High) :-
    multiples(Divisor, From-To, Least-Most),
    Slack is Divisor - 1,
    ( Rounding == to_zero, below(From, 1) -> subtracted(Least, Slack, Low) ; Low = Least ),
    ( Rounding == to_zero, below(To, 0) -> High = Most ; added(Most, Slack, High) ).

% Confines Y to exactly the divisors that take X to Z.
divisors(Rounding, X, Y, Z) -->
    { Opposite is -X,
      positive_divisors(Rounding, X, Z, Positive),
      positive_divisors(Rounding, Opposite, Z, Mirrored),
      domain_negated(Mirrored, Negative),
      append(Negative, Positive, Divisors) },
    inside(Y, Divisors).

positive_divisors(Rounding, X, Z, Domain) :-
    (   X >= 0
    ->  floor_divisors(X, Z, Domain)
    ;   Rounding == to_zero
    ->  Dividend is -X, Quotient is -Z, floor_divisors(Dividend, Quotient, Domain)
    ;   Dividend is -X - 1, Quotient is -Z - 1, floor_divisors(Dividend, Quotient, Domain)
    ).

floor_divisors(X, Z, Domain) :-
    (   Z < 0
    ->  Domain = []
    ;   Low is X // (Z + 1) + 1,
        ( Z =:= 0 -> High = sup ; High is X // Z ),
        interval_domain(Low, High, Domain)
    ).

quotient_bounds(Rounding, X, Y, Z) -->
    { bounds(X, MinX, MaxX), bounds(Y, MinY, MaxY) },
    (   { below(0, MinY), \+ below(MinX, 0) }
    ->  { divided(Rounding, MinX, MaxY, Low), divided(Rounding, MaxX, MinY, High) }
    ;   { magnitude(MinX, MaxX, High), negated(High, Low) }
    ),
    within(Z, Low, High).
