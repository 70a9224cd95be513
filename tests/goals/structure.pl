:- include(support/arguments).

parts_like(List) :-
    (   any_list(List)
    ;   member(List, [[f], [f, a], [f, _], [_, _], [_, a, b], [f|_], [f, a|b], [1], [f(a)], [[], a]])
    ).

goal(Goal) :-
    more_terms(T), name_like(N), member(A, [_, -1, 0, 1, 2, a]),
    member(Goal, [functor(T, N, A), compound_name_arity(T, N, A)]).
goal(functor(T, N, A, Type)) :-
    member(T-N-A, [a-_-_, 1-_-_, f(a)-_-_, f()-_-_, []-_-_, _-a-0, _-a-1, _-1-0, a-b-_, _-_-_]),
    member(Type, [_, atom, atomic, callable, compound, foo]).
goal(T =.. L) :- more_terms(T), parts_like(L).
goal(compound_name_arguments(T, N, L)) :-
    member(T, [_, a, f(), f(a), f(a, b)]), name_like(N), any_list(L).
goal(arg(N, T, A)) :- integer_like(N), more_terms(T), member(A, [_, a]).
goal(Goal) :-
    member(Goal,
           [ functor(f(), _, _), f() =.. _, compound_name_arity(f(), _, _),
             functor(_, f, 100000000000000000000), arg(100000000000000000000, f(a), _),
             functor(f(a), X, X), functor(0, X, X)
           ]).
goal(Goal) :-
    integer_like(N), member(T, [_, a, f(a), f(_, b)]), member(Set, [setarg, nb_setarg, nb_linkarg]),
    Goal =.. [Set, N, T, g(1)].
goal((T = f(a), ( call(Set, 1, T, b), fail ; true ))) :- member(Set, [setarg, nb_setarg]).
goal((T = f(a), nb_setarg(1, T, g(X)), X = 1)).
goal((T = f(a), ( duplicate_term(g(_), C), nb_linkarg(1, T, [C]), fail ; true ))).
goal((T = n(0), forall(between(1, 5, _), (arg(1, T, A), B is A + 1, nb_setarg(1, T, B))))).
goal((T = f(g(a)), duplicate_term(T, C), arg(1, C, G), setarg(1, G, b))).
