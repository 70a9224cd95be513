% The bill for a plan whose terms are kept as JSON, and read as a dict.

:- use_module(library(http/json)).

terms(basic, '{"included": 100, "rate": 3, "roaming": false}').
terms(travel, '{"included": 750, "rate": 2, "roaming": true}').

%!  bill(+Plan:atom, +Minutes:integer, +Place, -Bill) is semidet.

bill(Plan, Minutes, Place, bill{plan: Plan, extra: Extra}) :-
    Minutes >= 0,
    terms(Plan, Text),
    atom_json_dict(Text, Terms, []),
    (   Place = abroad(_),
        Terms.roaming == false
    ->  Extra is Minutes * 10
    ;   Minutes > Terms.included
    ->  Extra is (Minutes - Terms.included) * Terms.rate
    ;   Extra = 0
    ).
