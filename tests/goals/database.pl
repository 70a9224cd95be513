:- include(support/arguments).

:- dynamic d/1, empty/0, doomed/1.

doomed(1).

fixed(1).
fixed(X) :- X = f(Y), ( Y ; \+ fixed(Y) -> true ).

filled :- retractall(d(_)), assertz(d(1)), assertz(d(2)), assertz((d(X) :- fixed(X))), asserta(d(0)).

goal((filled, Goal, findall(X-B, clause(d(X), B), _))) :-
    member(Goal,
           [ d(_), retract(d(_)), retract(d(2)), retract(d(7)), retract((d(_) :- _)), retractall(d(1)),
             retractall(d(_)), retract((d(_) :- fixed(_))), retract(user:d(1)), clause(d(_), _),
             (d(Y), integer(Y), assertz(d(9))), (d(Y), integer(Y), retractall(d(_))),
             (retract(d(_)), retractall(d(_))), (retract(d(Y)), asserta(d(Y))), assert(d(f(Y, Y, _))),
             (assert(d(Y)), Y = 1), assert((d(Y) :- Y, (a, b), c)), assert((user:d(1) :- a ; b)),
             \+ \+ (assertz(d(5), R), erase(R)), \+ (asserta(d(5), R), erase(R), erase(R)),
             \+ \+ (clause(d(1), true, R), erase(R)), \+ \+ (assert(d(5), R), clause(d(5), true, R)),
             \+ \+ (assert(d(5), R), instance(R, (d(5) :- true))),
             predicate_property(d(_), number_of_clauses(_))
           ]).
goal(Goal) :-
    member(Clause, [_, 1, "s", atom(_), fixed(_), (_ :- a), (1 :- a), (fixed(_) :- true), _:a]),
    member(Goal, [assert(Clause), asserta(Clause), retract(Clause)]).
goal(Goal) :-
    member(Head, [_, 1, atom(_), fixed(_), empty]),
    member(Goal, [retractall(Head), clause(Head, true)]).
goal(Goal) :-
    member(Indicator, [foo, 1/1, a/b, a/(-1), atom/1, a/_]),
    member(Goal, [abolish(Indicator), dynamic(Indicator)]).
goal(Goal) :-
    member(Goal,
           [ assert((a, b)), assert(open(_, _, _)), assert((d(_) :- 1)), assert((d(_) :- a, 1)), assert(d(1), a), erase(a),
             clause(unknown, _), retract(unknown), empty, (retractall(new1(_)), new1(_)),
             (assert(new2(1)), new2(_)), (assert(m:new3), m:new3, new3), dynamic(_),
             (dynamic((new4/1, [new5//0])), \+ new4(_), \+ new5(_, _)),
             (assert(new6), abolish(new6/0), new6),
             (abolish(doomed/1), \+ catch(doomed(_), _, fail), assert(doomed(2)), doomed(_)),
             (assert(new7(1)), current_predicate(new7/_)), \+ \+ (X = f(X), assert(d(X)))
           ]).
goal(current_predicate(Indicator)) :-
    member(Indicator,
           [ fixed/1, fixed/2, fixed/_, empty/0, user:fixed/1, m:fixed/1, unknown/_, atom/1, (',')/2,
             open/4, thread_create/3, transpose_ugraph/2, foo, 1/1, a/b, a/(-1)
           ]).
goal(current_predicate(Name, Head)) :-
    member(Name-Head, [fixed-_, _-fixed(_), fixed-foo, atom-_, unknown-_]).
goal(predicate_property(Head, Property)) :-
    member(Head, [fixed(_), empty, atom(_), once(_), unknown, 1]),
    member(Property, [defined, dynamic, static, built_in, visible, meta_predicate(_)]).
goal(predicate_property(fixed(_), Property)) :-
    member(Property, [number_of_clauses(_), interpreted, foreign, exported, imported_from(_)]).
