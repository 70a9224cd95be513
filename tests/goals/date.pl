:- use_module(library(date)).

% No goal here depends on the local time zone.

day(Year, Month, Day) :-
    member(Year-Month-Day,
           [ 1970-1-1, 1969-12-31, 2000-2-29, 1900-2-29, 2020-12-31, 2021-1-3, 2024-12-30, 33-7-4,
             2000-14-35, 2000-0-0, 2000-(-13)-1, a-1-1, 2000-_-1, 2000-1-1.0, 20000000000-1-1
           ]).

goal(Goal) :-
    day(Y, M, D),
    member(Goal,
           [ date_time_stamp(date(Y, M, D, 1, 62, 3.5, 3600, -, -), _),
             day_of_the_week(date(Y, M, D), _), day_of_the_year(date(Y, M, D), _),
             format_time(atom(_), '%F %a %j %U %V %W %G %g %u %w %C %y', date(Y, M, D))
           ]).
goal(date_time_stamp(Date, _)) :-
    member(Date, [ foo, date(2000, 1, 1, 0, 0, a, 0, -, -), date(2000, 1, 1, 0, 0, 0, -, -, -),
                   date(2000, 1, 1, 0, 0, 0, 0, _, _), date(2000, 1, 1, 0, 0, 0, 0, 1, 2)
                 ]).
goal(stamp_date_time(Stamp, _, Zone)) :-
    member(Stamp, [0, 86400.5, -0.25, 951782400, 4107542399, -30000000000, a, _]),
    member(Zone, ['UTC', 0, -3600, foo, 1.5, _]).
goal(format_time(atom(_), Template, date(2021, 1, 3, Hour, 5, 6.789, Offset, -, -))) :-
    member(Hour-Offset, [0-0, 4-(-3600), 12-19800, 23-0]),
    member(Template, [ '%A %b %B %h', '%c|%+', '%d %D %e %m', '%f %3f', '%H %I %k %l %M %S %p %P',
                       '%r %R %T %x %X', '%s %z %:z', '%n%t%%', '%q', '%'
                     ]).
goal(findall(Key-Value, date_time_value(Key, Date, Value), _)) :-
    member(Date, [date(1, 2, 3, 4, 5, 6, 7, z, true), date(1, 2, 3, 4, 5, 6, 7, -, -), date(1, 2, 3)]).
goal(date_time_stamp(date(2000, 1, 1, 0, 0, 0, 0, 'UTC', Saving), _)) :-
    member(Saving, [true, on, 0, 9, a, f(x)]).
goal(parse_time(Text, _, _)) :-
    member(Day, ['2020-02-03', '20200203', '2020-034', '-0044-03-15', '2021-02-31', '2020-13-01']),
    member(Time,
           [ '', 'T10Z', 'T10:20Z', ' 10:20:30Z', 'T1020Z', 'T102030.25Z', 'T10:20:30,5Z', 'T23:59:60Z',
             'T24:00:00Z', 'T10:60Z', 'T10:20:30+01:30', 'T10:20-0130', 'T10:20:30+01', 'T10:2030Z', 'T',
             'Z', 'T10:20.5Z', 'T10:20:30.Z', 'T10:20:30.123456789Z', 'T10+24', 'T10 +01'
           ]),
    atom_concat(Day, Time, Text).
goal(parse_time(Text, _)) :-
    member(Text,
           [ 'Fri, 08 Dec 2006 15:29:44 GMT', 'Mon, 08 Dec 2006 15:29:44 GMT', 'Fri, 8 Dec 2006 15:29:44 GMT',
             'Xyz, 08 Dec 2006 15:29:44 GMT', 'Fri, 08 Dec 2006 15:29:44 +0100', 'Fri,  08 Dec 2006 15:29:44 GMT',
             'Fri, 08  Dec  2006  15:29:44.5UTC', 'Fri,08 Dec 2006 15:29:44 Z', '2020-02-03T10:20GMT',
             '2020-000', '2020-366', '2020-367', '2020-00-01', '2020-01-00', '2020-01-32', '2020034', '2020', '',
             "2020-02-03", 2020, _, f(x)
           ]).
