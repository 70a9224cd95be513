:- use_module(library(aggregate)).

goal(Goal) :-
    member(Rows,
           [ [], [1-a], [2-a, 1-b, 2-c, 1-d], [1-a, 1.0-b], [1+1-a], [1-a, 1+2-b, 0-1-c], [a-a],
             [1-a, b-b], [_-a], [2-a, 1-a, 2-a]
           ]),
    member(Template,
           [ count, sum(X), sum(X*2), bag(X), set(X), max(X), min(X), max(X, W), min(X, W),
             r(count, sum(X)), r(max(X), min(X, W), bag(W)), max(X)-set(W), count(X), r(r(count)),
             foo, 1, _
           ]),
    Source = member(X-W, Rows),
    member(Goal,
           [ aggregate_all(Template, Source, _), aggregate_all(Template, W^Source, _),
             aggregate_all(Template, W, Source, _), aggregate(Template, Source, _),
             aggregate(Template, X^W^Source, _), aggregate(Template, W, Source, _)
           ]).
goal(aggregate_all(count, member(_, [a]), a)).
goal(aggregate_all(max(X, W), member(X-W, [1-a]), foo)).
goal(aggregate_all(sum(X), (member(X, [a]) ; throw(late)), _)).
goal(aggregate_all(max(X), (member(X, [a]) ; throw(late)), _)).
goal(foreach(member(X, [1, 2]), memberchk(X-_, [1-a, 2-a]))).
goal(foreach(member(X, [1, 2]), _ = X)).
goal(foreach(member(X, [1, 2]), X > 0)).
goal(foreach(member(X, [_, _]), X = a)).
goal(foreach(fail, _)).
goal(free_variables(Goal, X, Known, _)) :-
    member(Known, [[], [Z]]),
    member(Goal,
           [ a, f(X, Y, Z, Y), Y^f(X, Y, Z), (f(Y), \+ g(Z)), not(Y), setof(Y, f(Y, Z), _),
             bagof(Y, f(Y, Z), _), findall(Y, f(Z), _)
           ]).
