% Meta-calls beyond the ISO core.
%
% The machine indexes clauses otherwise than SWI-Prolog, so it may keep a choice point where
% SWI-Prolog has none. A goal whose meaning then depends on that is refused.

:- meta_predicate
    apply(:, +),
    call_cleanup(0, 0),
    call_residue_vars(0, -),
    catch_with_backtrace(0, ?, 0),
    notrace(0),
    setup_call_catcher_cleanup(0, 0, ?, 0),
    setup_call_cleanup(0, 0, 0),
    sig_atomic(0),
    time(0),
    with_mutex(+, 0).

call_cleanup(Goal, Cleanup) :- setup_call_catcher_cleanup(true, Goal, _, Cleanup).

setup_call_cleanup(Setup, Goal, Cleanup) :- setup_call_catcher_cleanup(Setup, Goal, _, Cleanup).

setup_call_catcher_cleanup(Setup, Goal, Catcher, Cleanup) :-
    once(Setup),
    strip_module(Cleanup, _, Plain),
    '$must_be'(callable, Plain),
    (   catch('$only_answer'(Goal), Ball, true)
    ->  (   var(Ball)
        ->  '$clean_up'(exit, Catcher, Cleanup)
        ;   catch('$clean_up'(exception(Ball), Catcher, Cleanup), _, true),
            throw(Ball)
        )
    ;   '$clean_up'(fail, Catcher, Cleanup),
        fail
    ).

'$clean_up'(Reason, Catcher, Cleanup) :- ( Reason = Catcher, call(Cleanup) -> true ; true ).

'$only_answer'(Goal) :-
    '$choices'(Before),
    call(Goal),
    '$choices'(After),
    ( Before == After -> true ; '$unsupported'('a cleanup after a goal that leaves a choice point') ).

apply(Qualified, Extra) :-
    '$must_be'(list, Extra),
    strip_module(Qualified, Module, Closure),
    '$must_be'(callable, Closure),
    Closure =.. Parts,
    '$append'(Parts, Extra, All),
    Goal =.. All,
    call(Module:Goal).

call_residue_vars(Goal, Variables) :-
    '$changes'(Before),
    call(Goal),
    '$attributed_since'(Before, Variables).

catch_with_backtrace(Goal, Catcher, Recovery) :- catch(Goal, Catcher, Recovery).

thread_self(main).

% These do nothing that a test can see: messages and timings go to the standard error stream.
time(Goal) :- call(Goal).
notrace(Goal) :- once(Goal).
sig_atomic(Goal) :- once(Goal).
with_mutex(_, Goal) :- once(Goal).
garbage_collect.
garbage_collect_atoms.
trim_stacks.

print_message(Kind, _) :- ( ( Kind == error ; Kind == warning ) -> '$complain' ; true ).

print_message_lines(Stream, _, _) :-
    ( Stream == user_error -> true ; '$unsupported'('print_message_lines/3 on this stream') ).
