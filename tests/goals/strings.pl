:- use_module(library(strings)).

goal(Goal) :-
    member(Text,
           [ "", "a", a, "a\n", "\n", "  a\n   b\n\n  c\n", "\ta\n    b\n \n", "  \n ",
             "a\r\nb", "..a\n.b"
           ]),
    member(Goal,
           [ string_lines(Text, _), indent_lines("> ", Text, _), indent_lines(string, -, Text, _),
             dedent_lines(Text, _, []), dedent_lines(Text, _, [tab(8)]),
             dedent_lines(Text, _, [chars(".")])
           ]).
goal(string_lines(_, Lines)) :- member(Lines, [[], ["a", b, 1], [f(x)], foo, _]).
goal(once(interpolate_string(Text, _, ['X'=f(1)], []))) :-
    member(Text, ["", "a {X} {x} {X", "{Y}", "{Y,none} {X,none}", "{@(write(X))}"]).
