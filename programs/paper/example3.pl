% Example 3 of "Concolic Testing in CLP" (Mesnard, Payet and Vidal).
% The equations of the rules are in their heads. Try: clpconc trace example3.pl 'p(s(a))'

%!  p(+N) is semidet.

p(a).
p(s(Y)) :- q(Y).

q(a).
