//! Tasks.

use std::sync::Arc;

use drop7_core::search::{Goal, Node, NodeParts};
use drop7_core::work::{Job, Task};
use drop7_core::{BadDisc, Clock, Column, Deal, Disc, Game, Number, SIZE, Script};

use super::job::decode_budget;
use super::{BadMessage, bad};
use crate::v1::{self, task::Kind};

/// The message for `task`.
pub fn encode_task(id: u64, task: &Task) -> v1::Task {
    let kind = match task {
        Task::Node(node) => Kind::Node(encode_node(node)),
        Task::Game(Deal::Seeded(seed)) => Kind::GameSeed(*seed),
        Task::Game(Deal::Scripted(script)) => {
            let bytes = |numbers: &[Number], most| {
                numbers.iter().take(most).map(|&number| number.into()).collect()
            };
            let most = Game::MAX_MOVES as usize;
            Kind::Script(v1::Script {
                discs: bytes(&script.discs, most),
                hidden_rows: bytes(script.latent_rows.as_flattened(), most * SIZE),
                maximum_moves: script.maximum_moves,
            })
        }
        Task::Episode(seed) => Kind::EpisodeSeed(*seed),
    };
    v1::Task { id, kind: Some(kind) }
}

fn encode_node(node: &Node) -> v1::Node {
    let NodeParts { planes, clock, depth, budget, opening } = node.to_parts();
    v1::Node {
        planes: planes.into(),
        level: clock.level(),
        drops_left: clock.drops_left(),
        depth,
        budget: budget.doublings(),
        opening: opening
            .map(|(disc, column)| v1::Opening { disc: disc.digit(), column: column.into() }),
    }
}

/// Checks a task, and that it belongs to `job`.
pub fn decode_task(task: &v1::Task, job: &Job) -> Result<Task, BadMessage> {
    match (&task.kind, job) {
        (Some(Kind::Node(node)), Job::Search(goal)) => decode_node(node, goal).map(Task::Node),
        (Some(Kind::GameSeed(seed)), Job::Arena(_)) => Ok(Task::Game(Deal::Seeded(*seed))),
        (Some(Kind::Script(script)), Job::Arena(_)) => {
            Ok(Task::Game(Deal::Scripted(Arc::new(decode_script(script)?))))
        }
        (Some(Kind::EpisodeSeed(seed)), Job::SelfPlay(..)) => Ok(Task::Episode(*seed)),
        _ => Err(bad("the task is not of the job's kind")),
    }
}

fn decode_node(node: &v1::Node, goal: &Goal) -> Result<Node, BadMessage> {
    let opening = node.opening.map(|opening| {
        let disc = Disc::from_digit(opening.disc).ok_or_else(|| bad(BadDisc))?;
        Ok::<_, BadMessage>((disc, Column::try_from(opening.column).map_err(bad)?))
    });
    let parts = NodeParts {
        planes: node.planes[..].try_into().map_err(|_| bad("a node has nine planes"))?,
        clock: Clock::new(goal.rules().mode(), node.level, Some(node.drops_left)).map_err(bad)?,
        depth: node.depth,
        budget: decode_budget(node.budget)?,
        opening: opening.transpose()?,
    };
    Node::from_parts(parts, goal).map_err(bad)
}

fn decode_script(script: &v1::Script) -> Result<Script, BadMessage> {
    let numbers = |bytes: &[u8], most: usize| {
        if bytes.len() > most {
            return Err(bad("the script is longer than any game"));
        }
        bytes.iter().map(|&byte| Number::try_from(byte).map_err(bad)).collect::<Result<Vec<_>, _>>()
    };
    let most = Game::MAX_MOVES as usize;
    let hidden = numbers(&script.hidden_rows, most * SIZE)?;
    let (rows, []) = hidden.as_chunks::<SIZE>() else { return Err(bad("a row has seven numbers")) };
    Ok(Script {
        discs: numbers(&script.discs, most)?,
        latent_rows: rows.into(),
        maximum_moves: script.maximum_moves,
    })
}
