% Runs each saved(Goal, Outcome, Answers, Error), and prints those that do not tell the truth.

all_true :-
    forall(( saved(Goal, Outcome, Answers, Error), \+ holds(Goal, Outcome, Answers, Error) ),
           ( print(saved(Goal, Outcome, Answers, Error)), nl )).

% A goal that was cut short says only what its first answers are.
holds(Goal, cut_short, Answers, _) :-
    !,
    length(Answers, Count),
    findall(Goal, limit(Count, Goal), Found),
    Found =@= Answers.
holds(Goal, Outcome, Answers, Error) :-
    findall(Result, catch(( Goal, Result = Goal ), Ball, Result = raised(Ball)), Results),
    (   append(Found, [raised(Raised)], Results)
    ->  Outcome == error,
        ( Raised = error(Formal, _) -> Formal =@= Error ; Raised =@= Error )
    ;   Found = Results,
        ( Found == [] -> Outcome == failure ; Outcome == success )
    ),
    Found =@= Answers.
