% dif/2, freeze/2 and when/2: when they fail, and when and in what order delayed goals run.

:- include(support/random).

% Adds an entry to an open list.
note(Entry, Log) :- ( var(Log) -> Log = [Entry|_] ; Log = [_|Rest], note(Entry, Rest) ).

term(Xs, Term) -->
    list_of(2, 2, one_of([a, b|Xs]), [A, B]),
    one_of([A, A, f(A), g(A, B), g(B, A)], Term).

difference(Xs, dif(A, B)) --> list_of(2, 2, term(Xs), [A, B]).

% Binds a variable to a term of later ones, so that no term becomes cyclic.
binding(Xs, X = Term) -->
    number_in(1, 3, Position),
    { length([_|Skipped], Position), append(Skipped, [X|Later], Xs) },
    term(Later, Term).

condition(Xs, Condition) -->
    list_of(2, 2, term(Xs), [A, B]),
    one_of(Xs, X),
    one_of([nonvar(X), ground(A), ?=(A, B), (nonvar(X), ground(B)), (nonvar(X) ; ?=(A, B))],
           Condition).

differences(maplist(call, Goals)) -->
    { Xs = [_, _, _] },
    list_of(1, 3, difference(Xs), Differences),
    list_of(1, 3, binding(Xs), Bindings),
    { append(Differences, Bindings, Goals) }.

awaited(( when(Condition, note(woken, Log)), First, note(between, Log), Second )) -->
    { Xs = [_, _, _] },
    condition(Xs, Condition),
    list_of(2, 2, binding(Xs), [First, Second]).

% How many residual goals there are, and whether a copy still obeys them.
restated(Goal, Term, Instance, Count) :-
    Goal,
    copy_term(Term, Copy, Goals),
    length(Goals, Count),
    maplist(call, Goals),
    Copy = Instance.

goal(Goal) :- generated(300, differences, Goal).
goal(Goal) :- generated(300, awaited, Goal).
goal(Goal) :-
    member(Goal,
           [ dif(a, a), dif(a, b), dif(X, X), dif(1, 1.0), ( dif(X, Y), X = Y ),
             ( dif(X, a), member(X, [a, b, c]) ),
             ( dif([X, Y], [1, 2]), X = 1, member(Y, [1, 2, 3]) ),
             ( freeze(X, Y = done), X = 1 ), ( freeze(X, fail), X = Y ), ( freeze(X, fail), X = 1 ),
             freeze(1, Y = now), freeze(1, _), ( freeze(X, member(Y, [1, 2])), X = go ),
             ( freeze(X, note(1, Log)), freeze(X, note(2, Log)), X = go ),
             ( freeze(X, note(1, Log)), freeze(Y, note(2, Log)), X = Y, X = go ),
             ( freeze(X, note(1, Log)), freeze(Y, note(2, Log)), f(Y, X) = f(a, b) ),
             ( when(nonvar(X), note(1, Log)), when(nonvar(X), note(2, Log)), X = go ),
             ( when((nonvar(X) ; nonvar(Y)), note(once, Log)), X = 1, Y = 2 ),
             frozen(_, _), frozen(1, _), ( freeze(X, true), frozen(X, _) ),
             ( dif(X, a), frozen(X, _) ),
             when(_, true), when(a, true), when((nonvar(_), _), true), when((nonvar(_) ; a), true),
             when(ground(1), _),
             restated(dif(X, Y), X-Y, 1-1, _), restated(dif(X, Y), X-Y, 1-2, _),
             restated(freeze(X, Y = 1), X-Y, a-_, _), restated(when(?=(X, Y), fail), X-Y, a-_, _)
           ]).
