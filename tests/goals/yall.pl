:- use_module(library(yall)).

goal(Goal) :-
    lambda(Lambda),
    member(Goal,
           [ call(Lambda), call(Lambda, a), call(Lambda, a, _), maplist(Lambda, [a, b]),
             is_lambda(Lambda), lambda_calls(Lambda, _), lambda_calls(Lambda, 2, _),
             lambda_calls(Lambda, [a], _)
           ]).
goal(Goal) :-
    member(Lambda, [[]>>accept, [_]>>accept, {}/accept]),
    member(Goal,
           [ call(Lambda, 1, 2, _), call(Lambda, 1, 2, 3, _), call(Lambda, 1, 2, 3, 4, _),
             call(Lambda, 1, 2, 3, 4, 5, _), call(Lambda, 1, 2, 3, 4, 5, 6, _)
           ]).
goal(foldl([X, Sum0, Sum]>>(Sum is Sum0 + X), [1, 2, 3], 0, _)).
goal(lambda_calls([X]>>f(X), a, _)).
goal(is_lambda(_)).
goal(is_lambda(a/true)).
goal(a/true).

lambda([]>>true).
lambda([X]>>atom(X)).
lambda([X]>>(X = _)).
lambda([X]>>atom_length(X)).
lambda([X, Y]>>member(Y, [X, z])).
lambda([X, Y]>>(member(Y, [X, z]), !)).
lambda([b]>>true).
lambda({Y}/[X]>>(X = Y)).
lambda({}/[X]>>(X = _)).
lambda({Y}/(Y = 1)).
lambda({Y}/'='(Y)).
lambda({}/'='(_)).
lambda(a/[_]>>true).
lambda(_/[_]>>true).
lambda({_}/a>>true).
lambda([_|_]>>true).
lambda(a>>true).
lambda(_>>true).

accept(A, [A]).
accept(A, B, [A, B]).
accept(A, B, C, [A, B, C]).
accept(A, B, C, D, [A, B, C, D]).
accept(A, B, C, D, E, [A, B, C, D, E]).
accept(A, B, C, D, E, F, [A, B, C, D, E, F]).
