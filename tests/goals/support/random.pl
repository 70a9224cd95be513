% Seeded random choices, as nonterminals over the state of a linear congruential generator.

% Count results of a generator, on backtracking. Each has a seed of its own.
generated(Count, Generator, Result) :-
    between(1, Count, Number),
    Seed is (Number * Number * 7919 + Number * 104729) mod 2147483648,
    once(call(Generator, Result, Seed, _)).

number_in(Low, High, Number, Seed0, Seed) :-
    Seed is (Seed0 * 1103515245 + 12345) mod 2147483648,
    Number is Low + (Seed >> 12) mod (High - Low + 1).

one_of(Choices, Choice) -->
    { length(Choices, Length) },
    number_in(1, Length, Index),
    { nth1(Index, Choices, Choice) }.

% A result of one of some generators.
any_of(Generators, Result) -->
    one_of(Generators, Generator),
    call(Generator, Result).

list_of(Low, High, Generator, Results) -->
    number_in(Low, High, Length),
    { length(Results, Length) },
    foldl(Generator, Results).
