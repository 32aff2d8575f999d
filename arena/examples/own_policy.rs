//! Pits a hand-written policy against the adviser: `cargo run --example own_policy`

use drop7_arena::{Comparison, Summary, play};
use drop7_core::search::{Settings, Solver};
use drop7_core::{Column, Ending, Mode, Position, Turn};

/// Opens a gray if it can, else scores, else keeps the board low.
fn greedy(position: &Position) -> Column {
    let worth = |&column: &Column| {
        let turn = Turn::play(position, column, &[]).expect("the column is open");
        let outcome = match turn.ending {
            Ending::GameOver(_) => 0,
            Ending::Settled(_) => 1,
            Ending::Waiting(_) => 2,
        };
        (
            outcome,
            turn.points(),
            7 - position.board().grid().height(column),
        )
    };
    position
        .board()
        .open_columns()
        .max_by_key(worth)
        .expect("a position has an open column")
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let rules = Mode::Hardcore.into();
    let seeds = 1..51;
    let mut settings = Settings::default();
    settings.depth = Some(1);

    let own = play(&mut greedy, rules, seeds.clone())?;
    let adviser = play(&mut Solver::new(settings), rules, seeds)?;
    for (name, results) in [("Greedy", &own), ("Adviser", &adviser)] {
        let score = Summary::of(results).ok_or("no games")?.score;
        println!("{name}: {:.0} ± {:.0}", score.mean, score.std_error);
    }
    let versus = Comparison::of(&own, &adviser).ok_or("no games")?;
    println!("Greedy won {} and lost {}", versus.wins, versus.losses);
    Ok(())
}

#[test]
fn the_example_runs() {
    main().unwrap();
}
