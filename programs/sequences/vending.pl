% A vending machine that sells tea for 120 and soup for 185. It has a fault: see docs/sequences.md.

%!  init(-State) is det.
%   State is machine(Phase, Till). Till is the money inside that is not yet paid back or earned.

init(machine(idle, 0)).

%!  balanced(+State) is semidet.
%   An idle machine keeps none of a customer's money.

balanced(machine(Phase, Till)) :-
    (   Phase == idle -> Till =:= 0 ; true ).

%!  step(+State, +Message, -Next) is semidet.

step(machine(idle, Till0), coin(Value), machine(paying(Value), Till)) :-
    coin(Value),
    Till is Till0 + Value.
step(machine(paying(Credit0), Till0), coin(Value), machine(paying(Credit), Till)) :-
    coin(Value),
    Credit is Credit0 + Value,
    Credit =< 300,
    Till is Till0 + Value.
step(machine(paying(Credit), Till0), cancel, machine(idle, Till)) :-
    Till is Till0 - Credit.
step(machine(paying(Credit), Till0), choose(Drink), machine(serving(Change), Till)) :-
    price(Drink, Price),
    Credit >= Price,
    Change is Credit - Price,
    Till is Till0 - Price.
step(machine(serving(Change), Till0), take, machine(idle, Till)) :-
    Coins is Change // 10,
    Till is Till0 - 10 * Coins.

coin(Value) :-
    integer(Value),
    Value >= 10,
    Value =< 100,
    Value mod 10 =:= 0.

price(tea, 120).
price(soup, 185).
