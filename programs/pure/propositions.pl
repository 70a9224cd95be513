% Evaluates a formula of propositional logic by truth tables.

%!  truth(+Formula, -Value) is semidet.

truth(true, true).
truth(false, false).
truth(not(F), Value) :- truth(F, A), nand(A, A, Value).
truth(and(F, G), Value) :- truth(F, A), truth(G, B), nand(A, B, C), nand(C, C, Value).

nand(false, _, true).
nand(true, false, true).
nand(true, true, false).
