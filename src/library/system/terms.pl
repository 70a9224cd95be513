% Comparisons and searches of terms that are built on the primitives.

memberchk(Item, List) :-
    (   List = [First|Later]
    ->  ( Item = First -> true ; memberchk(Item, Later) )
    ;   List \== [],
        throw(error(type_error(list, List), context(system:memberchk/2, _)))
    ).

A =@= B :-
    \+ \+ ( copy_term(A, Left), copy_term(B, Right), '$same_but_for_names'(Left, Right) ).

A \=@= B :- \+ A =@= B.

% The terms share no variables.
'$same_but_for_names'(Left, Right) :-
    term_variables(Left, LeftVariables),
    term_variables(Right, RightVariables),
    '$detach_attributes'(LeftVariables, LeftAttributes),
    '$detach_attributes'(RightVariables, RightAttributes),
    term_variables(LeftVariables-LeftAttributes, AllLeft),
    term_variables(RightVariables-RightAttributes, AllRight),
    '$detach_attributes'(AllLeft, _),
    '$detach_attributes'(AllRight, _),
    AllLeft = AllRight,
    Left-LeftAttributes == Right-RightAttributes.

'$detach_attributes'([], []).
'$detach_attributes'([Variable|Variables], [Attributes|Later]) :-
    '$attributes'(Variable, Attributes),
    del_attrs(Variable),
    '$detach_attributes'(Variables, Later).

subsumes_term(General, Specific) :-
    \+ \+ ( term_variables(Specific, Before),
            General = Specific,
            term_variables(Before, After),
            Before == After
          ).

unify_with_occurs_check(A, B) :-
    (   acyclic_term(A-B)
    ->  A = B,
        acyclic_term(A)
    ;   A = B
    ).

?=(A, B) :- ( unifiable(A, B, Bindings) -> Bindings == [] ; true ).

copy_term(Term, Copy, Goals) :-
    term_attvars(Term, Variables),
    (   Variables == []
    ->  Goals = [],
        copy_term(Term, Copy)
    ;   findall(Term-Residue, '$residue'(Variables, Term, Residue), [Copy-Goals])
    ).

'$residue'(Variables, Term, Goals) :-
    sort(Variables, Ordered),
    '$variables_goals'(Ordered, Goals, []),
    !,
    term_attvars(Term-Goals, Remaining),
    '$detach_attributes'(Remaining, _).

'$variables_goals'([], Goals, Goals).
'$variables_goals'([Variable|Variables], Goals0, Goals) :-
    '$attributes'(Variable, Attributes),
    '$attributes_goals'(Attributes, Variable, Goals0, Goals1),
    '$variables_goals'(Variables, Goals1, Goals).

'$attributes_goals'([], _, Goals, Goals).
'$attributes_goals'([Module-Value|Attributes], Variable, Goals0, Goals) :-
    (   nonvar(Variable)
    ->  Goals0 = Goals1
    ;   current_predicate(Module:attribute_goals/3),
        call(Module:attribute_goals, Variable, Goals0, Goals1)
    ->  true
    ;   Goals0 = [put_attr(Variable, Module, Value)|Goals1]
    ),
    '$attributes_goals'(Attributes, Variable, Goals1, Goals).
