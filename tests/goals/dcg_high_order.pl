:- use_module(library(dcg/high_order)).

goal(phrase(Rule, Text, _)) :-
    member(Text,
           [ [], [a], [a, b], [a, -], [a, -, b], [a, -, b, c], [<, >], [<, a, -, b, >],
             [<, a, -, >]
           ]),
    member(Element, [letter, letters]),
    member(Rule,
           [ sequence(Element, _), sequence(Element, [-], _), sequence(Element, [], _),
             sequence([<], Element, [-], [>], _), sequence(Element, [-], [_]),
             optional(call(Element, X), {X = none}), optional([z], call(Element, _))
           ]).
goal(phrase(Rule, _)) :-
    member(Items, [[], [a], [a, b], [a|b], foo]),
    member(Rule,
           [ sequence(letter, Items), sequence(letter, [-], Items),
             sequence([<], letter, [-], [>], Items), foreach(member(X, Items), [X, _]),
             foreach(member(X, Items), letter(X), [-])
           ]).

letter(X) --> [X], { memberchk(X, [a, b]) }.

letters([X]) --> letter(X).
letters([X, Y]) --> letter(X), letter(Y).
