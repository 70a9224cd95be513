% A cut in a condition is local to the condition; one in a branch cuts the clause.

%!  p(+X, +Y, -Verdict) is multi.

p(X, Y, R) :-
    (   candidate(X, C), !, accepts(C, Y)
    ->  verdict(accepted, R)
    ;   stop(Y)
    ->  !, verdict(stopped, R)
    ;   verdict(refused, R)
    ).
p(_, _, last).

candidate(a, 1).
candidate(_, 2).

accepts(1, x).
accepts(2, y).

stop(z).

verdict(accepted, yes).
verdict(stopped, never).
verdict(refused, no).
