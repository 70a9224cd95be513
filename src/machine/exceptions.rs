//! The machine's half of `catch/3`, whose second clause is the handler: a throw cuts back to
//! the choice point of that clause and fails into it.

use super::{Attributes, Machine, Step, Stop};
use crate::program::Cell;

impl Machine<'_> {
    /// Makes the newest choice point the handler, and gives the one before.
    pub fn enter_catch(&mut self) -> usize {
        std::mem::replace(&mut self.handler, self.choices.len())
    }

    /// The handler's choice point stays only if the goal can be retried.
    pub fn exit_catch(&mut self, outer_handler: usize) {
        if self.handler > 0 && self.handler == self.choices.len() {
            self.cut_to(self.handler - 1);
        }
        self.handler = outer_handler;
    }

    /// The ball, if it was a throw that led to this handler and not a failure.
    pub fn take_ball(&mut self) -> Step<Option<Cell>> {
        self.ball.take().map(|ball| self.restore(&ball)).transpose()
    }

    /// Prepares to fail into the handler, or lets the exception escape if there is none.
    pub(super) fn unwind(&mut self, ball: Cell) -> Step<()> {
        self.shadows.abandon();
        if self.stack.is_some() {
            self.note_throw(ball)?;
        }
        if self.handler == 0 {
            return Err(Stop::Throw(ball));
        }
        self.ball = Some(self.save(ball, Attributes::Keep)?);
        self.cut_to(self.handler);
        Ok(())
    }
}
