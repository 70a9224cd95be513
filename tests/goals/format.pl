:- encoding(utf8).
:- include(support/texts).

goal(Goal) :-
    case(Template, Arguments),
    member(Goal, [format(Template, Arguments), format(atom(_), Template, Arguments)]).
goal(( write(ab), format("c~t~6|d~Ne~+f") )).
goal(with_output_to(string(_), ( write('a\nb'), format("~t~w~4|", [c]) ))).
goal(format(atom(_), '~c', [0xd800])).
goal(format(user_error, "~w", [a])).

case(Template, [Text]) :- member(Template, ['~a', '~s', '~d', '~c', '~2f', '~8r']), sample_text(Text).
case(Text, []) :- sample_text(Text).
case('~w', Arguments) :- member(Arguments, [a, [], [a], [a, b], [a|b], "s"]).
case(Template, [N]) :-
    member(Template, ['~d', '~2d', '~D', '~2D', '~:d', '~I', '~2I', '~r', '~2r', '~16r', '~36R', '~1r', '~1f']),
    member(N, [0, 5, -5, 35, 255, 1000, -1234567, 123456789012345678901234567890]).
case(Template, [X]) :-
    member(Template, ['~f', '~0f', '~2f', '~20f', '~e', '~0e', '~3e', '~g', '~3g']),
    member(X, [0, 100, 0.0, 0.5, 2.5, 2.675, -0.001, 1.0e22, 1.234e-5, 999999.5, inf, nan]).
case(Template, [X]) :- member(Template, ['~f', '~0f', '~2f']), member(X, [1r3, 5r8, -1r1000, 5r2]).
case(Template, [Term]) :-
    member(Template, ['~w', '~q', '~p', '~k', '~i', '<~w>~n']),
    member(Term, ['A b', "s", -3, 'A'+'$VAR'(1)]).
case(Template, []) :-
    member(Template,
           [ '~~', '~', '~z', '~2n', 'a~Nb~n~N', '~2N', '~w', '~*c', 'a~tb~t~10|c', 'abc~2|d~4+e',
             'a~+b~+c', 'abc~|d~t~4+e', '~`-t~5|', 'a\nb~t~4|c', '~ta\nb~4|c', 'a\tb~12|c', 'a~t',
             'ab~4|~nc~2+d', 'ab~tc~w', 'é~t~4|'
           ]).
case(Template, [Width]) :-
    member(Template, ['~ta~t~*|', '~ta~tb~t~*|', '~ta~tb~tc~t~*|', '~ta~tb~tc~td~t~*+']),
    between(2, 9, Width).
case('~*c', [Count, 0'a]) :- member(Count, [0, 3, 20, -1, a]).
case('~`0t~d~2|:~|~`0t~d~2+', [H, M]) :- member(H, [0, 23]), member(M, [7, 59]).
case('~w~t~8|~w', [Text, end]) :- member(Text, [a, 'a\tb', 'a\nb', abcdefghij]).
case('~W', ['A'+b, [quoted(true)]]).
case('~2s', [`abc`]).
case('~w', m:a).
case(Template, [Goal, end]) :-
    member(Template, ['a~@b~w', '~@~t~8|~w', 'a~t~4|~@~w', '~@', '~@~w~@']),
    member(Goal, [own, fail, throw(a), _, 1, member(_, [1, 2]), format("~Nx~t~3|y"), format("<~@>", [own])]).
case('~@', []).

own :- write(own).
