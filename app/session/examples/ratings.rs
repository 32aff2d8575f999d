//! Sets the rating of five games against what simulated players score in many.
//!
//! Arguments: the mode, the first seed, and how many sets of five games to review for each player.

mod simulated;

use std::error::Error;

use drop7_arena::Estimate;
use drop7_core::search::{Objective, Settings, Solver};
use drop7_core::{Mode, Opening};
use drop7_session::{Input, Rating, Review, ReviewedMove, Session};
use simulated::Player;

const GAMES_A_SET: u64 = 5;
const SCORED_GAMES: u64 = 500;
/// The games that are scored have seeds this far past those that are reviewed.
const SCORED_OFFSET: u64 = 10_000;

fn players() -> [Player; 6] {
    let careless = |careless_share| Player {
        careless_share,
        ..Player::MIDDLING
    };
    let greedy = |depth| Player {
        objective: Objective::Points,
        depth,
        careless_share: 0.0,
    };
    [
        careless(1.0),
        greedy(1),
        greedy(2),
        careless(0.4),
        Player::MIDDLING,
        careless(0.0),
    ]
}

fn play(player: Player, mode: Mode, seed: u64) -> Result<Session, Box<dyn Error>> {
    let mut session = Session::new(mode.into(), Some(seed), Opening::Grays);
    for (_, column) in player.game(mode, seed) {
        session.enter(Input::Column(column))?;
    }
    Ok(session)
}

fn review(session: &Session) -> Result<Vec<ReviewedMove>, Box<dyn Error>> {
    let mut settings = Settings::default();
    ReviewedMove::prepare(&mut settings);
    let mut solver = Solver::new(settings.clone());
    let mut moves = Vec::new();
    ReviewedMove::each(
        &session.moves()?,
        &settings,
        |position| solver.advise(position),
        |reviewed| moves.push(reviewed),
    )?;
    Ok(moves)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let mut next = || {
        arguments
            .next()
            .ok_or("give the mode, the first seed and the sets")
    };
    let (mode, first_seed, sets): (Mode, u64, u64) =
        (next()?.parse()?, next()?.parse()?, next()?.parse()?);
    for player in players() {
        let mut scores = Vec::new();
        for game in 0..SCORED_GAMES {
            let session = play(player, mode, first_seed + SCORED_OFFSET + game)?;
            scores.push(session.view()?.score as f64);
        }
        let Estimate {
            mean, std_error, ..
        } = Estimate::of(&scores);
        println!("{player:?} scores {mean:.0} ± {std_error:.0} in {SCORED_GAMES} games");
        for set in 0..sets {
            let mut moves = Vec::new();
            for game in 0..GAMES_A_SET {
                let seed = first_seed + set * GAMES_A_SET + game;
                moves.extend(review(&play(player, mode, seed)?)?);
            }
            let review = Review::from(moves);
            let Rating {
                rating, error_rate, ..
            } = review.skill;
            let (rating, error_rate) = rating.zip(error_rate).ok_or("a set has no rating")?;
            println!(
                "  {:.0} points or {:.2}% a move rates {rating:.0}: {:+.0}%",
                review.loss_per_move,
                100.0 * error_rate,
                100.0 * (rating / mean - 1.0)
            );
        }
    }
    Ok(())
}
