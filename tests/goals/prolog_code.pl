:- use_module(library(prolog_code)).

goal(Goal) :-
    term(T),
    member(Goal,
           [ comma_list(T, _), semicolon_list(T, _), is_control_goal(T), pi_head(T, _),
             pi_head(_, T), head_name_arity(T, _, _), head_name_arity(_, T, 1),
             is_predicate_indicator(T), most_general_goal(T, _), once(extend_goal(T, [x], _)),
             once(extend_goal(T, [], _)), mkconj(T, z, _), mkconj(z, T, _), mkdisj(T, z, _),
             mkdisj(z, T, _)
           ]).
goal(Goal) :-
    member(Goals, [[], [a], [a, true, b], [a, _], [(a, b), c], foo]),
    member(Goal, [comma_list(_, Goals), semicolon_list(_, Goals)]).

term(Term) :-
    member(Term,
           [ _, a, 1, true, fail, false, f(a), m:f(a), (a, b), ((a, b), true, c), (a ; b ; c),
             (a -> b), \+ a, (a, _), a/2, m:a//1, a/b, 1/2
           ]).
