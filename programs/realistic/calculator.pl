% A grammar for sums and products of digits, with parentheses, that computes their value.

:- module(calculator, [calculate/2]).

%!  calculate(+Text:codes, -Value) is semidet.

calculate(Text, Value) :- once(phrase(sum(Value), Text)).

sum(Value) --> product(First), sum(First, Value).

sum(Left, Value) --> "+", !, product(Right), { Sum is Left + Right }, sum(Sum, Value).
sum(Left, Value) --> "-", !, product(Right), { Sum is Left - Right }, sum(Sum, Value).
sum(Value, Value) --> [].

product(Value) --> factor(Left), ( "*" -> product(Right), { Value is Left * Right } ; { Value = Left } ).

factor(Value) --> "(", !, sum(Value), ")".
factor(Value) --> [Code], { between(0'0, 0'9, Code), Value is Code - 0'0 }.
