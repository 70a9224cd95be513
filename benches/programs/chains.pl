% Chains of choices, with exponentially many paths. Whoever loads this adds size/1, the length of
% the chain, and slack/1: with 0 every assertion holds, and with -1 each chain that can be pruned
% has a fault on very few paths.

% A sum of charges stays within the dearest way through the tariffs.

%!  bounded_sum(+Readings:list(integer)) is det.
bounded_sum(Readings) :-
    size(Size),
    tariffs(Size, Tariffs, Dearest),
    slack(Slack),
    Bound is Dearest + Slack,
    charge(Tariffs, Readings, 0, Sum),
    assertion(Sum =< Bound).

tariffs(0, [], 0) :- !.
tariffs(N, [tariff(Limit, Above, Otherwise)|Tariffs], Dearest) :-
    Limit is N * 37 mod 101 - 50,
    Above is N * 7 mod 11,
    Otherwise is N * N mod 13,
    M is N - 1,
    tariffs(M, Tariffs, Rest),
    Dearest is Rest + max(Above, Otherwise).

charge([], [], Sum, Sum).
charge([tariff(Limit, Above, Otherwise)|Tariffs], [Reading|Readings], Sum0, Sum) :-
    (   Reading > Limit
    ->  Sum1 is Sum0 + Above
    ;   Sum1 is Sum0 + Otherwise
    ),
    charge(Tariffs, Readings, Sum1, Sum).

% Five outcomes at each station, of which four differ only in what the assertion does not read.

%!  conveyor(+Weights:list(integer)) is det.
conveyor(Weights) :-
    stations(Weights, 500, 0, Heat, 0, 0),
    size(Size),
    slack(Slack),
    assertion(Heat =< 3 * Size + Slack).

stations([], _, Heat, Heat, _, _).
stations([Weight|Weights], Mark, Heat0, Heat, Light0, Heavy0) :-
    (   Weight < Mark
    ->  Heat1 is Heat0 + 1,
        Heavy = Heavy0,
        (   Weight < Mark - 50 -> Light is Light0 + 2 ; Light is Light0 + 1 )
    ;   Weight > Mark
    ->  Heat1 is Heat0 + 1,
        Light = Light0,
        (   Weight > Mark + 50 -> Heavy is Heavy0 + 2 ; Heavy is Heavy0 + 1 )
    ;   Heat1 is Heat0 + 3,
        Light = Light0,
        Heavy = Heavy0
    ),
    Next is Mark + 7,
    stations(Weights, Next, Heat1, Heat, Light, Heavy).

% A lock is taken if its flag is set, and released under the same test.

%!  lock_flags(+Flags:list(integer)) is det.
lock_flags(Flags) :-
    acquire(Flags, 0, Locks),
    release(Flags, Locks).

acquire([], _, []).
acquire([Flag|Flags], Held0, [Lock|Locks]) :-
    size(Size),
    slack(Slack),
    (   Flag =\= 0,
        Held0 < Size + Slack
    ->  Held is Held0 + 1,
        Lock = 1
    ;   Held = Held0,
        Lock = 0
    ),
    acquire(Flags, Held, Locks).

release([], []).
release([Flag|Flags], [Lock|Locks]) :-
    (   Flag =\= 0
    ->  assertion(Lock =:= 1)
    ;   assertion(Lock =:= 0)
    ),
    release(Flags, Locks).

% An opening is cut off at its end stops, until it has swung between them too often.

%!  valve(+Changes:list(integer)) is det.
valve(Changes) :-
    adjust(Changes, 50, shut, 0, Opening),
    assertion(( Opening >= 0, Opening =< 100 )).

adjust([], Opening, _, _, Opening).
adjust([Change|Changes], Opening0, Stop0, Swings0, Opening) :-
    Wanted is Opening0 + Change,
    (   Wanted > 100
    ->  Stop = open,
        hit(Stop0, Stop, Wanted, 100, Swings0, Swings, Opening1)
    ;   Wanted < 0
    ->  Stop = shut,
        hit(Stop0, Stop, Wanted, 0, Swings0, Swings, Opening1)
    ;   Stop = Stop0,
        Swings = Swings0,
        Opening1 = Wanted
    ),
    adjust(Changes, Opening1, Stop, Swings, Opening).

hit(Stop0, Stop, Wanted, End, Swings0, Swings, Opening) :-
    (   Stop0 == Stop -> Swings = Swings0 ; Swings is Swings0 + 1 ),
    (   is_too_many(Swings) -> Opening = Wanted ; Opening = End ).

is_too_many(Count) :-
    size(Size),
    slack(Slack),
    Count > Size + Slack.

% Transfers between two accounts keep the total, until a fee is charged.

%!  two_accounts(+Amounts:list(integer)) is det.
two_accounts(Amounts) :-
    transfers(Amounts, 0, 600, 400, Current, Savings),
    assertion(Current + Savings =:= 1000).

transfers([], _, Current, Savings, Current, Savings).
transfers([Amount|Amounts], Payments0, Current0, Savings0, Current, Savings) :-
    (   Amount > 0
    ->  (   Amount =< Current0
        ->  Payments is Payments0 + 1,
            (   is_too_many(Payments) -> Fee = 2 ; Fee = 0 ),
            Moved = Amount
        ;   Payments = Payments0, Fee = 0, Moved = 0
        )
    ;   Payments = Payments0,
        Fee = 0,
        (   Savings0 + Amount >= 0 -> Moved = Amount ; Moved = 0 )
    ),
    Current1 is Current0 - Moved - Fee,
    Savings1 is Savings0 + Moved,
    transfers(Amounts, Payments, Current1, Savings1, Current, Savings).

% Nothing can be pruned here: no two paths have the same atoms.

%!  signs(+Numbers:list(integer)) is det.
signs(Numbers) :-
    signs(Numbers, [], Signs),
    assertion(ground(Signs)).

signs([], Signs, Signs).
signs([Number|Numbers], Signs0, Signs) :-
    (   Number > 0 -> Sign = plus ; Sign = minus ),
    signs(Numbers, [Sign|Signs0], Signs).
