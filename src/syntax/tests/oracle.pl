% Runs the goals on standard input, each of which prints one answer as a list of codes.

main :-
    prompt(_, ''),
    repeat,
    read(Goal),
    (   Goal == end_of_file
    ->  !
    ;   once(Goal),
        fail
    ).

answer(Text, Printer) :-
    open_string(Text, Stream),
    (   catch(read(Stream, Term), error(syntax_error(_), _), fail)
    ->  with_output_to(codes(Answer), call(Printer, Term))
    ;   string_codes("syntax error", Answer)
    ),
    close(Stream),
    writeln(Answer).

% As write_canonical/1, but every variable gets a letter: in Term-Term none is a singleton.
canonical(Term) :-
    with_output_to(string(Pair), write_canonical(Term-Term)),
    string_length(Pair, Length),
    Half is (Length - 4) // 2,
    sub_string(Pair, 2, Half, _, Text),
    write(Text).

spaced(Term) :-
    write_term(Term, [spacing(next_argument), numbervars(true)]).
