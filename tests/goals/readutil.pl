:- use_module(library(readutil)).

text(Text) :- member(Text, ["", "a", "a\n", "a\r\nb", "\n\n", "one, two ,three", abc, `x\ny`]).

% Reads twice with the same goal, less its stream.
twice(Text, Reader, First, Second) :-
    setup_call_cleanup(open_string(Text, Stream),
                       once(( call(Reader, Stream, First), call(Reader, Stream, Second) )),
                       close(Stream)).

some(Length, Stream, String) :- read_string(Stream, Length, String).
all(Stream, Length-String) :- read_string(Stream, Length, String).
field(Stream, End-String) :- read_string(Stream, ",", " ", End, String).
open_line(Stream, Line-Tail) :- read_line_to_codes(Stream, Line, Tail).
ended(Stream, Ended) :- ( at_end_of_stream(Stream) -> Ended = yes ; get_char(Stream, Ended) ).

goal(twice(Text, Reader, _, _)) :-
    text(Text),
    member(Reader, [get_char, peek_char, get_code, peek_code, some(2), all, field, open_line, ended,
                    read_line_to_string, read_line_to_codes, read_stream_to_codes]).
