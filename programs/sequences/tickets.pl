% A module with state in the database. A ticket that was used can still be refunded.

:- module(tickets, [issue/2, redeem/1, refund/2, spent_once/1]).

:- dynamic ticket/3.                    % Ticket, Price, Status

%!  issue(+Price:positive_integer, -Ticket) is det.

issue(Price, ticket(Number)) :-
    aggregate_all(count, ticket(_, _, _), Number),
    assertz(ticket(ticket(Number), Price, valid)).

%!  redeem(+Ticket) is semidet.

redeem(Ticket) :-
    retract(ticket(Ticket, Price, valid)),
    assertz(ticket(Ticket, Price, used)).

%!  refund(+Ticket, -Amount) is semidet.

refund(Ticket, Amount) :-
    ticket(Ticket, Amount, Status),
    (   Amount > 500 -> Status \== refunded ; Status == valid ),
    retract(ticket(Ticket, Amount, Status)),
    assertz(ticket(Ticket, Amount, refunded)).

%!  spent_once(+History) is semidet.

spent_once(History) :-
    \+ ( member(redeem(Ticket), History), member(refund(Ticket, _), History) ).
