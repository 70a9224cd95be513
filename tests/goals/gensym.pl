:- use_module(library(gensym)).

goal((reset_gensym, gensym(Base, _), gensym(Base, _), reset_gensym(Base), gensym(Base, _))) :-
    member(Base, [a, 1, "s", f(x), _]).
