% forall/2 stops at the first counterexample.

%!  painted(+Xs:list, -Verdict) is det.

painted(Xs, R) :-
    (   forall(element(X, Xs), colour(X))
    ->  verdict(yes, R)
    ;   verdict(no, R)
    ).

element(X, [X|_]).
element(X, [_|Xs]) :- element(X, Xs).

colour(red).
colour(blue).

verdict(yes, all).
verdict(no, not_all).
