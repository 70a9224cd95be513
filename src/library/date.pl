% The parts of dates, and their places in the week and the year.

:- module(date, [date_time_value/3, day_of_the_week/2, day_of_the_year/2]).

date_time_value(year, date(Year, _, _, _, _, _, _, _, _), Year).
date_time_value(month, date(_, Month, _, _, _, _, _, _, _), Month).
date_time_value(day, date(_, _, Day, _, _, _, _, _, _), Day).
date_time_value(hour, date(_, _, _, Hour, _, _, _, _, _), Hour).
date_time_value(minute, date(_, _, _, _, Minute, _, _, _, _), Minute).
date_time_value(second, date(_, _, _, _, _, Second, _, _, _), Second).
date_time_value(utc_offset, date(_, _, _, _, _, _, Offset, _, _), Offset).
date_time_value(time_zone, date(_, _, _, _, _, _, _, Zone, _), Zone) :- Zone \== (-).
date_time_value(daylight_saving, date(_, _, _, _, _, _, _, _, Saving), Saving) :- Saving \== (-).
date_time_value(date, date(Year, Month, Day, _, _, _, _, _, _), date(Year, Month, Day)).
date_time_value(time, date(_, _, _, Hour, Minute, Second, _, _, _), time(Hour, Minute, Second)).

day_of_the_week(date(Year, Month, Day), Weekday) :-
    '$day_number'(Year, Month, Day, Days),
    '$weekday'(Days, Weekday).

day_of_the_year(date(Year, Month, Day), Ordinal) :-
    '$day_number'(Year, Month, Day, Days),
    '$calendar_date'(Days, ActualYear, ActualMonth, _),
    '$day_number'(ActualYear, 1, 0, Before),
    (   ActualMonth > 2, ActualYear mod 100 =:= 0, ActualYear mod 400 =\= 0
    ->  Ordinal is Days - Before + 1    % SWI-Prolog counts a leap day in every fourth year here.
    ;   Ordinal is Days - Before
    ).
