% An interpreter for a stack machine.

:- module(stack_machine, [execute/2]).

%!  execute(+Program:list, -Stack) is det.
%   @error stuck(Instruction) if it is unknown or lacks its operands.

execute(Program, Stack) :- foldl(checked_step, Program, [], Stack).

checked_step(Instruction, Stack, Next) :-
    (   step(Instruction, Stack, Next)
    ->  true
    ;   throw(stuck(Instruction))
    ).

step(push(N), Stack, [N|Stack]) :- integer(N).
step(dup, [N|Stack], [N, N|Stack]).
step(subtract, [B, A|Stack], [Difference|Stack]) :- Difference is A - B.
step(drop_zero, [N|Stack], Next) :- ( N =:= 0 -> Next = Stack ; Next = [N|Stack] ).
