:- include(support/arguments).

pair(A, B) :- more_terms(A), more_terms(B).
pair(A, B) :-
    member(A-B,
           [ X-X, X-f(X), f(X)-X, f(X, Y)-f(Y, X), f(X, Y)-f(X, X), f(X, X)-f(X, Y), f(X, Y)-f(Y, _),
             f(X, g(X))-f(Y, Y), f(X, a)-f(b, Y)
           ]).

goal(Goal) :-
    pair(A, B),
    member(Goal,
           [ A =@= B, A \=@= B, subsumes_term(A, B), unify_with_occurs_check(A, B), ?=(A, B),
             A == B, A \= B, \+ \+ unifiable(A, B, _)
           ]).
goal(Goal) :-
    more_terms(A), more_terms(B), ground(A - B),
    member(Goal, [compare(_, A, B), A @< B, A @=< B, A @> B, A @>= B]).
goal(compare(Order, 1, 2)) :- member(Order, [<, =, >, a, 1, [], f(a)]).
goal(Goal) :-
    more_terms(T),
    member(Test,
           [ var, nonvar, atom, number, atomic, compound, callable, is_list, string, integer, float,
             rational, ground, is_dict, attvar, cyclic_term, acyclic_term, is_most_general_term
           ]),
    Goal =.. [Test, T].
goal(Goal) :-
    more_terms(T),
    member(Goal,
           [ copy_term(T, _), copy_term(T, _, _), copy_term_nat(T, _), duplicate_term(T, _),
             term_variables(T, _), term_variables(T, _, _), term_variables(T, []),
             term_attvars(T, _), term_singletons(T, _), nonground(T, _), numbervars(T, 3, _),
             numbervars(T, 0, _, [singletons(true)]), numbervars(T, 0, _, [functor_name(v)]),
             var_number(T, _), blob(T, _), rational(T, _, _), put_attr(T, m, 1), get_attr(T, m, _),
             del_attr(T, m), del_attrs(T), put_attr(_, T, 1)
           ]).
goal(Goal) :-
    member(Goal,
           [ unifiable(f(X, Y), f(1, 2), _), unifiable(X, Y, _), unifiable(f(X, Y), f(Y, a), _),
             copy_term([X], f(X, Y), _, _), var_number('$VAR'(1), _), blob('Ā', _),
             (X = f(_), same_term(X, X)), same_term(f(Y), f(Y)), same_term(a, a), same_term(1.5, 1.5),
             same_term(X, Y), numbervars(f(X), a, _)
           ]).
goal(\+ \+ (X = f(X, Y), Goal)) :-
    member(Goal,
           [ cyclic_term(X), acyclic_term(X), ground(X), term_variables(X, [Y]), is_list(X),
             (copy_term(X, C), cyclic_term(C))
           ]).
goal((put_attr(X, a, 1), put_attr(X, b, f(Y)), Goal)) :-
    member(Goal,
           [ get_attr(X, a, _), get_attr(X, c, _), get_attrs(X, _), attvar(X),
             (put_attr(X, a, 2), get_attrs(X, _)), (del_attr(X, a), get_attrs(X, _)),
             (del_attr(X, a), del_attr(X, b), attvar(X)), (del_attrs(X), X = 1),
             (put_attr(Y, c, 1), term_attvars(X, _)), copy_term(X, _, _),
             (copy_term(X, C), get_attr(C, b, _)), (copy_term_nat(X, C), attvar(C)),
             (findall(X, true, [C]), get_attr(C, a, _)), X =@= _, (copy_term(X, C), X =@= C),
             (( put_attr(X, a, 2), fail ; true ), get_attr(X, a, _)), numbervars(X, 0, _),
             numbervars(X, 0, _, [attvar(skip)]), (get_attrs(X, A), put_attrs(C, A), get_attr(C, a, _)),
             call_residue_vars(put_attr(_, a, 1), _), call_residue_vars(true, _), X = 1
           ]).
