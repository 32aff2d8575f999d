//! Trains the three networks from nothing, and writes them over the ones in `networks/`.

use drop7_puzzles::tiles::{Scoring, train};

fn main() -> std::io::Result<()> {
    for (scoring, games) in [
        (Scoring::Standard, 6000),
        (Scoring::Squares, 3000),
        (Scoring::BrickPop, 6000),
    ] {
        let mut scores = Vec::new();
        let network = train(scoring, games, |score| {
            scores.push(score);
            if scores.len() == 500 {
                println!(
                    "{scoring}: {} on average",
                    scores.drain(..).sum::<i32>() / 500
                );
            }
        });
        std::fs::write(
            format!("{}/networks/{scoring}.f32", env!("CARGO_MANIFEST_DIR")),
            network,
        )?;
    }
    Ok(())
}
