//! A program written against release 0.1.0. It must compile and pass for ever, so never edit it:
//! a later release gets a file of its own.
#![allow(deprecated)]

use std::time::Duration;

use drop7_coordinator::Halt::{NoWorkers, Stopped};
use drop7_coordinator::{Adviser, Answer, Cluster, Halt, Profile, Progress, Reach, Share};
use drop7_coordinator::{SolveError, Stop, Trouble, Update, WorkerStatus};
use drop7_core::network::{BadNetwork, Network};
use drop7_core::search::{Advice, BadBudget, BadObjective, BadSettings, Budget, ColumnAdvice};
use drop7_core::search::{Objective, Settings, Table};
use drop7_core::{BadColumn, BadDisc, BadPosition, BadRules, Board, Cell, Clock, Column, Disc};
use drop7_core::{Grid, Kernel, MAX_BOARD_BYTES, Mode, NoSuchKernel, Number, Position};
use drop7_core::{ReadError, Rules, SIZE, Slip, Unrest, Unsettled};
use drop7_proto::{BadJoinCode, JoinCode};
use drop7_puzzles::{BadText, MAX_SIDE, MAX_TEXT_BYTES, brickpop, crunch, tiles};

fn position() -> Position {
    let rules = Rules::new(Mode::Hardcore, Rules::DEFAULT_GRAY_CHANCE).unwrap();
    let disc = Disc::Numbered(Number::ALL[1]);
    Position::new(Board::opening(), disc, Clock::start(rules.mode()), rules).unwrap()
}

fn cluster(threads: usize, reach: Reach) -> Cluster {
    Cluster::start(threads, Kernel::best(), Table::DEFAULT_BYTES, reach).unwrap()
}

#[test]
fn boards_are_read_and_inspected() {
    let board = Board::from_bytes(b"5....../X*.....").unwrap();
    let cell = Cell::new(Column::ALL[0], 0).unwrap().step(0, 1).unwrap();
    assert_eq!((cell.index(), cell.floor(), u32::from(cell.column())), (35, 1, 1));
    assert_eq!(board.grid()[cell].map(Disc::digit), Some(5));
    assert_eq!(board.grid().digits().parse(), Ok(board));
    assert_eq!(board.open_columns().count() * SIZE, Cell::all().count());
    assert_eq!(Disc::from_digit(9).map(Disc::sign), Some('*'));
    assert_eq!((Column::CENTRE_FIRST[0].index(), Number::ALL[6].get()), (3, 7));

    let mut grid = Grid::EMPTY;
    grid[cell] = Some(Disc::Solid);
    assert!(matches!(Board::try_from(grid), Err(Unsettled { unrest: Unrest::Floating, .. })));
    assert!(matches!(
        "XXX?XXX".parse::<Board>(),
        Err(ReadError::Slip { row: 1, column: 4, slip: Slip::Sign(_), .. })
    ));
    assert_eq!(" ".repeat(MAX_BOARD_BYTES + 1).parse::<Board>(), Err(ReadError::TooLarge));
    assert_eq!((Column::try_from(8), "9".parse::<Disc>()), (Err(BadColumn), Err(BadDisc)));
}

#[test]
fn positions_and_settings_are_checked() {
    let clock = Clock::new(Mode::Normal, 2, Some(1)).unwrap().tick(Mode::Normal);
    assert_eq!((clock.level(), clock.drops_left()), (3, Mode::Normal.drops_in(3)));
    assert_eq!(Clock::new(Mode::Hardcore, 1, Some(6)), Err(BadPosition::DropsLeft { most: 5 }));
    assert_eq!("easy".parse::<Mode>(), Err(BadRules::Mode));
    assert_eq!(position().rules().gray_chance(), 0.0);
    assert_eq!(
        ("0".parse::<Budget>(), "".parse::<Objective>()),
        (Err(BadBudget), Err(BadObjective))
    );
    assert!(matches!("none".parse::<Kernel>(), Err(NoSuchKernel { .. })));
    assert_eq!(Kernel::available()[0].to_string(), "scalar");

    let mut settings = Settings::new(Objective::Points);
    (settings.depth, settings.budget) = (Some(2), "100".parse().ok());
    assert_eq!(settings.to_string(), "--objective points --depth 2 --budget 64");
    settings.time = Some(Settings::MAX_TIME * 2);
    assert_eq!(settings.check(Mode::Hardcore), Err(BadSettings::Time));
}

#[test]
fn networks_are_copied_and_read() {
    let network = Network::embedded(Mode::Normal).with_gain(2.0);
    let read = Network::from_bytes(network.as_bytes()).unwrap();
    assert!(read.gain() == 2.0 && read.suits(Mode::Sequence));
    assert_eq!(Network::from_bytes(b"text").err(), Some(BadNetwork::Foreign));
}

#[test]
fn an_adviser_answers() {
    let cluster = cluster(1, Reach::default());
    let mut settings = Settings::new(Objective::Points);
    (settings.depth, settings.budget) = (Some(1), Some(Budget::EXACT));
    let mut rounds = 0;
    let watch = &mut |update: Update<'_>| match update {
        Update::Advice(_) => rounds += 1,
        Update::Running { progress: progress @ Progress { done, total, .. }, .. } => {
            assert!(done <= total && progress.rate() >= 0.0)
        }
        _ => {}
    };
    let answer = Adviser::new(&cluster).solve(&position(), &settings, &Stop::default(), watch);
    let answer: Answer = answer.unwrap();
    let Advice { best_column, columns, objective, depth, exact, .. } = answer.advice;
    let ColumnAdvice { value, game_over, .. } = columns[best_column.index()];
    assert_eq!((value, game_over, answer.advice.best_value()), (Some(7.0), Some(0.0), 7.0));
    assert_eq!((objective, depth, exact, answer.interrupted), (Objective::Points, 1, true, false));
    assert!(rounds == 1 && answer.workers.iter().all(Share::is_local) && answer.seconds >= 0.0);
    assert_eq!(cluster.local_tasks(), answer.workers[0].tasks);
    assert_eq!(serde_json::to_value(&answer).unwrap()["best_column"], 4);
}

#[test]
fn a_cluster_says_why_it_cannot_work() {
    let stop = Stop::default();
    let solve = |cluster: &Cluster| {
        Adviser::new(cluster).solve(&position(), &Settings::default(), &stop, &mut |_| {})
    };
    assert!(matches!(solve(&cluster(0, Reach::default())), Err(SolveError::Halt(NoWorkers))));
    stop.raise();
    assert!(matches!(solve(&cluster(0, Reach::default())), Err(SolveError::Halt(Stopped))));
    assert!(stop.is_raised() && !Halt::Deadline.to_string().is_empty());

    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let mut reach = Reach::default();
    (reach.names, reach.code, reach.address_book) = (vec![closed.to_string()], None, None);
    let cluster = cluster(0, reach);
    let WorkerStatus { trouble, remedy, profile, .. } = &cluster.roll_call(Duration::ZERO)[0];
    assert_eq!(
        (*trouble, *remedy),
        (Some(Trouble::Unreachable), Some(Trouble::Unreachable.remedy()))
    );
    assert!(cluster.is_networked() && profile.as_ref().map(|Profile { name, .. }| name).is_none());
}

#[test]
fn a_join_code_is_shown_and_read() {
    let code = JoinCode::generate().unwrap();
    assert!(code.pem()[0].starts_with("-----BEGIN CERTIFICATE"));
    assert_eq!((code.reveal().parse(), "x".parse::<JoinCode>()), (Ok(code), Err(BadJoinCode)));
}

#[test]
fn puzzles_are_solved() {
    let board: tiles::Board = "aabb".parse().unwrap();
    let effort = tiles::Effort::new(Duration::from_secs(1));
    let solution = tiles::solve(&board, tiles::Scoring::BrickPop, effort);
    let (score, left) = tiles::Scoring::BrickPop.replay(&board, &solution.moves).unwrap();
    assert!(score == solution.score && solution.cleared && left.is_cleared());
    assert!(brickpop::picture(&board, &solution.moves).starts_with("<svg"));
    assert!(!brickpop::Screenshot::is_picture(b"text") && brickpop::lone_colour(&board).is_none());
    assert_eq!("a".repeat(MAX_SIDE + 1).parse::<tiles::Board>(), Err(BadText::TooLarge));
    assert_eq!(" ".repeat(MAX_TEXT_BYTES + 1).parse::<tiles::Board>(), Err(BadText::TooLarge));

    let grid = crunch::Grid::random(crunch::Shape::with_cells(45).unwrap(), 1);
    let puzzle = crunch::Generator::new(grid, 4, crunch::Difficulty::Medium, 1).puzzle().unwrap();
    assert_eq!(crunch::cost(&puzzle.grid, &puzzle.sequence).unwrap().cost, puzzle.cost.cost);
}
