% The inputs decide the path only through reified truth values.

:- use_module(library(clpfd)).

%!  p(+X:integer, +Y:integer, -Result) is det.

p(X, Y, R) :-
    Big #<==> X #> 5,
    Dozen #<==> X + Y #= 12,
    Code #= Big + 2*Dozen,
    code(Code, R).

code(0, neither).
code(1, big).
code(2, dozen).
code(3, both).
