% Quicksort. Later comparisons are often settled by earlier ones.

%!  quicksort(+Xs:list(integer), -Sorted) is det.

quicksort([], []).
quicksort([Pivot|Xs], Sorted) :-
    split(Xs, Pivot, Low, High),
    quicksort(Low, Left),
    quicksort(High, Right),
    join(Left, [Pivot|Right], Sorted).

split([], _, [], []).
split([X|Xs], Pivot, [X|Low], High) :- X =< Pivot, split(Xs, Pivot, Low, High).
split([X|Xs], Pivot, Low, [X|High]) :- X > Pivot, split(Xs, Pivot, Low, High).

join([], Ys, Ys).
join([X|Xs], Ys, [X|Zs]) :- join(Xs, Ys, Zs).
