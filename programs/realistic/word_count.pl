% Counts how often each word occurs, the most frequent first.

:- module(word_count, [frequencies/2]).

%!  frequencies(+Words:list(atom), -Counts) is det.

frequencies(Words, Counts) :-
    empty_assoc(Empty),
    foldl(count, Words, Empty, Assoc),
    assoc_to_list(Assoc, Pairs),
    sort(2, @>=, Pairs, Counts).

count(Word, Assoc, Counted) :-
    ( get_assoc(Word, Assoc, Old) -> New is Old + 1 ; New = 1 ),
    put_assoc(Word, Assoc, New, Counted).
