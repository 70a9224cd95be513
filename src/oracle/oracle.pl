% Runs each solution of goal/1 of a file, and prints it, its answers, how it ended and its output.

:- module(oracle, []).

:- initialization(main, main).

max_answers(10).
max_inferences(3_000_000).

main([File]) :-
    set_prolog_flag(encoding, utf8),
    set_stream(user_output, encoding(utf8)),
    load_files(user:File, []),
    findall(Goal, user:goal(Goal), Goals),
    forall(member(Goal, Goals), observe(Goal)).

observe(Goal) :-
    say(goal(Goal)),
    with_output_to(string(Output), catch(run(Goal, End), Ball, thrown(Ball, End))),
    say(End),
    say(output(Output)).

run(Goal, End) :-
    max_answers(Answers),
    max_inferences(Inferences),
    call_with_inference_limit(forall(limit(Answers, user:Goal), say(answer(Goal))), Inferences, Result),
    ( Result == inference_limit_exceeded -> End = limit ; End = done ).

thrown(error(resource_error(_), Overflow), limit) :- is_dict(Overflow), !.
thrown(Ball, End) :- Ball = error(Formal, _), !, finite(error(Formal), End).
thrown(cyclic_answer, limit) :- !.
thrown(Ball, End) :- finite(ball(Ball), End).

finite(Term, End) :- ( acyclic_term(Term) -> End = Term ; End = limit ).

say(Term) :-
    ( acyclic_term(Term) -> true ; throw(cyclic_answer) ),
    copy_term_nat(Term, Plain),
    format(user_output, "~k .~n", [Plain]).
