% A module with state: balances in the database, and transfers between them.

:- module(accounts, [transfer/4]).

:- dynamic balance/2.

balance(alice, 100).
balance(bob, 20).

%!  transfer(+From:atom, +To:atom, +Amount:integer, -Balances) is semidet.
%   Fails if From lacks the amount. An account that is paid into is opened if need be.

transfer(From, To, Amount, Balances) :-
    must_be(positive_integer, Amount),
    withdraw(From, Amount),
    deposit(To, Amount),
    findall(Name-Balance, balance(Name, Balance), Balances).

withdraw(Name, Amount) :-
    (   balance(Name, Balance)
    ->  Balance >= Amount,
        deposit(Name, -Amount)
    ;   existence_error(account, Name)
    ).

deposit(Name, Amount) :-
    ( retract(balance(Name, Old)) -> true ; Old = 0 ),
    New is Old + Amount,
    assertz(balance(Name, New)).
