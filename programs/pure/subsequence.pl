% Whether one list is left of another when some elements are struck out.

%!  subsequence(+Part:list, +Whole:list) is nondet.

subsequence([], _).
subsequence([X|Part], [X|Whole]) :- subsequence(Part, Whole).
subsequence([X|Part], [_|Whole]) :- subsequence([X|Part], Whole).
