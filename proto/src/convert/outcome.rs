//! Results.

use drop7_core::arena::Record;
use drop7_core::network::Afterstate;
use drop7_core::search::Value;
use drop7_core::self_play::{Episode, Lesson};
use drop7_core::work::Outcome;
use drop7_core::{Clock, Game, Mode};

use super::{BadMessage, bad};
use crate::v1::{self, result::Kind};

/// No game can score this much, and sums of scores below it cannot overflow.
const MAX_SCORE: u64 = 1 << 36;

/// The message for the outcome of task `id`.
pub fn encode_outcome(id: u64, outcome: Outcome) -> v1::Result {
    let kind = match outcome {
        Outcome::Value(value) => Kind::Value(v1::Value {
            points: value.points(),
            game_over: value.game_over(),
            exact: value.is_exact(),
        }),
        Outcome::Game(Record { score, moves, cpu_seconds, luck, forecasts }) => {
            Kind::Game(v1::GameRecord {
                score,
                moves,
                cpu_seconds,
                luck,
                forecasts: forecasts.concat(),
            })
        }
        Outcome::Episode(Episode { score, lessons }) => Kind::Episode(v1::Episode {
            score,
            lessons: lessons.iter().map(encode_lesson).collect(),
        }),
    };
    v1::Result { id, kind: Some(kind) }
}

fn encode_lesson(lesson: &Lesson) -> v1::Lesson {
    let clock = lesson.afterstate.clock();
    v1::Lesson {
        digits: lesson.afterstate.digits().into(),
        level: clock.level(),
        drops_left: clock.drops_left(),
        points: lesson.points,
    }
}

/// Checks that a result is well formed. Whether it is right is for spot checks to say.
pub fn decode_outcome(result: v1::Result) -> Result<Outcome, BadMessage> {
    let outcome = match result.kind.ok_or_else(|| bad("a result is empty"))? {
        Kind::Value(value) => {
            Value::new(value.points, value.game_over, value.exact).map(Outcome::Value)
        }
        Kind::Game(record) => decode_record(&record).map(Outcome::Game),
        Kind::Episode(v1::Episode { score, lessons }) => {
            let lessons: Option<Vec<Lesson>> = lessons.iter().map(decode_lesson).collect();
            lessons
                .filter(|_| score < MAX_SCORE)
                .map(|lessons| Outcome::Episode(Episode { score, lessons }))
        }
    };
    outcome.ok_or_else(|| bad("a result is out of range"))
}

fn decode_record(record: &v1::GameRecord) -> Option<Record> {
    let &v1::GameRecord { score, moves, cpu_seconds, luck, .. } = record;
    let (forecasts, rest) = record.forecasts.as_chunks::<2>();
    let is_sound = score < MAX_SCORE
        && moves <= Game::MAX_MOVES
        && (0.0..1e9).contains(&cpu_seconds)
        && luck.is_none_or(|luck| luck.abs() < MAX_SCORE as f64)
        && rest.is_empty()
        && forecasts.len() <= moves as usize;
    is_sound.then(|| Record { score, moves, cpu_seconds, luck, forecasts: forecasts.into() })
}

fn decode_lesson(lesson: &v1::Lesson) -> Option<Lesson> {
    // Normal's levels are at least as long as any mode's.
    let clock = Clock::new(Mode::Normal, lesson.level, Some(lesson.drops_left)).ok()?;
    let afterstate = Afterstate::from_digits(lesson.digits[..].try_into().ok()?, clock)?;
    (0.0..1e9).contains(&lesson.points).then_some(Lesson { afterstate, points: lesson.points })
}
