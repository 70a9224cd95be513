//! Groups a flat run of operands and operators into one term, with two stacks and no recursion.
//!
//! A name is taken as an operator wherever it can be one. A prefix operator that turns out to have
//! no operand becomes an atom, and an infix one becomes postfix if it has that definition too.

use clpconc_term::{Atom, Term, atom};

use super::fault::Problem;
use super::operators::{Fixity, Op, Operators};

/// A term, and the byte at which it starts.
pub type Located = (Term, u32);

/// A problem, and the byte at which it shows.
pub type Failure = (Problem, u32);

/// An operator that waits for its last operand.
#[derive(Clone, Copy)]
struct Pending {
    name: Atom,
    op: Op,
    /// The postfix definition to fall back on.
    postfix: Option<Op>,
    offset: u32,
}

/// The stacks, which nested expressions share.
#[derive(Default)]
pub struct Stacks {
    /// Each operand with its priority.
    operands: Vec<(Located, u16)>,
    operators: Vec<Pending>,
}

/// One expression in the making.
pub struct Expression {
    /// How many pending operators belong to the expressions around this one.
    base: usize,
    /// Whether the text so far ends in an operand.
    pub complete: bool,
}

impl Stacks {
    pub fn clear(&mut self) {
        self.operands.clear();
        self.operators.clear();
    }

    pub fn begin(&self) -> Expression {
        Expression { base: self.operators.len(), complete: false }
    }

    pub fn push_operand(&mut self, expression: &mut Expression, operand: Located) {
        self.operands.push((operand, 0));
        expression.complete = true;
    }

    /// Takes a name as an operator if it can be one here, and tells whether it did.
    pub fn push_operator(
        &mut self,
        expression: &mut Expression,
        operators: &Operators,
        name: Atom,
        offset: u32,
    ) -> Result<bool, Failure> {
        let [prefix, infix, postfix] = operators.definitions(name);
        if let Some(op) = prefix.filter(|_| !expression.complete) {
            self.operators.push(Pending { name, op, postfix: None, offset });
            return Ok(true);
        }
        for op in [infix, postfix].into_iter().flatten() {
            if name != atom!("|") {
                self.do_without_operand(expression, op.left())?;
            }
            if expression.complete {
                self.reduce(expression, op.left())?;
                let pending = Pending { name, op, postfix, offset };
                if op.kind.fixity() == Fixity::Postfix {
                    self.apply(pending)?;
                } else {
                    self.operators.push(pending);
                    expression.complete = false;
                }
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The finished expression, or none if it is empty.
    pub fn finish(&mut self, mut expression: Expression) -> Result<Option<Located>, Failure> {
        self.do_without_operand(&mut expression, u16::MAX)?;
        if !expression.complete {
            return match self.operators[expression.base..].last() {
                Some(last) => Err((Problem::MissingOperand(last.name), last.offset)),
                None => Ok(None),
            };
        }
        self.reduce(&expression, u16::MAX)?;
        Ok(self.operands.pop().map(|(operand, _)| operand))
    }

    /// Completes the expression by reading its last operator, if that is below `limit`, as one
    /// that needs no right operand.
    fn do_without_operand(
        &mut self,
        expression: &mut Expression,
        limit: u16,
    ) -> Result<(), Failure> {
        let Some(&last) = self.operators[expression.base..].last() else { return Ok(()) };
        if expression.complete || last.op.priority >= limit {
            return Ok(());
        }
        if last.op.kind.fixity() == Fixity::Prefix {
            self.operators.pop();
            self.push_operand(expression, (Term::Atom(last.name), last.offset));
        } else if let Some(op) = last.postfix {
            self.operators.pop();
            self.apply(Pending { op, ..last })?;
            expression.complete = true;
        }
        Ok(())
    }

    /// Applies the pending operators whose priority is at most `limit`.
    fn reduce(&mut self, expression: &Expression, limit: u16) -> Result<(), Failure> {
        while self.operators.len() > expression.base
            && let Some(pending) = self.operators.pop_if(|last| last.op.priority <= limit)
        {
            self.apply(pending)?;
        }
        Ok(())
    }

    /// Replaces the operator's operands by the term that it makes of them.
    fn apply(&mut self, Pending { name, op, offset, .. }: Pending) -> Result<(), Failure> {
        let mut operand = |limit| match self.operands.pop() {
            Some((operand, priority)) if priority <= limit => Ok(operand),
            _ => Err((Problem::PriorityClash(name), offset)),
        };
        let applied = match op.kind.fixity() {
            Fixity::Prefix => {
                let (term, start) = operand(op.right())?;
                (Term::located(name, [term], [start]), offset)
            }
            Fixity::Postfix => {
                let (term, start) = operand(op.left())?;
                (Term::located(name, [term], [start]), start)
            }
            Fixity::Infix => {
                let (right, right_start) = operand(op.right())?;
                let (left, start) = operand(op.left())?;
                let name = if name == atom!(".") { atom!("$dot") } else { name };
                (Term::located(name, [left, right], [start, right_start]), start)
            }
        };
        self.operands.push((applied, op.priority));
        Ok(())
    }
}
