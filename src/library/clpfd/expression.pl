% Expressions. Each operation becomes a propagator between its operands and its result, unless the
% operands are known: then it is plain arithmetic. An operation that has no value fails.

%!  value(+Expression, ?Value)
%   Value is the integer or the variable that stands for Expression.
value(Expression, Value) :-
    (   integer(Expression)
    ->  Value = Expression
    ;   binary(Expression, A, B, Operation, X, Y)
    ->  value(A, X),
        value(B, Y),
        result(Operation, Value)
    ;   unary(Expression, A, Operation, X)
    ->  value(A, X),
        result(Operation, Value)
    ;   leaf(Expression, X)
    ->  declare(X),
        Value = X
    ;   domain_error(clpfd_expression, Expression)
    ).

leaf(Expression, X) :-
    (   var(Expression) -> X = Expression
    ;   Expression = ?(X) -> must_be_fd(X)
    ;   Expression = #(X) -> must_be_fd(X)
    ).

% Operation is Expression with X and Y in place of the operands A and B.
binary(Expression, A, B, Operation, X, Y) :-
    nonvar(Expression),
    operator(Expression, A, B, Operation, X, Y).

unary(Expression, A, Operation, X) :-
    nonvar(Expression),
    operator(Expression, A, Operation, X).

operator(A + B, A, B, X + Y, X, Y).
operator(A - B, A, B, X - Y, X, Y).
operator(A * B, A, B, X * Y, X, Y).
operator(A // B, A, B, X // Y, X, Y).
operator(A div B, A, B, X div Y, X, Y).
operator(A rdiv B, A, B, X rdiv Y, X, Y).
operator(A mod B, A, B, X mod Y, X, Y).
operator(A rem B, A, B, X rem Y, X, Y).
operator(A ^ B, A, B, X ^ Y, X, Y).
operator(min(A, B), A, B, min(X, Y), X, Y).
operator(max(A, B), A, B, max(X, Y), X, Y).
operator(A << B, A, B, X << Y, X, Y).
operator(A >> B, A, B, X >> Y, X, Y).
operator(A /\ B, A, B, X /\ Y, X, Y).
operator(A \/ B, A, B, X \/ Y, X, Y).
operator(A xor B, A, B, X xor Y, X, Y).

operator(-A, A, -X, X).
operator(abs(A), A, abs(X), X).
operator(\A, A, \X, X).
operator(msb(A), A, msb(X), X).
operator(lsb(A), A, lsb(X), X).
operator(popcount(A), A, popcount(X), X).

divisor(_ // Y, Y).
divisor(_ div Y, Y).
divisor(_ rdiv Y, Y).
divisor(_ mod Y, Y).
divisor(_ rem Y, Y).

result(Operation, Result) :-
    (   ground(Operation)
    ->  computed(Operation, Value),
        Result = Value
    ;   ( divisor(Operation, Y) -> propagate(without(Y, 0)) ; true ),
        decompose(Operation, Result)
    ).

computed(X rdiv Y, Value) :- !, Y =\= 0, X mod Y =:= 0, Value is X // Y.
computed(X ^ Y, Value) :- !, known_power(X, Y, Value).
computed(Operation, Value) :-
    ( divisor(Operation, Y) -> Y =\= 0 ; true ),
    Value is Operation.

decompose(X + Y, Z) :- !, post(bounds, addition(X, Y, Z)).
decompose(X - Y, Z) :- !, post(bounds, addition(Z, Y, X)).
decompose(-X, Z) :- !, post(domain, product(-1, X, Z)).
decompose(X * Y, Z) :- !, post(domain, product(X, Y, Z)).
decompose(X rdiv Y, Z) :- !, post(domain, product(Z, Y, X)).
decompose(X // Y, Z) :- !, post(domain, quotient(to_zero, X, Y, Z)).
decompose(X div Y, Z) :- !, post(domain, quotient(down, X, Y, Z)).
decompose(X mod Y, Z) :- !, post(domain, remainder(mod, X, Y, Z)).
decompose(X rem Y, Z) :- !, post(domain, remainder(rem, X, Y, Z)).
decompose(X ^ Y, Z) :- !, post(domain, power(X, Y, Z)).
decompose(abs(X), Z) :- !,
    at_least(Z, 0),
    post(domain, absolute(X, Z)).
decompose(max(X, Y), Z) :- !,
    at_least(Z, X),
    at_least(Z, Y),
    post(domain, extremum(max, X, Y, Z)).
decompose(min(X, Y), Z) :- !,
    at_least(X, Z),
    at_least(Y, Z),
    post(domain, extremum(min, X, Y, Z)).
decompose(Operation, Z) :- post(value, bitwise(Operation, Z)).

% An operation on bits waits for its operands, but a shift by a known distance is a scaling.
bitwise(Operation, Z, Propagator) -->
    (   { ground(Operation) }
    ->  evaluated(Propagator, Operation, Z)
    ;   { shift_scaling(Operation, Z, Rule) }
    ->  replace(Propagator, domain, Rule)
    ;   []
    ).

shift_scaling(X << Y, Z, Rule) :- integer(Y), shift_scaling(X, Y, Z, Rule).
shift_scaling(X >> Y, Z, Rule) :- integer(Y), Left is -Y, shift_scaling(X, Left, Z, Rule).

shift_scaling(X, Left, Z, Rule) :-
    Factor is 1 << abs(Left),
    ( Left >= 0 -> Rule = product(X, Factor, Z) ; Rule = quotient(down, X, Factor, Z) ).

% The last step of a propagator whose operands are all known.
evaluated(Propagator, Operation, Z) -->
    retire(Propagator),
    { computed(Operation, Value) },
    becomes(Z, Value).
