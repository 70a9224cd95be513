:- use_module(library(occurs)).
:- include(support/samples).

goal(Goal) :-
    ( sample_term(Term) ; member(Term, [f(), g(X, f(X), f(a))]) ),
    member(Sub, [X, a, f(X), f(_)]),
    member(Goal,
           [ sub_term(Sub, Term), sub_var(Sub, Term), contains_term(Sub, Term),
             contains_var(Sub, Term), free_of_term(Sub, Term), free_of_var(Sub, Term),
             occurrences_of_term(Sub, Term, _), occurrences_of_var(Sub, Term, _)
           ]).
goal(sub_term_shared_variables(f(X, Y), g(f(X, Y), Y), _)).
