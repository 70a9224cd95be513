//! Success, failure, exceptions and the primitives of `findall/3`.

use clpconc_term::atom;

use crate::machine::{Attributes, Builtin, Machine, Step, Stop};
use crate::program::Cell;

pub fn rows() -> Vec<Builtin> {
    vec![
        Builtin::symbolic("true", |_, []| Ok(true)),
        Builtin::symbolic("fail", |_, []| Ok(false)),
        Builtin::symbolic("false", |_, []| Ok(false)),
        Builtin::symbolic("halt", |_, []| Err(Stop::Halt)),
        Builtin::symbolic("halt", |_, [_]| Err(Stop::Halt)),
        Builtin::symbolic("throw", |machine, [ball]| {
            Err(if ball.is_variable() { machine.instantiation_error() } else { Stop::Throw(ball) })
        }),
        Builtin::symbolic("strip_module", |machine, [term, module, plain]| {
            let (found, inner) = machine.strip_module(atom!("user"), term)?;
            Ok(machine.unify(module, Cell::atom(found))? && machine.unify(plain, inner)?)
        })
        .with_module(),
        Builtin::symbolic("context_module", |machine, [qualified]| {
            let (module, asked) = machine.strip_module(atom!("user"), qualified)?;
            machine.unify(asked, Cell::atom(module))
        })
        .with_module(),
        Builtin::symbolic("$settle", |machine, []| {
            machine.settle();
            Ok(true)
        }),
        Builtin::symbolic("$snapshot", |machine, [label, term]| {
            machine.take_snapshot(label, term).map(|()| true)
        }),
        Builtin::symbolic("$unsupported", |machine, [what]| {
            Err(Stop::Unsupported(machine.atom(what)?))
        }),
        Builtin::symbolic("$unrepeatable", |machine, []| {
            machine.mark_unrepeatable();
            Ok(true)
        }),
        Builtin::symbolic("$complain", |machine, []| {
            let place = machine.place();
            machine.effects.complaint.get_or_insert(place);
            Ok(true)
        }),
        Builtin::symbolic("$choices", |machine, [count]| {
            machine.unify(count, Cell::count(machine.choice_count()))
        }),
        Builtin::symbolic("$real_choice", |machine, [oldest]| {
            machine.has_real_choice(oldest.index())
        }),
        Builtin::symbolic("$deterministic", |machine, []| match machine.has_real_choice(0)? {
            true => Err(Stop::Throw(Cell::atom(atom!("$choicepoint")))),
            false => Ok(true),
        }),
        Builtin::symbolic("$enter_catch", |machine, [outer]| {
            let handler = machine.enter_catch();
            machine.unify(outer, Cell::count(handler))
        }),
        Builtin::symbolic("$exit_catch", |machine, [outer]| {
            machine.exit_catch(outer.index());
            Ok(true)
        }),
        Builtin::symbolic("$caught", |machine, [ball]| match machine.take_ball()? {
            Some(thrown) => machine.unify(ball, thrown),
            None => Ok(false),
        }),
        Builtin::symbolic("$new_bag", |machine, [bag]| {
            machine.effects.bags.push(Vec::new());
            machine.unify(bag, Cell::count(machine.effects.bags.len() - 1))
        }),
        Builtin::symbolic("$add_to_bag", add_to_bag),
        Builtin::symbolic("$empty_bag", empty_bag),
    ]
}

fn add_to_bag(machine: &mut Machine, [bag, solution]: [Cell; 2]) -> Step<bool> {
    let saved = machine.save(solution, Attributes::Keep)?;
    machine.retain(saved.bytes())?;
    Ok(machine.effects.bags.get_mut(bag.index()).map(|bag| bag.push(saved)).is_some())
}

/// Any bag above this one was abandoned by an exception, and goes too.
fn empty_bag(machine: &mut Machine, [bag, solutions, tail]: [Cell; 3]) -> Step<bool> {
    let first = bag.index().min(machine.effects.bags.len());
    let bags = machine.effects.bags.split_off(first);
    machine.release(bags.iter().flatten().map(|saved| saved.bytes()).sum());
    let items = bags.iter().take(1).flatten().map(|saved| machine.restore(saved));
    let items = items.collect::<Step<Vec<_>>>()?;
    let list = machine.list_onto(&items, tail);
    machine.unify(solutions, list)
}
