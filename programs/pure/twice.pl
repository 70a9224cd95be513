% The running example of "Concolic Execution in Functional Programming by Program Instrumentation".

%!  main(+List:list, -Twice) is det.

main(List, Twice) :- app(List, List, Twice).

app([], Ys, Ys).
app([X|Xs], Ys, [X|Zs]) :- app(Xs, Ys, Zs).
