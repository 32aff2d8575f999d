//! A program written against what release 0.1.1 added. It must compile and pass for ever, so never
//! edit it: a later release gets a file of its own.
#![allow(deprecated)]

use std::sync::Arc;

use drop7_arena::{Calibration, Comparison, Estimate, GameError, Results, Summary, play};
use drop7_coordinator::{Adviser, Cluster, DiscoveryOptions, RunError, SolveError, Stop};
use drop7_core::network::Network;
use drop7_core::search::{Advice, ColumnAdvice, Settings, Solver, Table, TimeManager, solve};
use drop7_core::{BadOpening, BadSequence, Board, Clock, Column, Deal, DealtDisc, Disc, Ending};
use drop7_core::{Event, FullColumn, Game, IllegalMove, Kernel, Mode, Number, Opening, Player};
use drop7_core::{PlayerError, Position, Script, Sequence, Step, Turn};

fn position(board: &str, disc: &str) -> Position {
    let (mode, board, disc) = (Mode::Hardcore, board.parse().unwrap(), disc.parse().unwrap());
    Position::new(board, disc, Clock::start(mode), mode.into()).unwrap()
}

fn one_ply() -> Settings {
    let mut settings = Settings::default();
    (settings.depth, settings.skips_risk) = (Some(1), false);
    settings
}

fn leftmost(position: &Position) -> Column {
    position.board().open_columns().next().unwrap()
}

#[test]
fn a_turn_waits_for_an_opened_discs_number() {
    let (position, column) = (position("*XXXXXX", "1"), Column::ALL[0]);
    let waiting = Turn::play(&position, column, &[]).unwrap();
    assert!(matches!(waiting.ending, Ending::Waiting(cell) if cell.floor() == 0));

    let turn = Turn::play(&position, column, &[Number::ALL[1]]).unwrap();
    let bursts = turn.events().map(|event| match event {
        Event::Wave { wave: _, bursts } => bursts.len(),
        Event::Drop { cell: _ } | Event::Fall | Event::Clear | Event::Rise => 0,
    });
    assert_eq!((bursts.sum::<usize>(), turn.points()), (1, 7));
    let Step { event, points, grid, .. } = &turn.steps[0];
    assert!(matches!(event, Event::Drop { .. }) && *points == 0 && grid.height(column) == 2);
    assert_eq!(turn.ending, Ending::Settled("2XXXXXX".parse().unwrap()));
}

#[test]
fn a_game_is_played_to_its_end() {
    let opening: Opening = "scattered".parse().unwrap();
    let mut game = Game::with_opening(Mode::Hardcore.into(), 1, opening);
    assert_eq!(*game.board(), Opening::Scattered.board(1));
    assert_eq!(Opening::default().board(1), Board::opening());
    assert!(matches!("bare".parse::<Opening>(), Err(BadOpening)));

    let mut score = 0;
    while let Some(column) = game.position().map(leftmost) {
        score += u64::from(game.drop_disc(column).unwrap().points());
    }
    assert!(game.score() == score && game.moves() < Game::MAX_MOVES);
    assert!(matches!(game.drop_disc(Column::ALL[0]), Err(IllegalMove::GameOver)));
    assert!(matches!(FullColumn(Column::ALL[0]).into(), IllegalMove::Full(_)));
}

#[test]
fn scripts_and_sequences_deal_their_own_discs() {
    let first = |mode: Mode, deal| Game::new(mode.into(), deal).position().unwrap().disc();
    let (discs, latent_rows) = (vec![Number::ALL[4]], vec![Number::ALL; 2]);
    let script = Arc::new(Script { discs, latent_rows, maximum_moves: 1 });
    assert_eq!(first(Mode::Hardcore, Deal::Scripted(script)), Disc::Numbered(Number::ALL[4]));

    let real = Sequence::real();
    let dealt @ DealtDisc { number: _, is_gray: _ } = real.discs()[0];
    assert_eq!(first(Mode::Sequence, Deal::Known(real.clone())), Disc::from(dealt));
    assert_eq!(real.to_string().parse::<Sequence>().unwrap().discs(), real.discs());
    assert_eq!(real.shuffled(1).discs().len(), real.discs().len());
    let drops = real.drops_of(real.level_of(0)).unwrap();
    assert_eq!(real.rise_after(drops.end - 1), real.row(real.level_of(drops.end)));
    assert!(matches!("".parse::<Sequence>(), Err(BadSequence::Empty)));
    assert!(matches!(
        " ".repeat(Sequence::MAX_BYTES + 1).parse::<Sequence>(),
        Err(BadSequence::TooLarge)
    ));
}

#[test]
fn one_thread_and_a_cluster_give_the_same_advice() {
    let (position, settings) = (position("..55.../.1*266./*XXX***/XXXXXXX", "4"), one_ply());
    let advice = solve(&position, &settings).unwrap();
    let Advice { best_column, margin, settled: _, columns, .. } = advice;
    let ColumnAdvice { depth, levels_left, .. } = columns[best_column.index()];
    assert!(settings.is_limited() && depth == Some(1) && levels_left > Some(1.0));
    assert_eq!(margin > Some(Advice::TIE), advice.ties().all(|column| column == best_column));
    assert!(f64::from(Network::embedded(Mode::Hardcore).ceiling()) > advice.best_value() / 2.0);

    let mut solver = Solver::with_resources(one_ply(), Kernel::best(), Table::DEFAULT_BYTES);
    assert_eq!(solver.advise(&position).unwrap().best_value(), advice.best_value());

    let ask = |threads, mut time| {
        let (options, stop) = (DiscoveryOptions::default(), &Stop::default());
        let cluster =
            Cluster::start(threads, Kernel::best(), Table::DEFAULT_BYTES, options).unwrap();
        Adviser::new(&cluster).solve_in_game(&position, &settings, &mut time, stop, &mut |_| {})
    };
    let answer = ask(1, TimeManager::for_game()).unwrap();
    assert_eq!(answer.advice.best_value(), advice.best_value());
    let unanswered = ask(0, TimeManager::for_one_move());
    assert!(matches!(unanswered, Err(SolveError::Halt(RunError::NoWorkers))));
}

#[test]
fn players_are_scored_and_compared() {
    let games = |player: &mut dyn Player| play(player, Mode::Hardcore.into(), 1..6);
    let (weak, strong): (Results, _) =
        (games(&mut leftmost).unwrap(), games(&mut Solver::new(one_ply())).unwrap());
    let Summary { games: count, score, luck_adjusted, calibration, .. } =
        Summary::of(&strong).unwrap();
    let Estimate { mean, std_error, .. } = score;
    let total: u64 = strong.games().map(|(score, _)| score).sum();
    assert!((mean - total as f64 / 5.0).abs() < 1e-6 && std_error > 0.0);
    assert!(count == 5 && strong.planned() == 5 && luck_adjusted.is_none());
    let shares =
        calibration.iter().map(|&Calibration { share, forecast: _, outcome: _, .. }| share);
    assert!((shares.sum::<f64>() - 1.0).abs() < 1e-6);
    let Comparison { difference, wins, losses, .. } = Comparison::of(&strong, &weak).unwrap();
    assert!(difference.mean > 0.0 && wins > losses);

    struct Resigning;
    impl Player for Resigning {
        fn choose(&mut self, _: &Position) -> Result<Column, PlayerError> {
            Err("resigns".into())
        }
    }
    assert!(matches!(games(&mut Resigning), Err(GameError::Player(_))));
}
