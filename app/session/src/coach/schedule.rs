//! When each drill comes back, and which comes next.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::drill::sort_worst_first;
use super::{Difficulty, Drill, puzzles};
use crate::Pattern;

/// The wait after a miss, and after each right answer in a row. One more right answer solves the drill.
const INTERVALS: [Duration; 3] = [
    Duration::from_mins(10),
    Duration::from_hours(24),
    Duration::from_hours(4 * 24),
];

/// How a player stands with one drill.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Card {
    /// Right answers in a row, each at the first try.
    streak: usize,
    /// When it comes back, in milliseconds since 1970. `None` once it is solved.
    due: Option<u64>,
}

impl Card {
    /// A puzzle that is right at first sight was never an error, so it is solved at once.
    pub(super) fn after(before: Option<Self>, is_right: bool, is_puzzle: bool, now: u64) -> Self {
        let streak = match before {
            _ if !is_right => 0,
            None if is_puzzle => INTERVALS.len(),
            None => 1,
            Some(card) => card.streak.saturating_add(1),
        };
        let wait = INTERVALS.get(streak).map(|wait| wait.as_millis() as u64);
        Self {
            streak,
            due: wait.map(|wait| now.saturating_add(wait)),
        }
    }
}

#[derive(Clone, Copy, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
enum Source {
    Mistakes,
    Puzzles,
}

/// Asks for the drill to do now.
#[derive(Deserialize)]
pub struct DrillRequest {
    /// The errors of all the player's games.
    mistakes: Vec<Drill>,
    /// By each drill's key.
    cards: HashMap<String, Card>,
    now: u64,
    /// By default, mistakes if any is due.
    source: Option<Source>,
    pattern: Option<Pattern>,
    /// Of puzzles.
    difficulty: Difficulty,
}

/// The drills of one source, by how they stand.
#[derive(Default)]
struct Deck<'a> {
    due: Vec<(String, &'a Drill)>,
    /// When each of the others comes back.
    waiting: Vec<u64>,
    solved: usize,
}

impl DrillRequest {
    fn deck<'a>(&self, drills: impl IntoIterator<Item = &'a Drill>) -> Deck<'a> {
        let mut deck = Deck::default();
        let mut seen = HashSet::new();
        for drill in drills {
            let key = drill.key();
            if self.pattern.is_some_and(|own| drill.pattern != Some(own))
                || !seen.insert(key.clone())
            {
                continue;
            }
            match self.cards.get(&key).map_or(Some(0), |card| card.due) {
                None => deck.solved += 1,
                Some(due) if due > self.now => deck.waiting.push(due),
                Some(_) => deck.due.push((key, drill)),
            }
        }
        deck
    }

    /// Drills that have come back go first. Then mistakes go worst first, and puzzles in their order.
    pub(super) fn answer(mut self) -> Value {
        sort_worst_first(&mut self.mistakes);
        let mistakes = self.deck(&self.mistakes);
        let source = self.source.unwrap_or(match mistakes.due.is_empty() {
            true => Source::Puzzles,
            false => Source::Mistakes,
        });
        let deck = match source {
            Source::Mistakes => mistakes,
            Source::Puzzles => self.deck(
                puzzles()
                    .iter()
                    .filter(|own| own.difficulty == Some(self.difficulty)),
            ),
        };
        let next = deck
            .due
            .iter()
            .min_by_key(|(key, _)| !self.cards.contains_key(key));
        json!({
            "source": source,
            "next": next.map(|(key, drill)| json!({ "key": key, "drill": drill })),
            "due": deck.due.len(),
            "waiting": deck.waiting.len(),
            "next_due": deck.waiting.iter().min(),
            "solved": deck.solved,
            "patterns": Pattern::ALL.map(|own| json!({ "pattern": own, "name": own.name() })),
        })
    }
}
