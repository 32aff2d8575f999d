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
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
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

fn parse<T: DeserializeOwned>(request: &str) -> Result<T, Failure> {
    Ok(serde_json::from_str(request)?)
}

impl Engine {
    /// An engine that has been asked nothing yet.
    pub fn new(emit: Emit) -> Self {
        Self {
            emit,
            advising: Advising::new(),
            guide: Guide::default(),
            tasks: Tasks::new(emit),
        }
    }

    /// Answers a JSON `request`. `file` is a picture or a network, for the routes that take one.
    pub fn call(&mut self, route: &str, request: &str, file: &[u8]) -> Result<Value, Failure> {
        match route {
            "about" => Ok(self.about()),
            "signature" => Ok(format!("{:016x}", drop7_jobs::signature(Kernel::best())).into()),
            "step" => Ok(parse::<drop7_session::StepRequest>(request)?.answer()?),
            "follow" => Ok(parse::<drop7_session::FollowRequest>(request)?.answer()?),
            "moves" => Ok(json!(parse::<drop7_session::Session>(request)?.moves()?)),
            "rating" => Ok(json!(
                parse::<drop7_session::RatingRequest>(request)?.answer()
            )),
            "read" => game::read(parse(request)?),
            "review" => game::review(parse(request)?),
            "plan" => game::next_column(&mut self.guide, parse(request)?, self.emit),
            "solve" => self.advising.begin(parse(request)?),
            "advance" => self.advising.advance(parse(request)?),
            "job" => self.tasks.set_job(&parse::<String>(request)?, file),
            "task" => self.tasks.run(&parse::<String>(request)?),
            _ => Err(format!("there is no route {route}").into()),
        }
    }

    fn about(&self) -> Value {
        let time = Duration::from_millis(30);
        json!({
            "signature": format!("{:016x}", drop7_jobs::SIGNATURE),
            "moves_per_second": drop7_jobs::benchmark::moves_per_second(Kernel::best(), time, stopwatch),
        })
    }
}
