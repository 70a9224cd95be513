% What a program may ask about a variable.

fd_var(X) :- get_attr(X, clpfd, _).

fd_inf(X, Min) :- fd_set(X, Domain), domain_bounds(Domain, Min, _).

fd_sup(X, Max) :- fd_set(X, Domain), domain_bounds(Domain, _, Max).

fd_size(X, Size) :- fd_set(X, Domain), domain_size(Domain, Size).

fd_dom(X, Range) :-
    fd_set(X, Domain),
    ( var(X) -> domain_range(Domain, Range) ; Range = X..X ).

fd_set(X, Set) :- must_be_fd(X), domain(X, Set).

fd_degree(X, Degree) :- propagators(X, Propagators), length(Propagators, Degree).
