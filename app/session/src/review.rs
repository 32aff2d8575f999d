//! A game's moves, and its result split into skill and luck.

use drop7_core::search::{Advice, Budget, Objective, Settings, Verdict};
use drop7_core::{Board, Column, Disc, Position, SIZE};
use serde::Serialize;

use crate::rating::is_shallow;
use crate::reason::explain_against;
use crate::{
    Chooser, Comparison, Drill, Entry, Grade, Input, InputError, Prompt, Rating, Reason, Session,
    View, explain,
};

/// One finished move.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Move {
    /// What the player saw.
    #[serde(skip)]
    pub position: Position,
    /// The board before it.
    pub grid: Board,
    /// The disc dropped.
    pub disc: Disc,
    /// The column played.
    pub played: Column,
    /// Whether another column could have left the same board, so that `played` is only a guess.
    pub uncertain: bool,
    /// Who chose the column, if the player did not.
    pub by: Option<Chooser>,
    /// What it paid.
    pub points: u64,
    /// How many inputs came before its column.
    pub entry: usize,
    /// Whether it ended the game.
    pub is_last: bool,
}

/// A move, and the search's view of it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ReviewedMove {
    /// The move.
    #[serde(flatten)]
    pub own: Move,
    /// The expected points that it gave away against the best column. A move that is not graded
    /// gives away none.
    pub loss: f64,
    /// What the grays and the next disc gave, against what was expected of the column played.
    /// The latest move of an unfinished game has none.
    pub luck: Option<f64>,
    /// The loss, as a share of the points to come.
    pub share_lost: f64,
    /// How good it was. An uncertain move has no grade, nor has one where every column loses.
    pub grade: Option<Grade>,
    /// Whether it counts toward the player's error rate: it is graded, and their own.
    pub rated: bool,
    /// Whether the search that judged it was too slight to find a strong player's errors.
    pub shallow: bool,
    /// What each column would have got. A full one has none.
    pub column_grades: [Option<Grade>; SIZE],
    /// Why the best column beats the one played, or else the next best.
    pub why: Option<String>,
    /// For an error, its pattern and the discs whose fate it changes.
    pub reason: Option<Reason>,
    /// For an error of the player's own, the position to try again.
    pub drill: Option<Drill>,
    /// The advice before it.
    pub advice: Advice,
}

/// A game's totals. What was `expected`, less the `loss`, plus the `luck`, is the `score` plus
/// what is still to come.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Review {
    /// What the moves paid.
    pub score: u64,
    /// What the first position was worth.
    pub expected: f64,
    /// The points given away.
    pub loss: f64,
    /// The points given away by the average move that is graded.
    pub loss_per_move: f64,
    /// The error rate, and the rating.
    #[serde(flatten)]
    pub skill: Rating,
    /// What the discs gave, or took.
    pub luck: f64,
    /// Each move.
    pub moves: Vec<ReviewedMove>,
}

impl Session {
    /// Each move whose chain has ended.
    pub fn moves(&self) -> Result<Vec<Move>, InputError> {
        let mut moves = Vec::new();
        let mut begun = None::<(Move, u64)>;
        let mut entry = 0;
        let mut note = |view: &View, next: Option<Entry>| {
            let input = next.map(|next| next.input);
            if let Some((own, score)) = begun.take_if(|_| view.pending().is_none()) {
                moves.push(Move {
                    points: view.score - score,
                    is_last: view.prompt == Prompt::Nothing,
                    ..own
                });
            }
            if let Some(played) = input.and_then(Input::column)
                && let Some(position) = view.position()
            {
                let own = Move {
                    position,
                    grid: *position.board(),
                    disc: position.disc(),
                    played,
                    uncertain: input == Some(Input::LikelyColumn(played)),
                    by: next.and_then(|next| next.by),
                    points: 0,
                    entry,
                    is_last: false,
                };
                begun = Some((own, view.score));
            }
            entry += 1;
        };
        let last = self.replay(|view, next| note(view, Some(next)))?;
        note(&last, None);
        Ok(moves)
    }
}

impl ReviewedMove {
    /// Makes `settings` suit a review: values run to the game's end, and unless they have a limit,
    /// a whole game takes seconds.
    pub fn prepare(settings: &mut Settings) {
        if settings.objective != Objective::Game {
            *settings = Settings::new(Objective::Game);
        }
        if !settings.is_limited() {
            settings.budget = Budget::from_doublings(11);
        }
    }

    /// Gives `take` each of `moves`, as soon as `advise` has seen it and the next. It is asked about
    /// each move once, in order, and searches with `settings`.
    pub fn each<E>(
        moves: &[Move],
        settings: &Settings,
        mut advise: impl FnMut(&Position) -> Result<Advice, E>,
        mut take: impl FnMut(Self),
    ) -> Result<(), E> {
        let mut answers = moves.iter().map(|own| advise(&own.position));
        let mut next = answers.next().transpose()?;
        for &own in moves {
            let advice = next.expect("each move has advice");
            next = answers.next().transpose()?;
            let graded = if own.uncertain || advice.verdict == Verdict::Lost {
                advice.best_column
            } else {
                own.played
            };
            let value = advice.columns[graded.index()].value.unwrap_or_default();
            let loss = advice.best_value() - value;
            let to_come = if own.is_last {
                Some(0.0)
            } else {
                next.as_ref().map(Advice::best_value)
            };
            let luck = to_come.map(|to_come| own.points as f64 + to_come - value);
            let column_grades = Column::ALL.map(|column| Grade::of(&advice, column));
            let grade = column_grades[own.played.index()].filter(|_| !own.uncertain);
            let reason = (grade >= Some(Grade::Inaccuracy)).then(|| {
                let columns = [advice.best_column, own.played];
                Comparison::new(&own.position, columns, settings.network.as_ref()).reason()
            });
            let reason = reason.filter(|reason| !reason.is_empty());
            let why = match &reason {
                Some(reason) => Some(reason.to_string()),
                None if grade > Some(Grade::Best) => {
                    explain_against(&own.position, settings, &advice, own.played)
                }
                None => explain(&own.position, settings, &advice),
            };
            let rated = grade.is_some() && own.by.is_none();
            take(Self {
                own,
                grade,
                rated,
                reason,
                drill: Drill::new(&own.position, &advice, own.played).filter(|_| rated),
                shallow: is_shallow(settings),
                column_grades,
                why,
                loss,
                share_lost: loss / advice.best_value().max(1.0),
                luck,
                advice,
            });
        }
        Ok(())
    }
}

impl From<Vec<ReviewedMove>> for Review {
    fn from(moves: Vec<ReviewedMove>) -> Self {
        // An empty sum of floats is minus zero.
        let loss = moves.iter().fold(0.0, |sum, own| sum + own.loss);
        let graded = moves.iter().filter(|own| own.grade.is_some()).count();
        Self {
            score: moves.iter().map(|reviewed| reviewed.own.points).sum(),
            expected: moves.first().map_or(0.0, |first| first.advice.best_value()),
            loss,
            loss_per_move: loss / graded.max(1) as f64,
            skill: Rating::of_moves(&moves),
            luck: moves
                .iter()
                .filter_map(|own| own.luck)
                .fold(0.0, |sum, luck| sum + luck),
            moves,
        }
    }
}
