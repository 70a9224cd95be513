% findall/3 collects parts of the input, and the result is then matched.

%!  above(+Floor:integer, +Xs:list(integer), -Shape) is multi.

above(Floor, Xs, Shape) :-
    findall(X, (element(X, Xs), X > Floor, kept), Kept),
    shape(Kept, Shape).

element(X, [X|_]).
element(X, [_|Xs]) :- element(X, Xs).

kept.

shape([], none).
shape([X], one(X)).
shape([X,X], twins).
shape([_,_|_], many).
