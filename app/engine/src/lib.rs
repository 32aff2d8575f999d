//! The engine as a browser runs it, one to a Web Worker. It answers the page's routes without a
//! server, and runs tasks of any kind. `app/engine/build` compiles it into `app/web`.

mod advising;
#[cfg(target_family = "wasm")]
mod bindings;
mod executor;
mod game;
mod tasks;

use std::sync::LazyLock;
use std::time::Duration;

use advising::Advising;
use drop7_core::Kernel;
use drop7_jobs::planner::Guide;
use drop7_session::{CoachRequest, FollowRequest, Session, StepRequest};
use serde_json::{Value, from_str, json};
use tasks::Tasks;
use web_time::Instant;

/// Every Web Worker has a table of its own, so each is small.
const TABLE_BYTES: usize = 16 << 20;

type Failure = Box<dyn std::error::Error>;

/// Takes what a call has to say before it ends.
pub type Emit = fn(&Value);

fn stopwatch() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

/// One thread's engine.
pub struct Engine {
    emit: Emit,
    advising: Advising,
    guide: Guide,
    tasks: Tasks,
}

impl Engine {
    /// An engine that has been asked nothing yet.
    pub fn new(emit: Emit) -> Self {
        Self {
            emit,
            advising: Advising::new(),
            guide: Guide::default(),
            tasks: Tasks::new(),
        }
    }

    /// Answers a JSON `request`. `file` is a picture or a network, for the routes that take one.
    pub fn call(&mut self, route: &str, request: &str, file: &[u8]) -> Result<Value, Failure> {
        match route {
            "about" => Ok(about()),
            "signature" => Ok(format!("{:016x}", drop7_jobs::signature(Kernel::best())).into()),
            "step" => Ok(from_str::<StepRequest>(request)?.answer()?),
            "follow" => Ok(from_str::<FollowRequest>(request)?.answer()?),
            "moves" => Ok(json!(from_str::<Session>(request)?.moves()?)),
            "read" => game::read(from_str(request)?),
            "brickpop" => game::brick_pop(from_str(request)?),
            "coach" => Ok(from_str::<CoachRequest>(request)?.answer(None)?),
            "review" => game::review(from_str(request)?),
            "plan" => game::next_column(&mut self.guide, from_str(request)?, self.emit),
            "solve" => self.advising.begin(from_str(request)?),
            "advance" => self.advising.advance(from_str(request)?),
            "job" => self.tasks.set_job(&from_str::<String>(request)?, file),
            "task" => self.tasks.run(&from_str::<String>(request)?, self.emit),
            _ => Err(format!("there is no route {route}").into()),
        }
    }
}

fn about() -> Value {
    let time = Duration::from_millis(30);
    json!({
        "signature": format!("{:016x}", drop7_jobs::SIGNATURE),
        "moves_per_second": drop7_jobs::benchmark::moves_per_second(Kernel::best(), time, stopwatch),
    })
}
