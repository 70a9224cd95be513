% Turns the score of an exam into a grade.

%!  grade(+Score:integer, -Grade) is det.
%   @error domain_error(score, Score) outside 0..100.

grade(Score, _) :-
    \+ between(0, 100, Score),
    !,
    domain_error(score, Score).
grade(Score, Grade) :-
    Score >= 90,
    !,
    Grade = distinction.
grade(Score, Grade) :-
    (   Score >= 50
    ->  Grade = pass
    ;   Grade = fail
    ).
