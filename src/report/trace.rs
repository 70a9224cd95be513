//! A derivation as a table of rules and goal stacks, then its path condition and alternatives.

use std::io::{self, Write};
use std::ops::Range;

use clpconc_solver::{Var, Verdict};
use clpconc_term::{Atom, Term};
use rustc_hash::FxHashMap;

use super::notation::{Names, Notation, is_list, remark_on};
use super::terms::ARGUMENT;
use super::words::{counted, limit_message};
use crate::explore::{Derivation, Ending, GivenGoal};
use crate::load::Loaded;
use crate::machine::{Action, Journal, Limit, Local, Symbol, Transition};
use crate::program::{Clause, Place, Rule};
use crate::syntax::{Operators, WriteOptions, write_term};

/// Longer stacks are shortened.
const STACK_COLUMN: usize = 56;
const INDENT: &str = "                   ";

pub fn write_trace(
    loaded: &Loaded,
    goal: &GivenGoal,
    derivation: &Derivation,
    out: &mut dyn Write,
) -> io::Result<()> {
    let module = loaded.program.module(goal.subject.module);
    let operators = module.map(|module| module.syntax.operators.clone()).unwrap_or_default();
    let page = Page::new(loaded, goal, derivation, &operators);
    page.write_clauses(out)?;
    page.write_transitions(out)?;
    page.write_path(out)?;
    page.write_alternatives(out)
}

struct Page<'a> {
    loaded: &'a Loaded,
    goal: &'a GivenGoal,
    derivation: &'a Derivation,
    operators: &'a Operators,
    notation: Notation<'a>,
    /// The text of each symbol of the journal.
    symbols: Vec<String>,
    /// The user's clauses in the order of their source, which gives them their labels.
    clauses: Vec<&'a Clause>,
    /// The clause that the compiler made of each goal argument.
    closures: FxHashMap<Atom, &'a Clause>,
}

impl<'a> Page<'a> {
    fn new(
        loaded: &'a Loaded,
        goal: &'a GivenGoal,
        derivation: &'a Derivation,
        operators: &'a Operators,
    ) -> Page<'a> {
        let (mut clauses, mut closures) = (Vec::new(), FxHashMap::default());
        for predicate in loaded.program.predicates() {
            for clause in predicate.clauses.iter().filter(|clause| clause.place.is_users()) {
                match predicate.key.name {
                    name if name.as_str().starts_with("$closure") => {
                        closures.extend([(name, &**clause)])
                    }
                    _ => clauses.push(&**clause),
                }
            }
        }
        clauses.sort_by_key(|clause| clause.place);
        clauses.dedup_by_key(|clause| clause.place);
        let local_name = |local: &Local| {
            let position =
                clauses.binary_search_by_key(&local.clause, |clause| clause.place).ok()?;
            let name = loaded.variable_names(clauses[position]).get(local.slot as usize)?;
            Some(name.as_str().trim_start_matches('_'))
                .filter(|name| name.starts_with(char::is_uppercase))
        };

        let (journal, mut names) = (&derivation.journal, Names::default());
        let given = names_in_goal(goal, journal, &mut names);
        let wanted_name = |var: Var| match goal.values.get(var.0 as usize) {
            Some(_) => Some(goal.names[var.0 as usize].as_str()),
            None => journal.aliases.get(&var).and_then(local_name),
        };
        let variables = &derivation.path.condition.variables;
        let notation = Notation::new(variables, operators, &mut names, wanted_name);
        let text = |(number, symbol): (u32, &Symbol)| match symbol {
            _ if let Some(name) = given.get(&number) => name.clone(),
            Symbol::Local(local) => names.claim(local_name(local).unwrap_or("_G")),
            Symbol::Unbound(_) => names.claim("_G"),
            Symbol::Position(var) => notation.variable(*var).to_owned(),
            Symbol::Sum(sum) => notation.factor(sum),
            Symbol::Elided => "…".to_owned(),
        };
        let symbols = (0..).zip(&journal.symbols).map(text).collect();
        Page { loaded, goal, derivation, operators, notation, symbols, clauses, closures }
    }

    /// The label, line and head of each clause that was tried.
    fn write_clauses(&self, out: &mut dyn Write) -> io::Result<()> {
        let is_tried = |clause: &&&Clause| {
            self.transitions().iter().any(|transition| {
                matches!(&transition.action, Action::Choice(attempts) if attempts.iter().any(|attempt| attempt.clause == clause.place))
            })
        };
        for clause in self.clauses.iter().filter(is_tried) {
            let (rule, names) = (Rule::of(&clause.term), self.loaded.variable_names(clause));
            let head = self.write(rule.head, |number| {
                names.get(number as usize).map_or("_", |name| name.as_str())
            });
            let body = if rule.body.is_some() { " :- …" } else { "." };
            if let Some(source) = self.loaded.program.source(clause.place) {
                let (label, line) =
                    (self.label(clause.place), source.line_of(clause.place.offset as usize));
                writeln!(out, "{label:>4}  {}:{line}  {head}{body}", source.name)?;
            }
        }
        writeln!(out)
    }

    fn write_transitions(&self, out: &mut dyn Write) -> io::Result<()> {
        let transitions = self.transitions();
        let concrete: Vec<_> =
            transitions.iter().map(|each| self.stack(&each.goals.concrete)).collect();
        let width =
            concrete.iter().map(|text| text.chars().count()).fold("concrete".len(), usize::max);
        writeln!(out, "      rule       {:width$}  │ symbolic", "concrete")?;
        let decisions = self.derivation.path.condition.conditions.len();
        for (number, (transition, concrete)) in transitions.iter().zip(concrete).enumerate() {
            let (rule, symbolic) =
                (self.rule(&transition.action), self.stack(&transition.goals.symbolic));
            writeln!(out, "{number:>4}  {rule:10} {concrete:width$}  │ {symbolic}")?;
            let end = transitions.get(number + 1).map_or(decisions, |next| next.decided);
            for remark in self.remarks(transition, end) {
                writeln!(out, "{INDENT}{remark}")?;
            }
        }
        let ending = &self.derivation.run.observation.ending;
        if *ending == Ending::Finished
            && transitions.last().is_some_and(|last| last.action != Action::Next)
        {
            writeln!(out, "{:>4}  backtrack  with no choice left", transitions.len())?;
        }
        writeln!(out)
    }

    /// What a transition added to the path condition, up to the decision at `end`.
    fn remarks(&self, transition: &Transition, end: usize) -> Vec<String> {
        let (mut remarks, mut start) = (Vec::new(), transition.decided);
        if let Action::Choice(attempts) = &transition.action {
            for attempt in attempts {
                let (verb, adds) = if attempt.matches {
                    ("matches", "adds")
                } else {
                    ("does not match", "neg_constr")
                };
                let mut remark = format!("{} {verb}", self.label(attempt.clause));
                if start < attempt.decided {
                    remark += &format!(
                        ": {adds} {}",
                        self.conditions(start..attempt.decided).join(" ∧ ")
                    );
                }
                remarks.push(remark);
                start = attempt.decided;
            }
        }
        remarks.extend(
            self.conditions(start..end).iter().map(|condition| format!("adds {condition}")),
        );
        remarks
    }

    fn write_path(&self, out: &mut dyn Write) -> io::Result<()> {
        let Derivation { run, path, .. } = self.derivation;
        let answers = counted(run.observation.answers.len(), "answer");
        let ending = match &run.observation.ending {
            Ending::Finished | Ending::Rejected => "and no more".to_owned(),
            Ending::Enough => "and --answers allows no more".to_owned(),
            Ending::Limit(Limit::Steps) => "then the steps ran out; --steps gives more".to_owned(),
            Ending::Limit(limit) => format!("then it {}", limit_message(*limit)),
            Ending::Unsupported(what) => format!("then not supported: {what}"),
            Ending::Halted => "then it halts".to_owned(),
            ending @ Ending::Threw(ball) => {
                format!("then error: {}", self.write(ending.error().unwrap_or(ball), |_| "_"))
            }
        };
        writeln!(out, "Outcome: {answers}, {ending}")?;
        let unfolded = self.transitions().iter().filter_map(|transition| match transition.action {
            Action::Unfold(clause) => Some(self.label(clause)),
            _ => None,
        });
        writeln!(out, "Trace: {}", or_else(unfolded.collect(), "ε").join(" "))?;
        writeln!(out, "Path condition:")?;
        let conditions = self.conditions(0..path.condition.conditions.len());
        for (number, condition) in (1..).zip(or_else(conditions, "true")) {
            writeln!(out, "{number:>4}  {condition}")?;
        }
        if path.condition.truncated.is_some() {
            writeln!(out, "      and more; --steps shows them")?;
        }
        let (variables, inputs) = (&path.condition.variables, &self.goal.subject.inputs);
        let is_list = |var| is_list(var, variables, inputs);
        let cells = self.notation.list_cells(&path.condition.conditions, is_list);
        let mut equations = cells.iter().chain(self.notation.definitions());
        equations.try_for_each(|text| writeln!(out, "      where {text}"))
    }

    fn write_alternatives(&self, out: &mut dyn Write) -> io::Result<()> {
        let Derivation { path, alternatives, .. } = self.derivation;
        if alternatives.is_empty() {
            return writeln!(out, "No alternative goals.");
        }
        writeln!(out, "Alternative goals, each of which keeps the conditions before its own:")?;
        let row = |(index, verdict): &(usize, Verdict)| {
            let goal = match verdict {
                Verdict::Model(values) => self
                    .write(&self.goal.subject.goal_for(values), |number| {
                        self.goal.names[values.len() + number as usize].as_str()
                    }),
                Verdict::Unsatisfiable { .. } => "none".to_owned(),
                Verdict::Unknown(_) => "unknown".to_owned(),
            };
            (index + 1, goal, self.notation.formula(&!path.condition.conditions[*index].clone()))
        };
        let rows: Vec<_> = alternatives.iter().map(row).collect();
        let width =
            rows.iter().map(|row| row.1.chars().count()).max().unwrap_or(0).min(STACK_COLUMN);
        rows.iter().try_for_each(|(number, goal, condition)| {
            writeln!(out, "{number:>4}  {goal:width$}    for {condition}")
        })
    }

    fn transitions(&self) -> &[Transition] {
        &self.derivation.journal.transitions
    }

    fn conditions(&self, range: Range<usize>) -> Vec<String> {
        let path = &self.derivation.path.condition;
        let text = |index: usize| {
            self.notation.formula(&path.conditions[index]) + remark_on(path.decisions[index].kind)
        };
        range.map(text).collect()
    }

    fn rule(&self, action: &Action) -> String {
        match action {
            Action::Unfold(clause) => return format!("unfold {}", self.label(*clause)),
            Action::Start => "start",
            Action::Choice(_) => "choice",
            Action::Backtrack => "backtrack",
            Action::Next => "next",
            Action::Solve => "solve",
            Action::Cut => "cut",
        }
        .to_owned()
    }

    fn label(&self, clause: Place) -> String {
        format!("ℓ{}", self.clauses.partition_point(|other| other.place <= clause))
    }

    fn stack(&self, goals: &[Term]) -> String {
        let text = |goal| {
            self.write(&self.without_closures(goal), |number| &self.symbols[number as usize])
        };
        let mut text = or_else(goals.iter().map(text).collect(), "ε").join(", ");
        if text.chars().count() > STACK_COLUMN {
            text = text.chars().take(STACK_COLUMN - 1).chain(['…']).collect();
        }
        text
    }

    /// The goal with its goal arguments as the user wrote them.
    fn without_closures(&self, goal: &Term) -> Term {
        let closure = goal.name().and_then(|name| self.closures.get(&name));
        match closure.and_then(|clause| Rule::of(&clause.term).body) {
            Some((body, _)) => body.substitute(&mut |number| {
                goal.args().get(number as usize).cloned().unwrap_or(Term::NIL)
            }),
            None => goal.map_args(|arg| self.without_closures(arg)),
        }
    }

    fn write<'n>(&self, term: &Term, name: impl Fn(u32) -> &'n str) -> String {
        let options = WriteOptions { priority: ARGUMENT, spacing: true, ..WriteOptions::READABLE };
        let mut text = String::new();
        write_term(&mut text, term, self.operators, &options, &mut |out, number| {
            out.push_str(name(number))
        });
        text
    }
}

/// The user's names for the symbols of the variables in the goal.
fn names_in_goal(goal: &GivenGoal, journal: &Journal, names: &mut Names) -> FxHashMap<u32, String> {
    let start = journal.transitions.iter().take(1).flat_map(|start| &start.goals.symbolic);
    let is_unbound = |number: &u32| matches!(journal.symbols[*number as usize], Symbol::Unbound(_));
    let written =
        goal.subject.goal.variables().filter(|&number| number as usize >= goal.values.len());
    let mut given = FxHashMap::default();
    for (symbol, number) in start.flat_map(Term::variables).filter(is_unbound).zip(written) {
        given.entry(symbol).or_insert_with(|| names.claim(goal.names[number as usize].as_str()));
    }
    given
}

fn or_else(parts: Vec<String>, none: &str) -> Vec<String> {
    if parts.is_empty() { vec![none.to_owned()] } else { parts }
}
