:- module(sample, [area/2, cost/3, word//1, item/1, op(700, xfx, ===>)]).
:- encoding(utf8).
:- use_module(library(lists), [append/3 as joined, member/2]).
:- use_module(library(dcg/basics), except([digit//1])).
:- use_module(library(record)).
:- reexport(library(pairs)).
:- set_prolog_flag(double_quotes, codes).
:- op(200, xfy, [by, of]).
:- dynamic((seen/1, total/2)), discontiguous(area/2).
:- multifile error:has_type/2.
:- meta_predicate twice(1, ?).
:- table cost(_, _, min).
:- det(area/2).
:- record box(width:integer=1, height=2).
:- mode(cost(+, +, -)).
:- initialization(assertz(seen(0))).
:- forall(member(N, [1, 2]), assertz(total(N, N))), nb_setval(count, 0).
error:has_type(side, N) :- integer(N), N > 0.
term_expansion(items(Names), Facts) :- findall(item(N), member(N, Names), Facts).
goal_expansion(double(X, Y), Y is 2 * X).
items([a, 'b c', "d", 0'e, 1.5e3]).
:- if(current_predicate(succ/2)).
step(A, B) :- succ(A, B).
:- elif(exists_source(library(lists))).
step(A, A).
:- else.
step(_, 0).
:- endif.
%!  area(+Shape:compound(by(side, between(0, 9))), -Area:integer) is det.
%   clpconc: assume(Shape \= 1 by 1)
%   ?- area(2 by 3, A).
area(W by H, A), W > H => A is W * H.
area(W by _, A) => double(W, A).
cost(a, b, 1).
cost(A, C, N) :- cost(A, B, M), twice(seen, _), B ===> C, step(M, N).
b ===> c.
twice(G, X) :- call(G, X), call(G, X).
/** word(-Codes:codes)// is semidet. */
word(W), "." --> "a", !, ( \+ eos -> string(V), { joined(V, `z`, W) } ; [] ).
:- begin_tests(sample).
test(area) :- area(3 by 2, 6).
:- end_tests(sample).
