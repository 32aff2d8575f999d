//! Trains the networks on random boards. A pass shows which board of each layer led to its best
//! line, and the network learns to rank that one above the others.

use fastrand::Rng;
use fearless_simd::{Level, dispatch};

use super::beam::{BeamSearch, unit};
use super::learner::{Learner, TrainingSample};
use super::network::Network;
use super::{Board, Scoring};

const WIDTH: usize = 80;
/// The latest samples, about, that steps draw from.
const REPLAY: usize = 10_000;
const STEPS_A_GAME: usize = 3;
const SAMPLES_A_STEP: usize = 32;
const RATE: f32 = 1e-3;

/// Trains the network for `scoring` from nothing, and returns its file. `report` hears the score
/// of each game on the scoring's usual board.
pub fn train(scoring: Scoring, games: usize, mut report: impl FnMut(i32)) -> Vec<u8> {
    let mut random = Rng::with_seed(1);
    let mut learner = Learner::new(&mut random);
    let mut replay = Vec::new();
    for game in 0..games {
        let is_usual = random.u32(..5) < 3;
        let board = random_board(scoring, is_usual, &mut random);
        let (score, samples) = play(&board, scoring, &learner.network, random.u64(..));
        if is_usual {
            report(score);
        }
        for sample in samples {
            replay.push(sample);
            if replay.len() > REPLAY {
                replay.swap_remove(random.usize(..REPLAY));
            }
        }
        // The first games only fill the replay, and find how widely ranks err.
        let rate = if game < 100 {
            0.0
        } else {
            RATE * (1.0 - game as f32 / games as f32)
        };
        for _ in 0..STEPS_A_GAME {
            let samples: Vec<&TrainingSample> = (0..SAMPLES_A_STEP)
                .filter_map(|_| random.choice(&replay))
                .collect();
            dispatch!(Level::new(), simd => learner.step(simd, &samples, rate));
        }
    }
    bytemuck::bytes_of(&learner.network).into()
}

fn random_board(scoring: Scoring, is_usual: bool, random: &mut Rng) -> Board {
    let (width, height, colours) = match scoring {
        Scoring::BrickPop if is_usual => (10, 10, random.usize(5..=6)),
        Scoring::BrickPop => (10, 10, random.usize(3..=4)),
        _ if is_usual => (15, 15, 5),
        _ => (
            random.usize(7..=16),
            random.usize(7..=15),
            random.usize(3..=7),
        ),
    };
    Board::random(width, height, colours, random.u64(..)).expect("it is in range")
}

/// The best line's score, and a sample from each layer that the line went through.
#[inline] // So that its beam is compiled only into a program that trains.
fn play(
    board: &Board,
    scoring: Scoring,
    network: &Network,
    seed: u64,
) -> (i32, Vec<TrainingSample>) {
    let mut visits = Vec::new();
    let must_clear = scoring == Scoring::BrickPop;
    let width = &mut |_, _| WIDTH;
    let search = BeamSearch {
        board,
        scoring,
        network,
        level: Level::new(),
        seed,
        caution: 0.0,
        must_clear,
        width,
        is_stopped: &mut || false,
        visits: Some(&mut visits),
    };
    let (places, moves): (Vec<usize>, Vec<_>) =
        search.run::<true>().line.into_iter().flatten().unzip();
    let (score, end) = scoring.replay(board, &moves).expect("the line is legal");
    let sample = |winner: usize| {
        let tiles = visits[winner].tiles;
        let first = visits.partition_point(|visit| visit.tiles > tiles);
        let layer = visits[first..]
            .iter()
            .take_while(|visit| visit.tiles == tiles);
        let boards = layer
            .map(|visit| (visit.features, visit.score as f32))
            .collect();
        TrainingSample {
            boards,
            winner: winner - first,
            tiles,
            unit: unit(board),
        }
    };
    // A line that misses the goal is no example to follow.
    if must_clear && !end.is_cleared() {
        return (0, Vec::new());
    }
    (score, places.into_iter().map(sample).collect())
}

#[cfg(test)]
mod tests {
    use bytemuck::Zeroable;

    use super::*;

    #[test]
    fn each_network_beats_the_guess_that_it_corrects() {
        for scoring in [Scoring::Squares, Scoring::Standard, Scoring::BrickPop] {
            let total = |network: Network| -> i32 {
                let mut random = Rng::with_seed(2);
                (0..24)
                    .map(|_| {
                        play(
                            &random_board(scoring, true, &mut random),
                            scoring,
                            &network,
                            0,
                        )
                        .0
                    })
                    .sum()
            };
            assert!(
                total(Network::trained(scoring)) > total(Network::zeroed()),
                "{scoring}"
            );
        }
    }
}
