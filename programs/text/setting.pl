% Reads a line of a configuration file: a comment, a flag or Key=Value.

%!  setting(+Line:string, -Setting) is semidet.

setting(Line, comment) :- sub_string(Line, 0, 1, _, "#"), !.
setting(Line, Setting) :- split_string(Line, "=", " ", Parts), parts(Parts, Setting).

parts([""], blank) :- !.
parts([Flag], Flag=true).
parts([Key, Value], Key=Value) :- Key \== "".
