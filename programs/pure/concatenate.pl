% Concatenation of untyped inputs. The second is only carried.

%!  concatenate(+Xs, +Ys, -Zs) is semidet.

concatenate([], Ys, Ys).
concatenate([X|Xs], Ys, [X|Zs]) :- concatenate(Xs, Ys, Zs).
