% List membership, with one answer for each occurrence.

%!  element(+X, +Xs) is nondet.

element(X, [X|_]).
element(X, [_|Rest]) :- element(X, Rest).
