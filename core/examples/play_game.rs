//! Plays one game on advice, and reports its long chains: `cargo run --example play_game`

use std::time::Duration;

use drop7_core::search::{Settings, Solver};
use drop7_core::{Event, Game, Mode};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut settings = Settings::default();
    settings.time = Some(Duration::from_millis(5));
    let mut solver = Solver::new(settings);

    let mut game = Game::new(Mode::Hardcore.into(), 7);
    while let Some(position) = game.position() {
        let column = solver.advise(position)?.best_column;
        let turn = game.drop_disc(column)?;
        let waves = turn
            .events()
            .filter(|event| matches!(event, Event::Wave { .. }))
            .count();
        if waves >= 6 {
            println!(
                "Move {}: a chain of {waves}, for {} points",
                game.moves(),
                turn.points()
            );
        }
    }
    println!(
        "{}Score {} after {} moves",
        game.board().grid(),
        game.score(),
        game.moves()
    );
    Ok(())
}

#[test]
fn the_example_runs() {
    main().unwrap();
}
