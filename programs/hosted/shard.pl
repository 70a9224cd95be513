% Sends a request to a shard by the hash of its key. A trial feature goes to a share of the keys.

:- use_module(library(sha)).

%!  route(+Request, +TrialPercent:integer, -Target) is det.

route(health, _, any) :- !.
route(get(Key), TrialPercent, Target) :-
    atom(Key),
    !,
    sha_hash(Key, [High, Low|_], [algorithm(sha256)]),
    Bucket is (High * 256 + Low) mod 100,
    (   TrialPercent > 100
    ->  throw(error(domain_error(percentage, TrialPercent), _))
    ;   Bucket < TrialPercent
    ->  Target = trial
    ;   Shard is Bucket mod 4,
        Target = shard(Shard)
    ).
route(_, _, rejected).
