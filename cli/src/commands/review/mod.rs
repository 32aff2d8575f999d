//! `drop7 review`

mod games;
mod svg;
mod text;

use std::num::NonZero;
use std::path::PathBuf;

use clap::Args;
use drop7_coordinator::{Answer, Batch, BatchError, Cluster, Share, Stop};
use drop7_core::search::{Objective, Settings};
use drop7_session::{Rating, Review, ReviewedMove};
use games::Game;
use serde::Serialize;
use tracing::{debug, warn};

use crate::failure::bad_input;
use crate::flags::{ClusterFlags, SearchFlags, named_file};
use crate::interrupt;
use crate::logs::Bar;
use crate::output::{print, print_json, write_svg};

/// Go through games: grade each move, rate the player, and split the score into skill and luck
#[derive(Args)]
#[command(
    after_help = "Examples:\n  drop7 review\n  drop7 review --last 5\n  drop7 review game.json --svg review.svg"
)]
pub(crate) struct ReviewCommand {
    /// Saved games, or a library that the page exported [default: your latest game]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Review this many of your latest games, from the page, `play` and `phone`
    #[arg(long, value_name = "N", conflicts_with = "files")]
    last: Option<NonZero<usize>>,
    /// Draw the review of one game in this file
    #[arg(long, value_name = "FILE", value_parser = named_file())]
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
struct Report {
    file: String,
    #[serde(flatten)]
    review: Review,
    workers: Vec<Share>,
    interrupted: bool,
    #[serde(skip)]
    moves_in_game: usize,
}

/// Games of several modes have no one rating.
#[derive(Serialize)]
struct Reports<'a> {
    #[serde(flatten)]
    skill: Option<Rating>,
    games: &'a [Report],
}

impl ReviewCommand {
    fn settings(&self, games: &[Game]) -> anyhow::Result<Settings> {
        let mut settings = self.search.settings(None)?;
        if settings.objective != Objective::Game {
            return Err(bad_input(
                "a review values moves to the game's end; leave out --objective",
            ));
        }
        for game in games {
            settings.check(game.mode).map_err(bad_input)?;
        }
        ReviewedMove::prepare(&mut settings);
        Ok(settings)
    }

    pub(super) fn run(&self) -> anyhow::Result<()> {
        let games = match &self.files[..] {
            [] => games::latest(self.last.map_or(1, NonZero::get))?,
            files => games::in_files(files)?,
        };
        if self.svg.is_some() && games.len() > 1 {
            return Err(bad_input("--svg draws one game; name one file"));
        }
        let settings = self.settings(&games)?;
        let stop = interrupt::stop_flag()?;
        let cluster = self.cluster.start()?;
        let (reports, ended) = loop {
            match review_all(&games, &settings, &cluster, &stop)? {
                (_, Err(BatchError::Tainted)) => {
                    warn!("reviewing again, without the dropped worker")
                }
                reviewed => break reviewed,
            }
        };
        let drawn = write_svg(self.svg.as_deref(), || svg::picture(&reports[0].review));
        let moves = reports.iter().flat_map(|report| &report.review.moves);
        let is_one_mode = games.iter().all(|game| game.mode == games[0].mode);
        let skill = is_one_mode.then(|| Rating::of_moves(moves));
        match (games.len(), self.json) {
            (1, true) => print_json(&reports[0]),
            (1, false) => print(reports[0].describe()),
            (_, true) => print_json(&Reports {
                skill,
                games: &reports,
            }),
            (_, false) => print(describe_all(&reports, skill)),
        }?;
        drawn?;
        match ended {
            Err(error) if error.is_stop() => Ok(()),
            ended => Ok(ended?),
        }
    }
}

/// The reports cover the moves that were done, however it ended.
fn review_all(
    games: &[Game],
    settings: &Settings,
    cluster: &Cluster,
    stop: &Stop,
) -> anyhow::Result<(Vec<Report>, Result<(), BatchError>)> {
    let positions = games
        .iter()
        .flat_map(|game| &game.moves)
        .map(|own| own.position);
    let mut answers = Batch::each(cluster, settings, positions.collect(), stop)?;
    let mut reports = Vec::new();
    let ended = games.iter().try_for_each(|game| {
        let (report, ended) = game.review(settings, &mut answers);
        reports.push(report);
        ended
    });
    // The last checks may end after the last answer.
    Ok((
        reports,
        ended.and_then(|()| answers.try_for_each(|own| own.map(drop))),
    ))
}

impl Game {
    fn review(
        &self,
        settings: &Settings,
        answers: &mut impl Iterator<Item = Result<Answer, BatchError>>,
    ) -> (Report, Result<(), BatchError>) {
        let bar = Bar::new();
        let mut reviewed = Vec::new();
        let mut workers = Vec::new();
        let advise = |_: &_| {
            let answer = answers.next().expect("each move has an answer")?;
            for share in answer.workers {
                share.add_to(&mut workers);
            }
            Ok(answer.advice)
        };
        let ended = ReviewedMove::each(&self.moves, settings, advise, |own| {
            reviewed.push(own);
            bar.count(reviewed.len(), self.moves.len(), "moves");
            debug!(moves = reviewed.len(), "reviewed");
        });
        let report = Report {
            file: self.file.display().to_string(),
            interrupted: reviewed.len() < self.moves.len(),
            review: reviewed.into(),
            workers,
            moves_in_game: self.moves.len(),
        };
        (report, ended)
    }
}

impl Report {
    fn describe(&self) -> String {
        let text = text::describe(&self.review);
        let done = self.review.moves.len();
        match self.interrupted {
            true => format!(
                "Stopped after {done} of {} moves.\n{text}",
                self.moves_in_game
            ),
            false => text,
        }
    }
}

fn describe_all(reports: &[Report], skill: Option<Rating>) -> String {
    let each = reports
        .iter()
        .map(|report| format!("{:?}\n{}", report.file, report.describe()));
    let in_all = skill.map(|skill| format!("All {} games\n{}", reports.len(), text::rating(skill)));
    Vec::from_iter(each.chain(in_all)).join("\n\n")
}
