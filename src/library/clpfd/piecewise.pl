% The propagators for abs/1, min/2 and max/2. The inequalities that they imply are posted apart.

% abs(X) #= Z
absolute(X, Z, Propagator) -->
    (   { nonvar(X) }
    ->  evaluated(Propagator, abs(X), Z)
    ;   mirrored(X, Z),
        mirrored(Z, X)
    ).

mirrored(From, To) -->
    { domain(From, Domain),
      domain_mirrored(Domain, Mirrored) },
    inside(To, Mirrored).

% min(X, Y) #= Z or max(X, Y) #= Z
extremum(Kind, X, Y, Z, Propagator) -->
    (   { nonvar(X), nonvar(Y) }
    ->  { Operation =.. [Kind, X, Y] },
        evaluated(Propagator, Operation, Z)
    ;   { nonvar(Z) }
    ->  (   { nonvar(X), X =\= Z } -> unify(Propagator, Y, Z)
        ;   { nonvar(Y), Y =\= Z } -> unify(Propagator, X, Z)
        ;   []
        )
    ;   { bounds(X, MinX, MaxX), bounds(Y, MinY, MaxY) },
        (   { below(MaxX, MinY) }
        ->  { chosen(Kind, X, Y, Chosen) }, unify(Propagator, Z, Chosen)
        ;   { below(MaxY, MinX) }
        ->  { chosen(Kind, Y, X, Chosen) }, unify(Propagator, Z, Chosen)
        ;   { least(MinX, MinY, Low), greatest(MaxX, MaxY, High) },
            within(Z, Low, High)
        )
    ).

chosen(min, Smaller, _, Smaller).
chosen(max, _, Larger, Larger).
