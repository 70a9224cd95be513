% The propagators for X mod Y #= Z and X rem Y #= Z.
% Zero has already been taken out of the divisor's domain.

modulo(X, Y, Z, Propagator) -->
    (   { nonvar(X), nonvar(Y) } -> evaluated(Propagator, X mod Y, Z)
    ;   { X == Y ; X == 0 } -> unify(Propagator, Z, 0)
    ;   { Y \== Z },
        (   { nonvar(Y), nonvar(Z) }
        ->  { Z mod Y =:= Z },
            congruent_bounds(X, Y, Z)
        ;   modulo_bounds(X, Y, Z, Propagator),
            modulus_bounds(Y, Z)
        )
    ).

% Moves each finite bound of X inwards, to the nearest value that is Z modulo Y.
congruent_bounds(X, Y, Z) -->
    { bounds(X, Min, Max),
      ( integer(Min) -> Low is Min + (Z - Min) mod abs(Y) ; Low = Min ),
      ( integer(Max) -> High is Max - (Max - Z) mod abs(Y) ; High = Max ) },
    within(X, Low, High).

modulo_bounds(X, Y, Z, Propagator) -->
    { bounds(X, MinX, MaxX), bounds(Y, MinY, MaxY) },
    (   { nonvar(Z) }
    ->  []
    ;   { \+ below(MinX, 0), below(MaxX, MinY) ; \+ below(0, MaxX), below(MaxY, MinX) }
    ->  unify(Propagator, Z, X)
    ;   { added(MinY, 1, AboveMin), least(AboveMin, 0, Low),
          added(MaxY, -1, BelowMax), greatest(BelowMax, 0, High) },
        within(Z, Low, High),
        ( { \+ below(MinX, 0) } -> within(Z, inf, MaxX) ; [] ),
        ( { \+ below(0, MaxX) } -> within(Z, MinX, sup) ; [] )
    ).

modulus_bounds(Y, Z) -->
    { bounds(Z, Min, Max) },
    (   { below(0, Min) } -> { Low is Min + 1 }, within(Y, Low, sup)
    ;   { below(Max, 0) } -> { High is Max - 1 }, within(Y, inf, High)
    ;   []
    ).

remainder(X, Y, Z, Propagator) -->
    (   { nonvar(X), nonvar(Y) } -> evaluated(Propagator, X rem Y, Z)
    ;   { X == Y } -> unify(Propagator, Z, 0)
    ;   { bounds(X, MinX, MaxX), bounds(Y, MinY, MaxY),
          magnitude(MinY, MaxY, Size),
          added(Size, -1, Most),
          negated(Most, Least),
          ( below(MinX, 0) -> Low = Least ; Low = 0 ),
          ( below(0, MaxX) -> High = Most ; High = 0 ) },
        within(Z, Low, High)
    ).
