:- include(support/arguments).

:- op(700, xfx, ===>).

goal(Goal) :-
    member(Goal,
           [ (nb_setval(v1, f(X)), X = 1, nb_getval(v1, _)), (b_setval(v2, f(X)), X = 1, b_getval(v2, _)),
             (nb_setval(v3, 1), ( b_setval(v3, 2), fail ; b_getval(v3, _) )),
             (( nb_setval(v4, f(a)), fail ; nb_getval(v4, _) )), ( b_setval(v5, 1), fail ; b_getval(v5, _) ),
             (nb_setval(v6, f(a)), nb_getval(v6, X), nb_setarg(1, X, b), nb_getval(v6, _)),
             (nb_setval(v7, 1), nb_current(v7, _), nb_delete(v7), \+ nb_current(v7, _)),
             nb_getval(unset, _), nb_current(unset, _), nb_setval(_, 1), nb_setval(f(a), 1),
             nb_current(1, _), (flag(f1, X, X + 2), flag(f1, Y, Y * 3), get_flag(f1, _)),
             (flag(f2(a), _, word), flag(f2(b), _, 1.5), get_flag(f2(_), _)), flag(f3, 1, 2),
             flag(_, _, 1), flag(1.5, _, 1), set_flag(f4, 1 + 1),
             (recordz(r1, b), recorda(r1, a), recordz(r1, f(X, X)), recorded(r1, _)),
             (recordz(r2(a), 1), recorded(r2(b), _)), recorded(none, _), recordz(_, a), recordz("s", a),
             (recordz(r3, a), recordz(r3, b), \+ \+ (recorded(r3, a, X), erase(X)), recorded(r3, _)),
             (set_prolog_flag(mine, 1), set_prolog_flag(mine, 2), current_prolog_flag(mine, _)),
             (create_prolog_flag(ours, a, []), create_prolog_flag(ours, b, [keep(true)]),
              current_prolog_flag(ours, _)),
             set_prolog_flag(bounded, true), set_prolog_flag(double_quotes, string)
           ]).
goal(current_prolog_flag(Flag, _)) :-
    member(Flag,
           [ address_bits, autoload, back_quotes, bounded, char_conversion, character_escapes, debug,
             dialect, double_quotes, float_max, float_max_integer, float_min, float_overflow,
             float_rounding, float_undefined, float_underflow, float_zero_div, gc,
             integer_rounding_function, iso, max_arity, max_char_code, max_integer, min_integer,
             max_tagged_integer, min_tagged_integer, occurs_check, optimise, prefer_rationals,
             rational_syntax, stack_limit, unknown, no_such_flag, 1, f(a)
           ]).
goal(setof(P-T, current_op(P, T, Name), _)) :- member(Name, [mod, -, ===>, dynamic, none, 1]).
goal(setof(Name, current_op(Priority, Type, Name), _)) :-
    member(Priority, [200, 700, 1200, 1201, 0, a]),
    member(Type, [xfx, fy, foo, 1]).
goal('$btree_find_node'(Key, Tree, 0x010405, _, _)) :-
    member(Key, [0, 1, 2, 3, a]),
    member(Tree, [_, t, f(a), t(1, v, <, t, t(2, w, <, t, t)), t(1, v, <, t, _)]).
goal(Goal) :-
    ( sample_term(T) ; member(T, [ab, 97, 1114112, [97], [a, b], [ab]]) ),
    member(Goal,
           [ '$is_char'(T), '$is_char_code'(T), '$is_char_list'(T, _), '$is_code_list'(T, _),
             '$term_size'(T, _, _), '$term_size'(T, 2, _)
           ]).
goal(Goal) :-
    member(Goal,
           [ '$pi_head'(a/2, _), '$pi_head'(a//1, _), '$pi_head'(m:a/0, _), '$pi_head'(_, m:f(a)),
             '$pi_head'(_, a), '$head_name_arity'(f(a), _, _), '$head_name_arity'(_, f, 0),
             '$head_name_arity'(_, f, 2), '$head_name_arity'(a, _, _)
           ]).
goal(setarg(1, Term, b)) :- member(Term, [a, [], "s", 1.0, 0]).
