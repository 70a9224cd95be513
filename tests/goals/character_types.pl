:- encoding(utf8).

type(Type) :-
    member(Type,
           [ alnum, alpha, csym, csymf, ascii, white, cntrl, digit, space, print, graph, upper, lower,
             punct, end_of_file, end_of_line, newline, period, quote, prolog_var_start,
             prolog_atom_start, prolog_identifier_continue, prolog_symbol, decimal, decimal(_),
             digit(_), xdigit(_), upper(_), lower(_), to_lower(_), to_upper(_), paren(_)
           ]).

goal(findall(Code-Type, ( between(0, 255, Code), code_type(Code, Type) ), _)) :- type(Type).
goal(char_type(_, Type)) :- type(Type).
goal(findall(Type, char_type(Char, Type), _)) :- sub_atom('aZ7_ (.éĀġΣж٣€中\u2003', _, 1, _, Char).
goal(code_type(Code, Type)) :- type(Type), member(Code, [-1, 0'a, 0'F, 0'7, 0'[, 0'É, 0'ж]).
goal(Goal) :-
    member(Name, [upper, lower, to_lower, to_upper, digit, xdigit, paren]),
    member(Argument, [a, 'A', 0'a, '1', 1, 10, ')', f(x)]),
    Type =.. [Name, Argument],
    member(Char, [_, a, 'A', '1', '(']),
    member(Goal, [char_type(Char, Type), code_type(Char, Type)]).
goal(char_type(Char, Type)) :-
    member(Char, [_, "a", [a], `a`, ab, '', [], 1.5, -2, 0xd800, 0x110000, end_of_file, f(x)]),
    member(Type, [alpha, end_of_file, foo, alpha(_), 1]).
goal(char_type(_, _)).
