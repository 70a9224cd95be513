% Runs Goal with Facts as the only clauses of Head.
:- meta_predicate with_facts(+, +, 0).
with_facts(Module:Head, Facts, Goal) :-
    retractall(Module:Head),
    forall(lists:member(Fact, Facts), assertz(Module:Fact)),
    call(Goal).
