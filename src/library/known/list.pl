% Lists what the running SWI-Prolog has. To renew a list in this folder:
%     swipl -g 'list(system)' -t halt list.pl > system.txt

list(Kind) :-
    setof(Line, line(Kind, Line), Lines),
    forall(member(Line, Lines), writeln(Line)).

line(libraries, Name) :-
    absolute_file_name(library(.), Root, [file_type(directory), solutions(all)]),
    directory_member(Root, Path, [recursive(true), extensions([pl])]),
    directory_file_path(Root, File, Path),
    file_name_extension(Name, pl, File).
line(Kind, Line) :-
    has(Kind, Head),
    functor(Head, Name, Arity),
    format(atom(Line), '~w/~d', [Name, Arity]).

has(iso, Head) :-
    has(system, Head),
    predicate_property(system:Head, iso).
has(system, Head) :-
    current_predicate(_, system:Head).
has(system, Head) :-
    current_predicate(_, user:Head),
    predicate_property(user:Head, multifile).
has(autoloaded, Head) :-
    '$in_library'(Name, Arity, _),
    functor(Head, Name, Arity).
