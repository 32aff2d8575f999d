//! What the page is told of a search, whether a server or its own engine ran it.

use std::time::Duration;

use drop7_core::search::{Advice, Budget, Objective, Settings, Solver};
use drop7_core::{Board, Kernel, Position};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{PlannedDrop, Preview, explain};

/// Every search for a client stops after this long, with what it has.
pub const MAX_TIME: Duration = Duration::from_secs(30);
/// How long the page goes on thinking about a position that it has answered.
const LONGER_THINK: Duration = Duration::from_secs(20);

/// The largest budget of the search for each reply to a next disc.
const REPLY_DOUBLINGS: u32 = 6;

/// A server's search flags, which the page keeps for when it has to advise by itself. A network
/// comes as one of its downloads.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct ServerFlags {
    objective: Objective,
    depth: Option<u32>,
    time: Option<Duration>,
    budget_doublings: Option<u32>,
}

impl From<&Settings> for ServerFlags {
    fn from(settings: &Settings) -> Self {
        Self {
            objective: settings.objective,
            depth: settings.depth,
            time: settings.time,
            budget_doublings: settings.budget.map(Budget::doublings),
        }
    }
}

impl From<ServerFlags> for Settings {
    fn from(flags: ServerFlags) -> Self {
        let mut settings = Self::new(flags.objective);
        settings.depth = flags.depth;
        settings.time = flags.time;
        settings.budget = flags.budget_doublings.and_then(Budget::from_doublings);
        settings
    }
}

/// The search with which the page goes on thinking. There is none if `settings` have a limit.
pub fn longer_think(settings: &Settings) -> Option<Settings> {
    let mut longer = settings.clone();
    longer.time = Some(LONGER_THINK);
    Some(longer).filter(|_| !settings.is_limited())
}

/// The advice so far, or with `done` the last. Only that comes with its reason and its replies.
pub fn advice_reply(
    position: &Position,
    settings: &Settings,
    advice: &Advice,
    done: bool,
) -> Value {
    let why = done.then(|| explain(position, settings, advice));
    let next = done.then(|| best_replies(position, settings, advice));
    json!({ "advice": advice, "why": why, "next": next, "done": done, "can_think_longer": !settings.is_limited() })
}

/// A likely board after the best drop, and the best column there for each disc, by a search no
/// larger than that of the advice.
fn best_replies(position: &Position, settings: &Settings, advice: &Advice) -> Option<Value> {
    let rules = position.rules();
    let preview = Preview::new(position, advice.best_column)?;
    let likeliest = preview.endings.first()?;
    let board = Board::try_from(likeliest.example).ok()?;
    let may_lose = advice.columns[advice.best_column.index()].game_over > Some(0.0)
        && position.clock().drops_left() == 1;
    if advice.objective != Objective::Game || may_lose {
        return None;
    }
    let mut quick = Settings::default();
    quick.network.clone_from(&settings.network);
    quick.depth = settings.depth;
    let doublings = settings.budget.map_or(REPLY_DOUBLINGS, Budget::doublings);
    quick.budget = Budget::from_doublings(doublings.min(REPLY_DOUBLINGS));
    quick.skips_risk = true;
    let mut solver = Solver::with_stopwatch(quick, Kernel::best(), 1 << 20, || Duration::ZERO);
    let reply = |&disc| {
        let next = Position::new(board, disc, position.clock().tick(rules.mode()), rules).ok()?;
        Some(json!({ "disc": disc, "column": solver.advise(&next).ok()?.best_column }))
    };
    let replies: Vec<_> = rules.discs().iter().map(reply).collect::<Option<_>>()?;
    let is_certain = preview.endings.len() == 1 && !likeliest.grid.contains('?');
    Some(json!({ "grid": board, "is_certain": is_certain, "replies": replies }))
}

/// The next drop of a plan, or with none, that a plan is being made.
pub fn plan_reply(drop: Option<PlannedDrop>) -> Value {
    let mut reply = drop.map_or_else(|| json!({}), |drop| json!(drop));
    reply["done"] = drop.is_some().into();
    reply
}
