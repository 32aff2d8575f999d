//! Trains the planner's network further, and writes it over `data/network.i16`.

use drop7_jobs::planner::{TrainingOptions, train};

fn main() -> std::io::Result<()> {
    let mut scores = Vec::new();
    let options = TrainingOptions {
        batches: 160_000,
        rate: 0.0008,
        width: 512,
        seed: fastrand::u64(..),
    };
    let network = train(options, |score| {
        scores.push(u64::from(score));
        if scores.len() == 50 {
            println!("{} on average", scores.drain(..).sum::<u64>() / 50);
        }
    });
    std::fs::write(
        concat!(env!("CARGO_MANIFEST_DIR"), "/data/network.i16"),
        network,
    )
}
