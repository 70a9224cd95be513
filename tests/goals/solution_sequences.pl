:- use_module(library(solution_sequences)).

goal(Goal) :-
    member(N, [-1, 0, 1, 2, 5, 1.5, 1+1, inf, infinite, a, _]),
    member(Source, [fail, member(_, [a, b, c])]),
    member(Goal, [limit(N, Source), offset(N, Source), call_nth(Source, N)]).
goal(Goal) :-
    member(Rows, [[], [2-a, 1-b, 2-b, 1-b, 2-a, 3-a, 1-c, 3-a, 2-a], [1-_, 1.0-a, 1-_]]),
    Source = member(X-Y, Rows),
    (   member(Goal,
               [ distinct(Source), distinct(X, Source), distinct(Y, Source), reduced(Source),
                 reduced(X, Source, [size_limit(1)]), reduced(X, Source, [size_limit(2)]),
                 group_by(X, Y, Source, _), group_by(all, X, Source, _)
               ])
    ;   member(Order, [[asc(X)], [desc(X)], [], [foo], [_], a]),
        Goal = order_by(Order, Source)
    ).
goal(order_by([desc(Y), asc(X)], member(X-Y, [2-a, 1-b, 2-b, 1-a]))).
goal(limit(2, between(1, inf, _))).
