% compare/3 and @</2 on untyped inputs, across numbers, atoms and compounds.

%!  p(+X, +Y, -Result) is det.

p(X, Y, Word-Band) :- compare(Order, X, Y), word(Order, Word), band(X, Band).

word(<, before).
word(=, same).
word(>, after).

band(X, first) :- X @< 10, !.
band(X, second) :- X @< m, !.
band(X, third) :- X @< f(a), !.
band(_, fourth).
