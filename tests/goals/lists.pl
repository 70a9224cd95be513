:- use_module(library(lists)).
:- include(support/samples).

goal(Goal) :-
    any_list(L),
    member(Goal,
           [ member(_, L), member(a, L), memberchk(a, L), append(L, [z], _), append(_, _, L),
             append(L, _), append([L, [z]], _), prefix(_, L), prefix(L, [a, b]), nextto(_, _, L),
             last(L, _), last(L, a), select(_, L, _), select(z, _, L), select(_, L, z, _),
             selectchk(a, L, _), selectchk(_, L, [b]), selectchk(a, L, z, _), delete(L, a, _),
             delete(L, f(x), _), nth0(_, L, _), nth1(_, L, a), nth0(_, L, _, _), nth1(_, _, z, L),
             same_length(L, _), same_length(_, L), proper_length(L, _), proper_length(L, a),
             reverse(L, _), reverse(L, [a, b]), permutation(L, _), permutation(_, L),
             permutation(L, [a, b]), flatten(L, _), flatten([L, [[z], L]], _), clumped(L, _),
             max_member(_, L), min_member(_, L), max_member(@>=, _, L), min_member(@>=, _, L),
             sum_list(L, _), max_list(L, _), min_list(L, _), is_set(L), list_to_set(L, _),
             list_to_set(L, [a|_])
           ]).
goal(reverse(_, L)) :- sample_list(L).
goal(Goal) :-
    member(I, [-1, 0, 1, 2, 7, a, 1.0]),
    member(L, [[], [a, b], [a|b], _]),
    member(Goal, [nth0(I, L, _), nth1(I, L, _), nth0(I, L, _, _), nth1(I, L, _, _)]).
goal(Goal) :-
    any_list(Xs),
    member(Ys, [[], [a, 1], [a|b], foo, _]),
    member(Goal,
           [ intersection(Xs, Ys, _), union(Xs, Ys, _), subset(Xs, Ys), subtract(Xs, Ys, _),
             permutation(Xs, Ys)
           ]).
goal(Goal) :-
    member(L, [[1+2], [1, 2.5, 1r2], [2, 2.0], [2.0, 2], [1, a], [1|_]]),
    member(Goal, [sum_list(L, _), sum_list(L, 3), max_list(L, _), min_list(L, _)]).
goal(numlist(Low, High, _)) :-
    member(Low, [-1, 2, a, 1.0, _]),
    member(High, [-1, 2, b, _]).
goal(append([_, _], [a, b])).
goal(clumped([a, a], [a-1, a-1])).
goal(clumped([a, a], [a-2])).
goal(flatten([[a]], [[a]])).
goal(max_member(tie, _, [1, 2])).
goal(min_member(tie, _, [1, 2])).

tie(_, _).
