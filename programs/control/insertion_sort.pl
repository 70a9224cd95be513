% Insertion sort, with a green cut.

%!  isort(+Xs:list(integer), -Sorted) is det.

isort([], []).
isort([X|Xs], Sorted) :- isort(Xs, Rest), insert(X, Rest, Sorted).

insert(X, [], [X]).
insert(X, [Y|Ys], [X,Y|Ys]) :- X =< Y, !.
insert(X, [Y|Ys], [Y|Zs]) :- X > Y, insert(X, Ys, Zs).
