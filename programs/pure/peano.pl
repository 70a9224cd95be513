% Comparison and subtraction of numerals 0, s(0), s(s(0)) and so on.

%!  distance(+X, +Y, -Distance) is semidet.

distance(0, Y, Y) :- natural(Y).
distance(s(X), 0, s(X)) :- natural(X).
distance(s(X), s(Y), Distance) :- distance(X, Y, Distance).

natural(0).
natural(s(N)) :- natural(N).
