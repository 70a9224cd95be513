% Runs Goal once, and then gives these dynamic predicates the clauses that they had before.
% Unlike snapshot/1 it leaves the rest of the database alone, such as a coverage tool's counts.
:- meta_predicate restoring(+, 0).
restoring([], Goal) :-
    once(Goal).
restoring([Module:(Name/Arity)|Predicates], Goal) :-
    functor(Head, Name, Arity),
    findall((Head :- Body), clause(Module:Head, Body), Clauses),
    call_cleanup(restoring(Predicates, Goal),
                 ( retractall(Module:Head),
                   forall(lists:member(Clause, Clauses), assertz(Module:Clause))
                 )).
