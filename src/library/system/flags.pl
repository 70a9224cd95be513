% Prolog flags, with the values that they have in SWI-Prolog 9.0.4.

:- meta_predicate current_prolog_flag(:, ?).

:- dynamic '$set_flag'/2.

current_prolog_flag(Qualified, Value) :-
    strip_module(Qualified, _, Flag),
    (   var(Flag)
    ->  '$unsupported'('enumerating the Prolog flags')
    ;   '$must_be'(atom, Flag),
        '$set_flag'(Flag, Set)
    ->  Value = Set
    ;   memberchk(Flag, [double_quotes, back_quotes])
    ->  '$quotes_flag'(Qualified, Value)
    ;   '$default_flag'(Flag, Default, _)
    ->  Value = Default
    ;   '$is_host_flag'(Flag),
        '$unsupported'('a Prolog flag that describes the host')
    ).

set_prolog_flag(Flag, Value) :-
    '$must_be'(atom, Flag),
    '$must_be'(nonvar, Value),
    (   '$default_flag'(Flag, _, fixed)
    ->  throw(error(permission_error(modify, flag, Flag), _))
    ;   current_prolog_flag(Flag, Old)
    ->  (   Old == Value
        ->  true
        ;   ( '$set_flag'(Flag, _) ; '$default_flag'(Flag, _, harmless) ),
            '$flag_type'(Old, Type),
            '$flag_type'(Value, Type)
        ->  asserta('$set_flag'(Flag, Value))
        ;   '$unsupported'('changing this Prolog flag while running')
        )
    ;   asserta('$set_flag'(Flag, Value))
    ).

create_prolog_flag(Flag, Value, Options) :-
    (   memberchk(keep(true), Options), current_prolog_flag(Flag, _)
    ->  true
    ;   set_prolog_flag(Flag, Value)
    ).

'$flag_type'(Value, Type) :-
    (   memberchk(Value, [true, false])
    ->  Type = boolean
    ;   atom(Value)
    ->  Type = atom
    ;   integer(Value)
    ->  Type = integer
    ;   Type = Value
    ).

% A flag is fixed, harmless to change, or a setting on which the machine's behaviour depends.
'$default_flag'(address_bits, 64, fixed).
'$default_flag'(autoload, true, setting).
'$default_flag'(bounded, false, fixed).
'$default_flag'(char_conversion, false, setting).
'$default_flag'(character_escapes, true, setting).
'$default_flag'(character_escapes_unicode, true, setting).
'$default_flag'(debug, false, setting).
'$default_flag'(dialect, swi, fixed).
'$default_flag'(emulated_dialect, swi, setting).
'$default_flag'(float_max, 1.7976931348623157e308, fixed).
'$default_flag'(float_max_integer, 9007199254740992.0, fixed).
'$default_flag'(float_min, 2.2250738585072014e-308, fixed).
'$default_flag'(float_overflow, error, setting).
'$default_flag'(float_rounding, to_nearest, setting).
'$default_flag'(float_undefined, error, setting).
'$default_flag'(float_underflow, ignore, setting).
'$default_flag'(float_zero_div, error, setting).
'$default_flag'(gc, true, harmless).
'$default_flag'(generate_debug_info, true, harmless).
'$default_flag'(gmp_version, 6, fixed).
'$default_flag'(integer_rounding_function, toward_zero, fixed).
'$default_flag'(iso, false, setting).
'$default_flag'(last_call_optimisation, true, harmless).
'$default_flag'(max_arity, unbounded, fixed).
'$default_flag'(max_char_code, 0x10ffff, fixed).
'$default_flag'(max_procedure_arity, 1024, fixed).
'$default_flag'(max_tagged_integer, 72057594037927935, fixed).
'$default_flag'(min_tagged_integer, -72057594037927936, fixed).
'$default_flag'(occurs_check, false, setting).
'$default_flag'(optimise, false, harmless).
'$default_flag'(optimise_debug, default, harmless).
'$default_flag'(optimise_unify, true, harmless).
'$default_flag'(prefer_rationals, false, setting).
'$default_flag'(rational_syntax, compatibility, setting).
'$default_flag'(stack_limit, 1073741824, harmless).
'$default_flag'(table_space, 1073741824, harmless).
'$default_flag'(threads, true, setting).
'$default_flag'(traditional, false, fixed).
'$default_flag'(unix, true, fixed).
'$default_flag'(unknown, error, setting).
'$default_flag'(var_prefix, false, setting).
'$default_flag'(verbose_load, silent, harmless).
'$default_flag'(version, 90004, fixed).
'$default_flag'(version_data, swi(9, 0, 4, []), fixed).

'$is_host_flag'(Flag) :-
    memberchk(Flag,
              [ answer_write_options, arch, argv, cpu_count, debugger_write_options, encoding,
                executable, home, os_argv, pid, print_write_options, timezone, tmp_dir,
                tty_control, verbose
              ]).
