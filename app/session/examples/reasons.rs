//! Measures what each pattern costs, and how many mistakes get a reason that holds.
//!
//! Arguments: the mode, and the first seed.

mod simulated;

use std::collections::BTreeMap;
use std::error::Error;

use drop7_arena::Estimate;
use drop7_core::search::{Budget, Settings, Solver};
use drop7_core::{Column, Mode, Position};
use drop7_session::{Comparison, Grade, PairedRollouts, Pattern, ReviewedMove};
use simulated::Player;

const PAIRS_A_PATTERN: usize = 400;
/// Pairs from nearby moves are alike, and would make the errors too small.
const SPACING: usize = 11;
const ROLLOUTS_A_PAIR: usize = 16;
const MISTAKES: usize = 300;
/// Each marked disc is checked by this many rollouts, on seeds that did not choose it.
const FRESH_ROLLOUTS: usize = 256;
const FRESH_SEED: u64 = 1 << 32;

type Moves<'a> = &'a mut dyn Iterator<Item = (Position, Column)>;

/// Columns are drawn at random, so a pattern that meant nothing would cost nothing.
fn print_costs(moves: Moves<'_>) {
    let mut random = fastrand::Rng::with_seed(1);
    let mut losses = BTreeMap::from(Pattern::ALL.map(|pattern| (pattern, Vec::new())));
    for (at, (position, _)) in (0..).zip(moves.step_by(SPACING)) {
        let mut open = Vec::from_iter(position.board().open_columns());
        random.shuffle(&mut open);
        let Some(&columns) = open.first_chunk() else {
            continue;
        };
        for (pattern, _) in Pattern::find(&position, columns) {
            let own = losses.entry(pattern).or_default();
            if own.len() < PAIRS_A_PATTERN {
                let mut rollouts = PairedRollouts::new(&position, columns, None, at << 8);
                rollouts.play(ROLLOUTS_A_PAIR);
                own.push(rollouts.points_lost());
            }
        }
        if losses.values().all(|own| own.len() == PAIRS_A_PATTERN) {
            break;
        }
    }
    for (pattern, losses) in losses {
        let Estimate {
            mean, std_error, ..
        } = Estimate::of(&losses);
        println!("{}: costs {mean:.0} ± {std_error:.0}", pattern.name());
    }
}

fn print_coverage(moves: Moves<'_>) -> Result<(), Box<dyn Error>> {
    let mut settings = Settings::default();
    ReviewedMove::prepare(&mut settings);
    let mut solver = Solver::new(settings);
    let mut glance = Settings::default();
    glance.budget = Budget::from_doublings(4);
    let mut glancer = Solver::new(glance);
    let mut counts = BTreeMap::<&str, usize>::new();
    for (position, played) in moves {
        // Most moves are plainly no mistake, and need no review.
        let rough = glancer.advise(&position)?;
        if rough.loss(played) < Some(0.01 * rough.best_value()) {
            continue;
        }
        let advice = solver.advise(&position)?;
        if Grade::of(&advice, played) < Some(Grade::Mistake) {
            continue;
        }
        let columns = [advice.best_column, played];
        let reason = Comparison::new(&position, columns, None).reason();
        let mut fresh = PairedRollouts::new(&position, columns, None, FRESH_SEED);
        fresh.play(FRESH_ROLLOUTS);
        let confirmed = reason.fates.iter().filter(|fate| {
            let delay = fresh.delay(fate.subject);
            delay.mean > 2.0 * delay.std_error
        });
        for (name, count) in [
            ("mistakes", 1),
            ("mistakes with a pattern", reason.pattern.is_some().into()),
            (
                "mistakes with a marked disc",
                (!reason.fates.is_empty()).into(),
            ),
            (
                "mistakes with either",
                (reason.pattern.is_some() || !reason.fates.is_empty()).into(),
            ),
            (
                "mistakes with either, or a risk",
                (!reason.is_empty()).into(),
            ),
            ("marked discs", reason.fates.len()),
            (
                "marked discs that fresh rollouts confirm",
                confirmed.count(),
            ),
        ] {
            *counts.entry(name).or_default() += count;
        }
        if counts["mistakes"] == MISTAKES {
            break;
        }
    }
    for (name, count) in counts {
        println!("{count} {name}");
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let mut next = || arguments.next().ok_or("give the mode and the first seed");
    let (mode, first_seed): (Mode, u64) = (next()?.parse()?, next()?.parse()?);
    let moves = || (first_seed..).flat_map(|seed| Player::MIDDLING.game(mode, seed));
    print_costs(&mut moves());
    print_coverage(&mut moves())
}
