% A ball carries part of the input, which then decides the catcher and the recovery.

%!  p(+X, -Result) is nondet.

p(X, R) :-
    catch(catch(risky(X, R), soft(a), inner(R)), soft(Y), outer(Y, R)).

risky(ok, fine).
risky(f(Y), _) :- throw(soft(Y)).
risky(g(a), early).
risky(g(Y), _) :- throw(hard(Y)).

inner(caught_inside).

outer(b, caught_outside).
