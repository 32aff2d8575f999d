//! The engine as a browser runs it, one to a Web Worker. It answers the page's routes without a
//! server, and runs tasks of any kind. `app/engine/build` compiles it into `app/web`.

mod advising;
#[cfg(target_family = "wasm")]
mod bindings;
mod game;
mod tasks;

use std::time::Duration;

use advising::Advising;
use drop7_core::Kernel;
use drop7_core::search::Stopwatch;
use drop7_jobs::planner::Guide;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tasks::Tasks;

/// Every Web Worker has a table of its own, so each is small.
const TABLE_BYTES: usize = 16 << 20;

type Failure = Box<dyn std::error::Error>;

/// What the browser lends to the engine.
#[derive(Clone, Copy)]
pub struct Host {
    /// Its clock.
    pub stopwatch: Stopwatch,
    /// Takes what a call has to say before it ends.
    pub emit: fn(&Value),
}

/// One thread's engine.
pub struct Engine {
    host: Host,
    advising: Advising,
    guide: Guide,
    tasks: Tasks,
}

fn parse<T: DeserializeOwned>(request: &str) -> Result<T, Failure> {
    Ok(serde_json::from_str(request)?)
}

impl Engine {
    /// An engine that has been asked nothing yet.
    pub fn new(host: Host) -> Self {
        Self {
            host,
            advising: Advising::new(host),
            guide: Guide::default(),
            tasks: Tasks::new(host),
        }
    }

    /// Answers a JSON `request`. `file` is a picture or a network, for the routes that take one.
    pub fn call(&mut self, route: &str, request: &str, file: &[u8]) -> Result<Value, Failure> {
        match route {
            "about" => Ok(self.about()),
            "signature" => Ok(format!("{:016x}", drop7_jobs::signature(Kernel::best())).into()),
            "step" => Ok(parse::<drop7_session::StepRequest>(request)?.answer()?),
            "moves" => Ok(json!(parse::<drop7_session::Session>(request)?.moves()?)),
            "rating" => Ok(json!(
                parse::<drop7_session::RatingRequest>(request)?.answer()
            )),
            "read" => game::read(parse(request)?),
            "review" => game::review(parse(request)?, self.host),
            "plan" => game::next_column(&mut self.guide, parse(request)?, self.host),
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
            "moves_per_second": drop7_jobs::benchmark::moves_per_second(Kernel::best(), time, self.host.stopwatch),
        })
    }
}
