% A red cut removes a callee's alternatives and the next clause.

%!  pick(+X, +Y, -Size) is semidet.

pick(X, Y, Size) :- size(X, Size), !, fits(Size, Y).
pick(_, Y, other) :- fits(other, Y).

size(a, one).
size(a, two).
size(b, two).

fits(one, x).
fits(two, y).
fits(other, z).
