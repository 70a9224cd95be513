% Type tests. The program names no float, string or compound, so they must be invented.

%!  kind(+X, -Kind) is semidet.

kind(X, _) :- var(X), !, never.
kind(X, K) :- number(X), !, number_kind(X, K).
kind(X, atom) :- atom(X), !.
kind(X, string) :- string(X), !.
kind(X, K) :- atomic(X), !, list_kind(X, K).
kind(X, K) :- compound(X), callable(X), nonvar(X), list_kind(X, K).

number_kind(X, integer) :- integer(X), !.
number_kind(X, float) :- float(X).

list_kind(X, list) :- is_list(X), !.
list_kind(_, other).

never.
