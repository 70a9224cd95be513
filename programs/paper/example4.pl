% Example 4 of "Concolic Testing in CLP" (Mesnard, Payet and Vidal).
% Only a constrained input, in the mode p(?), matches both heads of q/1.

%!  p(+W) is semidet.

p(W) :- q(W).

q(a).
q(s(_M)).
