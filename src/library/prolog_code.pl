% Building and taking apart goals and predicate indicators.

:- module(prolog_code,
          [ comma_list/2, semicolon_list/2, mkconj/3, mkdisj/3, is_control_goal/1,
            pi_head/2, head_name_arity/3, is_predicate_indicator/1, most_general_goal/2,
            extend_goal/3
          ]).

comma_list(Conjunction, Goals) :- operands(',', Conjunction, Goals).

semicolon_list(Disjunction, Goals) :- operands(;, Disjunction, Goals).

operands(Operator, Term, Goals), var(Term), nonvar(Goals) =>
    must_be(list, Goals),
    chain(Goals, Operator, Term).
operands(Operator, Term, Goals) => flattened(Term, Operator, Goals, []).

chain([Goal], _, Goal) :- !.
chain([Goal|Goals], Operator, Term) :-
    Term =.. [Operator, Goal, Rest],
    chain(Goals, Operator, Rest).

flattened(Term, Operator, [Goal|Goals], Tail) :-
    var(Term),
    !,
    (   Term-Goals = Goal-Tail
    ;   Term =.. [Operator, Goal, Rest],
        flattened(Rest, Operator, Goals, Tail)
    ).
flattened(Term, Operator, Goals, Tail) :-
    Term =.. [Operator, Left, Right],
    !,
    flattened(Left, Operator, Goals, Later),
    flattened(Right, Operator, Later, Tail).
flattened(Goal, _, [Goal|Tail], Tail).

mkconj(Left, Right, Conjunction) :- combine(',', Left, Right, Conjunction).

mkdisj(Left, Right, Disjunction) :- combine(;, Left, Right, Disjunction).

combine(Operator, Left, Right, Term), is_neutral(Operator, Left) => Term = Right.
combine(Operator, Left, Right, Term), is_neutral(Operator, Right) => Term = Left.
combine(Operator, Left, Right, Term), nonvar(Left), Left =.. [Operator, First, Second] =>
    combine(Operator, Second, Right, Rest),
    Term =.. [Operator, First, Rest].
combine(Operator, Left, Right, Term) => Term =.. [Operator, Left, Right].

is_neutral(',', true) => true.
is_neutral(;, false) => true.
is_neutral(;, fail) => true.
is_neutral(_, _) => fail.

is_control_goal(Goal) :-
    nonvar(Goal),
    memberchk(Goal, [(_, _), (_ ; _), '|'(_, _), (_ -> _), (_ *-> _), \+ _]).

pi_head(Indicator, Head), var(Indicator) => indicator_of(Head, Indicator).
pi_head(Module:Indicator, Head) => Head = Module:Plain, pi_head(Indicator, Plain).
pi_head(Name/Arity, Head) => head_name_arity(Head, Name, Arity).
pi_head(Name//Arity, Head) => Full is Arity + 2, head_name_arity(Head, Name, Full).
pi_head(Indicator, _) => type_error(predicate_indicator, Indicator).

indicator_of(Module:Head, Indicator) => Indicator = Module:Plain, indicator_of(Head, Plain).
indicator_of(Head, Indicator) => head_name_arity(Head, Name, Arity), Indicator = Name/Arity.

head_name_arity(Head, Name, Arity), compound(Head) => compound_name_arity(Head, Name, Arity).
head_name_arity(Head, Name, Arity), nonvar(Head) => must_be(callable, Head), Name/Arity = Head/0.
head_name_arity(Head, Name, Arity) => must_be(atom, Name), functor(Head, Name, Arity).

is_predicate_indicator(Indicator), var(Indicator) => instantiation_error(Indicator).
is_predicate_indicator(Module:Indicator) => atom(Module), is_predicate_indicator(Indicator).
is_predicate_indicator(Name/Arity) => atom(Name), is_of_type(nonneg, Arity).
is_predicate_indicator(Name//Arity) => is_predicate_indicator(Name/Arity).
is_predicate_indicator(_) => fail.

most_general_goal(Goal, General), ( var(Goal) ; atom(Goal) ) => General = Goal.
most_general_goal(Module:Goal, General) => General = Module:Plain, most_general_goal(Goal, Plain).
most_general_goal(Goal, General) =>
    compound_name_arity(Goal, Name, Arity),
    compound_name_arity(General, Name, Arity).

extend_goal(Goal, Extra, Extended), var(Goal) => Extended =.. [call, Goal|Extra].
extend_goal(Module:Goal, Extra, Extended) =>
    Extended = Module:Plain,
    extend_goal(Goal, Extra, Plain).
extend_goal(Goal, Extra, Extended), atom(Goal) => Extended =.. [Goal|Extra].
extend_goal(Goal, Extra, Extended) =>
    compound_name_arguments(Goal, Name, Given),
    append(Given, Extra, Arguments),
    compound_name_arguments(Extended, Name, Arguments).
