% Searches of the database. Each gets the numbers of the clauses as they were when it was called.

'$each_clause'(Clauses, Head, Body) :-
    '$member'(Clause, Clauses),
    '$instance'(Clause, Head, Body).

'$retract_each'(Clauses, Head, Body) :-
    '$member'(Clause, Clauses),
    '$instance'(Clause, Head, Body),
    ( '$erase'(Clause) -> true ; true ).

'$retract_all'(Clauses, Head) :- ( '$retract_each'(Clauses, Head, _), fail ; true ).

nb_current(Name, Value) :-
    (   var(Name)
    ->  '$global_names'(Names),
        '$member'(Name, Names)
    ;   atom(Name)
    ),
    '$global'(Name, Value).
