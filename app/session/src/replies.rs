//! What the page is told of a search, whether a server or its own engine ran it.

use std::time::Duration;

use drop7_core::search::Advice;
use drop7_core::{Column, Position};
use serde_json::{Value, json};

use crate::{Input, InputError, Session, explain};

/// How long the page goes on thinking about a position that it has answered.
pub const LONGER_THINK: Duration = Duration::from_secs(20);

/// The advice so far, or with `done` the last.
pub fn advice_reply(position: &Position, advice: &Advice, done: bool) -> Value {
    json!({ "advice": advice, "why": explain(position, advice), "done": done })
}

impl Session {
    /// The position, if a column is asked for.
    pub fn position(&self) -> Result<Position, InputError> {
        let view = self.view()?;
        view.position().ok_or(InputError::OutOfTurn(view.prompt))
    }

    /// The columns so far, if the game can follow a plan.
    pub fn planned_start(&self) -> Result<Vec<Column>, InputError> {
        let is_planned = self.real_deal && self.view()?.position().is_some();
        is_planned.then(|| self.columns()).ok_or(InputError::NoPlan)
    }

    /// The next of a plan's `columns`, and the board that it leaves.
    pub fn plan_reply(mut self, columns: &[Column], score: u64) -> Result<Value, InputError> {
        let &column = columns
            .get(self.columns().len())
            .ok_or(InputError::NoPlan)?;
        self.enter(Input::Column(column))?;
        Ok(json!({ "column": column, "grid": self.view()?.grid, "score": score, "done": true }))
    }
}
