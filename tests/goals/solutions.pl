:- include(support/arguments).

age(peter, 7).
age(ann, 11).
age(pat, 8).
age(tom, 7).
age(mike, 11).

goal(Goal) :-
    member(Template-Generator,
           [ X-member(X, [c, a, b, a]), X-fail, X-age(X, _), X-(Y^age(X, Y)), Y-age(_, Y),
             (X-Y)-age(X, Y), X-(age(X, Y), age(Z, Y), X \== Z), X-(Z^(age(X, Y), age(Z, Y))),
             X-(Y^Z^(age(X, Y), age(Z, Y))), X-(user:(Y^age(X, Y))), X-_, X-1, X-(_^_),
             X-member(X-Y, [1-f(Z), 2-g, 3-f(Z)]), X-(member(X, [1, 2]), functor(Y, f, 1)),
             X-(X = 1 ; Y = 2, X = 2), X-(member(X, [1, 2]), !), X-(X = 1 ; throw(ball))
           ]),
    member(Result, [_, [_], foo]),
    member(Goal, [bagof(Template, Generator, Result), setof(Template, Generator, Result)]).
goal(setof(Y-Names, setof(X, age(X, Y), Names), _)).
goal(Goal) :-
    member(Generator, [fail, X = 1, (X = 1 ; X = 2), between(1, 5, X), (X = 1 ; fail), _, 1]),
    (   member(Goal,
               [ findall(X, Generator, _), findall(X-_, Generator, _, _), findall(X, Generator, [_]),
                 forall(Generator, X < 3)
               ])
    ;   member(Size, [-1, 0, 1, 2, a, _, count(2)]), Goal = findnsols(Size, X, Generator, _)
    ).
goal(findall(L, (member(X, [1, 2]), catch(findall(Y, (Y = X ; throw(e)), L), e, L = caught)), _)).
goal(findall(X-L, (member(X, [1, 2]), findall(Y, between(1, X, Y), L)), _)).
goal((catch(findall(X, (X = 1 ; throw(e)), _), e, true), findall(X, X = 2, _))).
