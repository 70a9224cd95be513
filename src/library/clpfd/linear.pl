% Linear constraints. Terms is a list of Variable-Coefficient, none with a coefficient of zero,
% and each constraint relates their sum to a constant. Only bounds are propagated.

%!  linear_form(+Expression, -Terms, -Constant)
%   Expression is the sum of Terms less Constant. Fails if it is not written as a linear one.
linear_form(Expression, Terms, Constant) :-
    summands(Expression, 1, 0, Constant, Summands, []),
    term_variables(Expression, Xs),
    maplist(declare, Xs),
    keysort(Summands, Sorted),
    collected(Sorted, Terms).

summands(Expression, Factor, Constant0, Constant) -->
    (   { var(Expression) }
    ->  [Expression-Factor], { Constant = Constant0 }
    ;   { integer(Expression) }
    ->  { Constant is Constant0 - Factor * Expression }
    ;   compound_summands(Expression, Factor, Constant0, Constant)
    ).

compound_summands(A + B, Factor, Constant0, Constant) -->
    summands(A, Factor, Constant0, Constant1),
    summands(B, Factor, Constant1, Constant).
compound_summands(A - B, Factor, Constant0, Constant) -->
    compound_summands(A + -B, Factor, Constant0, Constant).
compound_summands(-A, Factor, Constant0, Constant) -->
    { Negated is -Factor },
    summands(A, Negated, Constant0, Constant).
compound_summands(A * B, Factor, Constant0, Constant) -->
    { integer(A) -> Scaled is Factor * A, Rest = B ; integer(B), Scaled is Factor * B, Rest = A },
    summands(Rest, Scaled, Constant0, Constant).
compound_summands(?(X), Factor, Constant0, Constant) -->
    { must_be_fd(X) },
    summands(X, Factor, Constant0, Constant).
compound_summands(#(X), Factor, Constant0, Constant) -->
    compound_summands(?(X), Factor, Constant0, Constant).

collected([], []).
collected([X-C|Summands], Terms) :-
    (   Summands = [Y-D|Rest], X == Y
    ->  Sum is C + D,
        collected([X-Sum|Rest], Terms)
    ;   C =:= 0
    ->  collected(Summands, Terms)
    ;   Terms = [X-C|Later],
        collected(Summands, Later)
    ).

linear_equal(Terms, Constant) :-
    (   small_equation(Terms, Constant, Event, Rule)
    ->  post(Event, Rule)
    ;   divisible(Terms, Constant),
        post(bounds, linear_eq(Terms, Constant))
    ).

% The equations that have a propagator of their own, which also carries holes across.
small_equation([X-A, Y-B], Constant, bounds, Rule) :- unit_pair(A, B, X, Y, Constant, Rule), !.

unit_pair(1, 1, X, Y, Constant, addition(X, Y, Constant)).
unit_pair(1, -1, X, Y, Constant, addition(Constant, Y, X)).
unit_pair(-1, 1, X, Y, Constant, addition(Constant, X, Y)).
unit_pair(-1, -1, X, Y, Constant, addition(X, Y, Sum)) :- Sum is -Constant.

% Whether the greatest common divisor of the coefficients divides Constant.
divisible(Terms, Constant) :-
    pairs_values(Terms, Cs),
    (   ( Cs = [] ; Cs = [_] ; member(C, Cs), abs(C) =:= 1 )
    ->  true
    ;   foldl(common_divisor, Cs, 0, Divisor),
        Constant mod Divisor =:= 0
    ).

common_divisor(A, B, Divisor) :- Divisor is gcd(A, B).

linear_at_most([X-1], Constant) :- !, not_below(Constant, X).
linear_at_most([X-(-1)], Constant) :- !, Low is -Constant, not_below(X, Low).
linear_at_most([X-1, Y-(-1)], Constant) :- !, post(bounds, less_equal(X, Y, Constant)).
linear_at_most([X-(-1), Y-1], Constant) :- !, post(bounds, less_equal(Y, X, Constant)).
linear_at_most([X-1, Y-1], Constant) :- !, equal(X + Y, Sum), not_below(Constant, Sum).
linear_at_most([X-(-1), Y-(-1)], Constant) :- !,
    equal(X + Y, Sum),
    Low is -Constant,
    not_below(Sum, Low).
linear_at_most(Terms, Constant) :- post(bounds, linear_le(Terms, Constant)).

% Moves the terms whose variable is now known over to the constant.
unknown_terms([], Constant, [], Constant).
unknown_terms([Term|Terms], Constant0, Unknown, Constant) :-
    Term = X-C,
    (   var(X)
    ->  Unknown = [Term|Rest],
        unknown_terms(Terms, Constant0, Rest, Constant)
    ;   Constant1 is Constant0 - C * X,
        unknown_terms(Terms, Constant1, Unknown, Constant)
    ).

linear_ne(Terms0, Constant0, Propagator) -->
    { unknown_terms(Terms0, Constant0, Terms, Constant) },
    (   { Terms == [] }
    ->  retire(Propagator), { Constant =\= 0 }
    ;   { Terms = [X-C] }
    ->  retire(Propagator),
        ( { Constant mod C =:= 0 } -> { Value is Constant // C }, without(X, Value) ; [] )
    ;   { Terms = [X-A, Y-B], unit_pair(A, B, X, Y, Constant, addition(P, Q, Sum)) }
    ->  replace(Propagator, value, addition_ne(P, Q, Sum))
    ;   []
    ).

linear_eq(Terms0, Constant0, Propagator) -->
    { unknown_terms(Terms0, Constant0, Terms, Constant) },
    (   { Terms == [] }
    ->  retire(Propagator), { Constant =:= 0 }
    ;   { Terms = [X-C] }
    ->  { Constant mod C =:= 0, Value is Constant // C },
        unify(Propagator, X, Value)
    ;   { small_equation(Terms, Constant, Event, Rule) }
    ->  replace(Propagator, Event, Rule)
    ;   { term_ranges(Terms, Ranges, total(0, 0), Least, total(0, 0), Most) },
        fit_terms(Ranges, Least, Most, Constant)
    ).

linear_le(Terms0, Constant0, Propagator) -->
    { unknown_terms(Terms0, Constant0, Terms, Constant) },
    (   { Terms == [] }
    ->  retire(Propagator), { Constant >= 0 }
    ;   { term_ranges(Terms, Ranges, total(0, 0), Least, total(0, 0), _) },
        fit_terms(Ranges, Least, unlimited, Constant)
    ).

% The range of each term, and the sums of their lower and of their upper ends. Such a sum is
% total(Finite, Infinities), so that one term can be taken out of it again.
term_ranges([], [], Least, Least, Most, Most).
term_ranges([X-C|Terms], [range(X, C, Low, High)|Ranges], Least0, Least, Most0, Most) :-
    bounds(X, Min, Max),
    (   C > 0
    ->  multiplied(C, Min, Low), multiplied(C, Max, High)
    ;   multiplied(C, Max, Low), multiplied(C, Min, High)
    ),
    total_with(Least0, Low, Least1),
    total_with(Most0, High, Most1),
    term_ranges(Terms, Ranges, Least1, Least, Most1, Most).

total_with(total(Finite0, Infinities0), Bound, total(Finite, Infinities)) :-
    (   integer(Bound)
    ->  Finite is Finite0 + Bound, Infinities = Infinities0
    ;   Finite = Finite0, Infinities is Infinities0 + 1
    ).

% What is left of Constant for one term when all the others are at the end that Total sums.
leftover(Total, Own, Constant, Infinity, Leftover) :-
    (   Total = total(Finite, 0) -> Leftover is Constant - Finite + Own
    ;   Total = total(Finite, 1), atom(Own) -> Leftover is Constant - Finite
    ;   Leftover = Infinity
    ).

fit_terms([], _, _, _) --> [].
fit_terms([range(X, C, OwnLow, OwnHigh)|Ranges], Least, Most, Constant) -->
    { leftover(Most, OwnHigh, Constant, inf, Low),
      leftover(Least, OwnLow, Constant, sup, High) },
    (   { below(OwnLow, Low) ; below(High, OwnHigh) }
    ->  { factor_interval(C, Low-High, Min-Max) },
        within(X, Min, Max)
    ;   []
    ),
    fit_terms(Ranges, Least, Most, Constant).

% The integers whose multiple by C is in Low..High.
factor_interval(C, Low-High, Min-Max) :-
    (   C > 0
    ->  divided(up, Low, C, Min),
        divided(down, High, C, Max)
    ;   Opposite is -C,
        negated(High, NegatedHigh),
        negated(Low, NegatedLow),
        factor_interval(Opposite, NegatedHigh-NegatedLow, Min-Max)
    ).
