% Classifies a triangle by the lengths of its sides.

%!  triangle(+A:integer, +B:integer, +C:integer, -Kind) is det.

triangle(A, B, C, impossible) :- 2 * max(A, max(B, C)) >= A + B + C, !.
triangle(A, A, A, equilateral) :- !.
triangle(A, B, C, isosceles) :- ( A =:= B ; B =:= C ; A =:= C ), !.
triangle(_, _, _, scalene).
