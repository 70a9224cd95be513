:- use_module(library(option)).

goal(Goal) :-
    options(Options),
    member(Option, [a(_), a(2), c(_), a, a(_, _), a=_, 1, _]),
    member(Goal,
           [ option(Option, Options), option(Option, Options, 2), select_option(Option, Options, _),
             select_option(Option, Options, _, 2)
           ]).
goal(merge_options(New, Old, _)) :- options(New), options(Old).
goal(meta_options(=(a), Options, _)) :- options(Options).

options(Options) :-
    member(Options,
           [ [], [a(1), a(2)], [b(1), a=2], [a=1, a(2)], [a, a(1, 2), b], [a-1], [c(0), a(m:g)],
             [1=2], [a(1)|b], [b(1)|b], foo
           ]).
