:- use_module(library(ctypes)).

goal(Goal) :-
    member(C, [0, 0'\t, 0'\n, 0'\f, 32, 0'", 0'., 0'(, 0'0, 0'9, 0'A, 0'F, 0'_, 0'a, 0'z, 127, a]),
    member(Goal,
           [ is_alnum(C), is_alpha(C), is_ascii(C), is_cntrl(C), is_csym(C), is_csymf(C),
             is_digit(C), is_graph(C), is_lower(C), is_newline(C), is_period(C), is_punct(C),
             is_quote(C), is_space(C), is_upper(C), is_white(C), is_print(C), is_endfile(C),
             is_endline(C), is_newpage(C), is_digit(C, 16, _), is_paren(C, _), to_lower(C, _),
             to_lower(_, C), to_upper(C, _), to_upper(_, C), upper_lower(C, _), upper_lower(_, C)
           ]).
goal(is_digit(_, 16, 11)).
goal(is_digit(_, 2, _)).
goal(is_endfile(-1)).
