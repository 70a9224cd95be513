% The list example of "Concolic Execution in Functional Programming by Program Instrumentation"
% (Palacios and Vidal), in Prolog. It has one path for each length of the list.

%!  main(+List:list, -Doubled) is det.

main(List, Doubled) :- app(List, List, Doubled).

app([], Ys, Ys).
app([X|Xs], Ys, [X|Zs]) :- app(Xs, Ys, Zs).
