:- use_module(library(dcg/basics)).

goal(phrase(Rule, Text, _)) :-
    member(Text,
           [ ``, ` \t x`, ` \n x`, `\n`, `\r\na`, `12a`, `-12`, `+1.5e3x`, `1.e3`, `1E-2`, `1e`,
             `.5`, `- 1`, `-fFg`, `+a`, `Ab_1 c`, `_`, `a,b`, [foo], ['1'], [-1], [1.5], [0'1|a]
           ]),
    member(Rule,
           [ white, whites, blank, blanks, blanks_to_nl, nonblank(_), nonblanks(_), string(_),
             string_without(`,`, _), string_without(" b", _), string_without(b, _), eol, eos,
             remainder(_), digit(_), digits(_), digits([_]), integer(_), integer(12), float(_),
             number(_), xdigit(_), xdigits(_), xinteger(_), alpha_to_lower(_), prolog_var_name(_),
             atom(a), string_without(`,`, []), nonblanks([])
           ]).
goal(phrase(Rule, _)) :-
    member(X, [12, -255, 1.5, a, f(x), "s"]),
    member(Rule, [integer(X), float(X), number(X), atom(X)]).
goal(phrase(xinteger(X), _)) :- member(X, [12, -255]).
goal(phrase(Rule, _)) :-
    member(Rule, [blanks, whites, white, eol, atom(_), alpha_to_lower(0'a), digits(`12`)]).
