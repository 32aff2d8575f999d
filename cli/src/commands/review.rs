//! `drop7 review`

use std::cmp::Reverse;
use std::path::PathBuf;

use clap::Args;
use drop7_coordinator::{Adviser, RunError, Share, SolveError};
use drop7_core::search::Objective;
use drop7_session::{Review, ReviewedMove};
use drop7_storage::Document;
use maud::html;
use serde::Serialize;
use tracing::debug;

use crate::failure::bad_input;
use crate::flags::{ClusterFlags, SearchFlags};
use crate::interrupt;
use crate::library::SavedGame;
use crate::logs::Bar;
use crate::output::{grouped, print, print_json, write_svg};
use crate::table::table;

const WORST: usize = 10;

/// Go through a game: its mistakes, and how much of its score was skill and how much luck
#[derive(Args)]
#[command(after_help = "Example:\n  drop7 review game.json --svg review.svg")]
pub(crate) struct ReviewCommand {
    /// A game that the page exported, or that `play` or `phone` saved
    file: PathBuf,
    /// Draw the review in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    cluster: ClusterFlags,
}

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    review: &'a Review,
    workers: Vec<Share>,
    interrupted: bool,
}

impl ReviewCommand {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        let SavedGame(session) = SavedGame::load(&self.file).map_err(bad_input)?;
        let moves = session
            .moves()
            .map_err(|error| bad_input(format!("{:?} is no legal game: {error}", self.file)))?;
        let mut settings = self.search.settings(Some(session.mode()))?;
        if settings.objective != Objective::Game {
            return Err(bad_input(
                "a review values moves to the game's end; leave out --objective",
            ));
        }
        ReviewedMove::prepare(&mut settings);
        let stop = interrupt::stop_flag()?;
        let bar = Bar::new();
        let mut adviser = Adviser::new(&self.cluster.start()?);
        let mut reviewed = Vec::new();
        let mut workers = Vec::<Share>::new();
        let advise = |position: &_| {
            let answer = adviser.solve(position, &settings, &stop, &mut |_| {})?;
            answer
                .workers
                .into_iter()
                .for_each(|share| share.add_to(&mut workers));
            if answer.interrupted {
                Err(SolveError::Halt(RunError::Stopped))
            } else {
                Ok(answer.advice)
            }
        };
        let ended = ReviewedMove::each(&moves, advise, |own| {
            reviewed.push(own);
            bar.count(reviewed.len(), moves.len(), "moves");
            debug!(moves = reviewed.len(), "reviewed");
        });
        drop(bar);
        let interrupted = reviewed.len() < moves.len();
        let review = &Review::from(reviewed);
        let drawn = write_svg(self.svg.as_deref(), || picture(review));
        if self.json {
            print_json(&Report {
                review,
                workers,
                interrupted,
            })?;
        } else if interrupted {
            let done = review.moves.len();
            let all = moves.len();
            print(format!(
                "Stopped after {done} of {all} moves.\n{}",
                describe(review)
            ))?;
        } else {
            print(describe(review))?;
        }
        drawn?;
        match ended {
            Err(SolveError::Halt(RunError::Stopped)) => interrupt::fail_if_terminated(),
            ended => Ok(ended?),
        }
    }
}

fn summary(review: &Review) -> [String; 3] {
    let [score, expected, loss, each, luck] = [
        review.score as f64,
        review.expected,
        review.loss,
        review.loss_per_move,
        review.luck.abs(),
    ]
    .map(|points| grouped(points, 0));
    [
        format!(
            "{score} points in {} moves, from a start that was worth {expected}.",
            review.moves.len()
        ),
        format!("Skill: {loss} points given away, or {each} a move."),
        format!(
            "Luck: the discs {} {luck} points.",
            if review.luck < 0.0 { "took" } else { "gave" }
        ),
    ]
}

fn describe(review: &Review) -> String {
    let mut mistakes = Vec::from_iter((1..).zip(&review.moves).filter(|(_, own)| own.loss >= 1.0));
    mistakes.sort_by_key(|(_, own)| Reverse(own.loss as u64));
    let mut text = summary(review).join("\n");
    let uncertain = review
        .moves
        .iter()
        .filter(|reviewed| reviewed.own.uncertain)
        .count();
    if uncertain > 0 {
        text += &format!(
            "\nNot graded, since the screen did not show which column was played: {uncertain}."
        );
    }
    if !mistakes.is_empty() {
        let row = |&(number, reviewed): &(u32, &ReviewedMove)| {
            let ReviewedMove {
                own, loss, advice, ..
            } = reviewed;
            [
                number.to_string(),
                own.disc.to_string(),
                own.played.to_string(),
                advice.best_column.to_string(),
                grouped(*loss, 0),
            ]
        };
        let headings = ["Move", "Disc", "Played", "Best", "Given away"];
        text += "\n\n";
        text += &table(&headings, &[], mistakes.iter().take(WORST).map(row));
    }
    text
}

/// A bar for each move's loss, and a line for the luck so far.
fn picture(review: &Review) -> String {
    let step = 600.0 / review.moves.len().max(20) as f64;
    let most_loss = review.moves.iter().map(|own| own.loss).fold(1.0, f64::max);
    let lucks = Vec::from_iter(review.moves.iter().scan(0.0, |sum, own| {
        *sum += own.luck?;
        Some(*sum)
    }));
    let most_luck = lucks
        .iter()
        .map(|luck: &f64| luck.abs())
        .fold(1.0, f64::max);
    let so_far = (0..).zip([0.0].iter().chain(&lucks));
    let line = so_far.map(|(at, luck)| [step * f64::from(at), 340.0 - 70.0 * luck / most_luck]);
    let [score, skill, luck] = summary(review);
    let content = html! {
        g transform="translate(20)" text-anchor="start" {
            text y="26" font-size="14" font-weight="bold" { (score) }
            text y="46" font-size="14" { (skill) }
            text y="66" font-size="14" { (luck) }
            text y="100" { "Given away by each move, up to " (grouped(most_loss, 0)) }
            @for (at, own) in review.moves.iter().enumerate() {
                @let height = 0.5 + (120.0 * own.loss / most_loss).round();
                rect x=(step * at as f64) y=(230.0 - height) width=(0.8 * step) height=(height)
                    fill="#c62838" {}
            }
            text y="260" { "Luck so far, up to " (grouped(most_luck, 0)) " either way" }
            path d="M0 340H600" stroke="#c5cad8" {}
            (drop7_svg::polyline(line, "#2f55c8", 2))
        }
    };
    drop7_svg::document("Review", [640, 430], content)
}
