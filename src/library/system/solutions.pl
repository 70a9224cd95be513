% All the solutions of a goal, grouped by the values of its free variables.

:- meta_predicate
    bagof(?, ^, -),
    setof(?, ^, -).

bagof(Template, Quantified, Bag) :-
    '$unquantified'(Quantified, user, Goal, Template, Bound),
    term_variables(Bound, BoundVariables),
    term_variables(BoundVariables-Goal, Variables),
    '$append'(BoundVariables, Free, Variables),
    (   Free == []
    ->  findall(Template, Goal, Solutions),
        Solutions \== []
    ;   findall(Free-Template, Goal, Pairs),
        '$share_variables'(Pairs, _),
        keysort(Pairs, Sorted),
        '$each_group'(Sorted, Free, Solutions)
    ),
    Bag = Solutions.

setof(Template, Quantified, Set) :-
    bagof(Template, Quantified, Bag),
    sort(Bag, Set).

'$unquantified'(Term, Outer, Goal, Bound0, Bound) :-
    strip_module(Outer:Term, Module, Plain),
    (   nonvar(Plain),
        Plain = Variables^Inner
    ->  '$unquantified'(Inner, Module, Goal, Bound0-Variables, Bound)
    ;   Goal = Module:Plain,
        Bound = Bound0
    ).

% Makes the witnesses that are variants of each other identical.
'$share_variables'([], _).
'$share_variables'([Witness-_|Pairs], Shared) :-
    term_variables(Witness, Shared, _),
    '$share_variables'(Pairs, Shared).

'$each_group'([First-Solution|Pairs], Witness, Group) :-
    '$same_witness'(Pairs, First, Solutions, Others),
    (   Others == []
    ->  Witness-Group = First-[Solution|Solutions]
    ;   (   Witness-Group = First-[Solution|Solutions]
        ;   '$each_group'(Others, Witness, Group)
        )
    ).

'$same_witness'([Witness-Solution|Pairs], First, [Solution|Solutions], Others) :-
    Witness == First,
    !,
    '$same_witness'(Pairs, First, Solutions, Others).
'$same_witness'(Others, _, [], Others).

'$append'([], List, List).
'$append'([Item|Front], Back, [Item|List]) :- '$append'(Front, Back, List).
