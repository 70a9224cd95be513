:- use_module(library(varnumbers)).

goal(Goal) :-
    member(T, [a, _, '$VAR'(0), f('$VAR'(1), '$VAR'(3), '$VAR'(1), _), ['$VAR'(a), '$VAR'(-1)]]),
    member(Goal,
           [ numbervars(T), varnumbers(T, _), varnumbers(T, 1, _), varnumbers_names(T, _, _),
             max_var_number(T, 0, _)
           ]).
