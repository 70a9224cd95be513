% Goals that must succeed and leave no choice point. One that an index of SWI-Prolog's might
% remove is taken to be removed.

:- meta_predicate $(0).

$(Goal) :-
    ( Goal = user:Culprit -> true ; Culprit = Goal ),
    '$exactly_once'(Goal, Culprit, goal, _).

% A call of a predicate that is declared det.
'$det'(Goal, Indicator) :-
    '$exactly_once'('$own_clauses'(Goal), Indicator, property, context(Indicator, _)).

'$exactly_once'(Goal, Culprit, Reason, Context) :-
    '$choices'(Before),
    (   call(Goal),
        ( '$real_choice'(Before) -> Found = nondet ; Found = det )
    ->  true
    ;   Found = fail
    ),
    (   Found == det
    ->  true
    ;   throw(error(determinism_error(Culprit, det, Found, Reason), Context))
    ).
