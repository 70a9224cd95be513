% An input goes through the database and is matched on its way out.

:- dynamic stored/2.

%!  p(+New, +Key, -Left) is multi.

p(New, Key, R) :-
    retractall(stored(_, _)),
    assertz(stored(New, new)),
    assertz(stored(a, fixed)),
    (   retract(stored(Key, Which))
    ->  removed(Which)
    ;   removed(none)
    ),
    stored(Left, _),
    left(Left, R).

removed(new).
removed(fixed).
removed(none).

left(b, bee).
left(_, some).
