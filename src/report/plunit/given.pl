% Runs Goal with these answers for its calls of random, time and read predicates, in this order.
:- meta_predicate given(+, 0).
given(Answers, Goal) :-
    setup_call_cleanup(nb_setval(clpconc_given, Answers), Goal, nb_delete(clpconc_given)).

given_answer(Call, Real) :-
    (   nb_current(clpconc_given, [Answer|Later])
    ->  nb_setval(clpconc_given, Later),
        Call = Answer
    ;   call(Real)
    ).

stub(Module:Name/Arity) :-
    functor(Call, Name, Arity),
    context_module(Here),
    wrap_predicate(Module:Call, clpconc, Real, Here:given_answer(Call, Real)).
