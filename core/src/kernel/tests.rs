//! Holds both bit-plane forms of the rules equal to the plain one.

use std::collections::HashMap;

use fastrand::Rng;

use super::branch::{Branch, status};
use super::digits::Digits;
use super::geometry::bit_of;
use super::planes::GRAY;
use super::*;
use crate::turn::Hidden;
use crate::{
    Board, Cell, Clock, Column, Deal, Disc, Ending, Event, Game, Grid, Mode, Number, Position,
    Rules, Turn,
};

/// Every move of seeded random games in all three modes, with what the plain rules made of it.
fn moves(games: u64) -> Vec<(Position, Column, Turn)> {
    let mut random = Rng::with_seed(7);
    let mut moves = Vec::new();
    for seed in 0..games {
        let mode =
            [Mode::Hardcore, Mode::Hardcore, Mode::Normal, Mode::Sequence][seed as usize % 4];
        let mut game = Game::new(mode.into(), Deal::Seeded(seed));
        while let Some(&position) = game.position() {
            let column = random
                .choice(position.board().open_columns().collect::<Vec<_>>())
                .unwrap();
            moves.push((position, column, game.drop_disc(column).unwrap()));
        }
    }
    moves
}

/// The moves that drop7-bench's engine played, which have longer chains than random play.
fn recorded_moves() -> Vec<(Position, Column, Turn)> {
    let number = |digit: u8| Number::try_from(digit - b'0').ok();
    let read = |line: &str| {
        let fields: Vec<&str> = line.split('\t').collect();
        let clock = Clock::new(Mode::Hardcore, 1, fields[3].parse().ok()).unwrap();
        let position = Position::new(
            fields[0].parse().unwrap(),
            fields[2].parse().unwrap(),
            clock,
            Mode::Hardcore.into(),
        )
        .unwrap();
        let board = std::array::from_fn(|at| number(fields[1].as_bytes()[at]));
        let mut hidden = Hidden {
            board,
            in_hand: None,
            rising: std::array::from_fn(|at| number(fields[5].as_bytes()[at])),
        };
        let column = Column::try_from(fields[4].parse::<u32>().unwrap()).unwrap();
        (
            position,
            column,
            hidden.play(&position, column, &[]).unwrap(),
        )
    };
    include_str!("../../tests/data/moves.tsv")
        .lines()
        .skip(1)
        .map(read)
        .collect()
}

fn planes_of(grid: Grid) -> Planes {
    Planes::from(&Board(grid))
}

/// The grid at rest after each wave or rise.
fn resting_grids(turn: &Turn) -> impl Iterator<Item = Grid> {
    let changes = turn
        .steps
        .iter()
        .enumerate()
        .filter(|(_, step)| matches!(step.event, Event::Wave { .. } | Event::Rise));
    changes.map(|(at, step)| {
        turn.steps
            .get(at + 1)
            .filter(|next| next.event == Event::Fall)
            .unwrap_or(step)
            .grid
    })
}

/// One wave of a branch with no unknown disc. Returns whether its move is finished.
fn advance(branch: &mut Branch<u64>, bonus: u64) -> bool {
    let mut rested = None;
    let bursting = branch.advance(u64::MAX, bonus, |twin, own| {
        rested = Some((*twin, own.finished))
    });
    assert_eq!(
        bursting == 0,
        rested.is_some(),
        "nothing is unknown, so it goes one way"
    );
    rested
        .inspect(|&(twin, _)| *branch = twin)
        .is_some_and(|(_, finished)| finished != 0)
}

#[test]
fn candidate_planes_follow_the_plain_rules_wave_by_wave() {
    for (position, _, turn) in moves(300).into_iter().chain(recorded_moves()) {
        let status = if position.clock().rise_is_due() {
            status::RISE_DUE
        } else {
            0
        };
        let mut branch = Branch {
            planes: planes_of(turn.steps[0].grid).0,
            weight: 1_f64.to_bits(),
            seed: 1,
            status,
        };
        let bonus = position.rules().mode().level_bonus().into();
        for grid in resting_grids(&turn) {
            assert!(!advance(&mut branch, bonus));
            // Show each opened disc the number that it had in the plain game.
            let shown = planes_of(grid);
            let unknown = Planes(branch.planes).unknown();
            for number in 0..GRAY {
                branch.planes[number] &= shown.0[number] | !unknown;
            }
            assert_eq!(Planes(branch.planes), shown, "{position:?}");
        }
        assert!(advance(&mut branch, bonus));
        assert_eq!(branch.status & status::POINTS, u64::from(turn.points()));
        assert_eq!(
            branch.status & status::GAME_OVER != 0,
            matches!(turn.ending, Ending::GameOver(_))
        );
    }
}

#[test]
fn digit_planes_follow_the_plain_rules_step_by_step() {
    for (_, _, turn) in moves(300).into_iter().chain(recorded_moves()) {
        let mut digits = Digits(planes_of(turn.steps[0].grid).digits());
        for step in &turn.steps[1..] {
            match &step.event {
                Event::Wave { bursts, .. } => {
                    let found = digits.bursts(digits.filled());
                    assert_eq!(found, bursts.iter().map(|&cell| bit_of(cell)).sum::<u64>());
                    let opened = digits.burst(found);
                    for cell in Cell::all().filter(|&cell| opened & bit_of(cell) != 0) {
                        digits.put(bit_of(cell), step.grid[cell].unwrap().digit().into());
                    }
                }
                Event::Fall => digits.fall(digits.filled()),
                Event::Rise => digits.rise(u64::MAX),
                _ => {}
            }
            assert_eq!(digits.0, planes_of(step.grid).digits());
        }
        assert_eq!(digits.bursts(digits.filled()), 0);
    }
}

type Chances = HashMap<(Planes, u32, bool), f64>;

/// Tries every number under every gray that opens. Gives up on a move that opens over four.
fn plain_chances(
    position: &Position,
    column: Column,
    shown: &[Number],
    chances: &mut Chances,
) -> Option<()> {
    let turn = Turn::play(position, column, shown).unwrap();
    let (board, is_over) = match turn.ending {
        Ending::Settled(board) => (board, false),
        Ending::GameOver(board) => (board, true),
        Ending::Waiting(_) if shown.len() == 4 => return None,
        Ending::Waiting(_) => {
            return Number::ALL.iter().try_for_each(|&number| {
                plain_chances(position, column, &[shown, &[number]].concat(), chances)
            });
        }
    };
    *chances
        .entry((Planes::from(&board), turn.points(), is_over))
        .or_default() += 7_f64.powi(-(shown.len() as i32));
    Some(())
}

fn kernel_chances(kernel: Kernel, position: &Position, column: Column, budget: f64) -> Chances {
    let mut cascade = Cascade::new(kernel);
    let mut reveals = Reveals::default();
    let mut chances = Chances::new();
    cascade.restart(position.rules().mode(), Keep::Boards);
    cascade.submit(DropRequest {
        planes: Planes::from(position.board()),
        disc: Falling::Known(position.disc()),
        column: Some(column),
        rise_is_due: position.clock().rise_is_due(),
        budget,
        seed: 0x5eed,
        shares_samples: true,
    });
    while cascade.run() {
        for outcome in cascade.outcomes() {
            reveals.start(outcome.planes(), outcome.weight(), outcome.seed());
            for (planes, weight) in &mut reveals {
                *chances
                    .entry((planes, outcome.points(), outcome.is_game_over()))
                    .or_default() += weight / budget;
            }
        }
    }
    chances
}

#[test]
fn unknown_discs_give_every_outcome_its_plain_chance_on_every_kernel() {
    let mut branching = 0;
    for (position, column, _) in moves(40) {
        let mut plain = Chances::new();
        if plain_chances(&position, column, &[], &mut plain).is_none() {
            continue;
        }
        branching += usize::from(plain.len() > 1);
        for kernel in Kernel::available() {
            let fast = kernel_chances(kernel, &position, column, 1e30);
            assert_eq!(fast.len(), plain.len(), "{kernel} {position:?}");
            assert!(
                plain
                    .iter()
                    .all(|(outcome, chance)| (fast[outcome] - chance).abs() < 1e-12)
            );
        }
    }
    assert!(branching > 100);
}

#[test]
fn a_budget_bounds_the_outcomes_and_keeps_their_chances_whole() {
    for (position, column, _) in recorded_moves() {
        let chances = kernel_chances(Kernel::best(), &position, column, 8.0);
        assert!(chances.len() <= 8);
        assert!((chances.values().sum::<f64>() - 1.0).abs() < 1e-12);
    }
}

#[test]
fn playouts_score_what_plain_random_games_do_and_agree_across_kernels() {
    const GAMES: u64 = 4000;
    let mut random = Rng::with_seed(1);
    for (board, mode) in [
        (
            ".1*1.../61**..6/63XX*XX/XXXXXXX/XXXXXXX/XXXXXXX",
            Mode::Normal,
        ),
        ("..3....", Mode::Hardcore),
    ] {
        let board: Board = board.parse().unwrap();
        let rules = Rules::from(mode);
        let clock = Clock::new(mode, 30, Some(2)).unwrap();
        let plain: Vec<(f64, bool)> = (0..GAMES)
            .map(|_| plain_playout(board, clock, rules, &mut random))
            .collect();
        let mean = plain.iter().map(|game| game.0).sum::<f64>() / GAMES as f64;
        let error = plain
            .iter()
            .map(|game| (game.0 - mean).powi(2))
            .sum::<f64>()
            .sqrt()
            / GAMES as f64;
        let overs = plain.iter().filter(|game| game.1).count() as f64 / GAMES as f64;

        let playouts = Playouts {
            planes: Planes::from(&board),
            clock,
            rules,
            depth: 8,
            games: GAMES,
            seed: 3,
        };
        let totals = Kernel::best().run(&playouts);
        let games = (GAMES * STREAMS as u64) as f64;
        assert!(
            (totals.points as f64 / games - mean).abs() < 4.0 * error,
            "{totals:?} against {mean} ± {error}"
        );
        assert!((totals.game_overs as f64 / games - overs).abs() < 0.03);
        assert!(
            Kernel::available()
                .into_iter()
                .all(|kernel| kernel.run(&playouts) == totals)
        );
    }
}

/// Eight random drops. Returns the points, and whether the game ended.
fn plain_playout(
    mut board: Board,
    mut clock: Clock,
    rules: Rules,
    random: &mut Rng,
) -> (f64, bool) {
    let mut points = 0.0;
    for _ in 0..8 {
        let disc = if random.f64() < rules.gray_chance() {
            Disc::Solid
        } else {
            Disc::DROPPABLE[random.usize(..7)]
        };
        let column = random
            .choice(board.open_columns().collect::<Vec<_>>())
            .unwrap();
        let shown = [(); 56].map(|()| Number::ALL[random.usize(..7)]);
        let turn = Turn::play(
            &Position::new(board, disc, clock, rules).unwrap(),
            column,
            &shown,
        )
        .unwrap();
        points += f64::from(turn.points());
        let Ending::Settled(next) = turn.ending else {
            return (points, true);
        };
        board = next;
        clock = clock.tick(rules.mode());
    }
    (points, false)
}

/// The trials on one board, `[column][kind]`.
fn trials(kernel: Kernel, board: &Board) -> [[Trial; Trial::KINDS]; 8] {
    struct Playing([u64; 4]);
    impl Routine for Playing {
        type Output = [[Trial; Trial::KINDS]; 8];

        fn run<L: Lanes>(self, simd: L::Simd) -> Self::Output {
            let boards = self.0.map(|plane| [plane; TrialPlayer::BOARDS]);
            let mut player = TrialPlayer::EMPTY;
            player.play::<L>(simd, &boards, 1).map(|column| column[0])
        }
    }
    kernel.run(Playing(Planes::from(board).digits()))
}

fn waves_discs_grays_and_points(trial: Trial) -> (usize, usize, usize, u32) {
    (
        trial.waves(),
        trial.discs_burst(),
        trial.grays_opened(),
        trial.points(),
    )
}

#[test]
fn a_trial_in_which_no_gray_opens_follows_the_plain_rules() {
    let mut longest = 0;
    for (position, column, _) in moves(60).into_iter().chain(recorded_moves()) {
        let board = position.board();
        let found = trials(Kernel::best(), board)[column.index()];
        let height = Number::ALL[board.grid().height(column)];
        let kinds = [Disc::Solid, Disc::Numbered(height)].map(|disc| [(disc, 2), (disc, 1)]);
        for (kind, &(disc, drops_left)) in kinds.as_flattened().iter().enumerate() {
            let clock = Clock::new(Mode::Normal, 1, Some(drops_left)).unwrap();
            let position = Position::new(*board, disc, clock, Mode::Normal.into()).unwrap();
            let turn = Turn::play(&position, column, &[]).unwrap();
            if !matches!(turn.ending, Ending::Settled(_)) {
                continue;
            }
            let (mut waves, mut discs, mut points) = (0, 0, 0);
            for step in &turn.steps {
                if let Event::Wave { bursts, .. } = &step.event {
                    waves += 1;
                    discs += bursts.len();
                    points += step.points;
                }
            }
            assert!(found[kind].is_played());
            assert_eq!(
                waves_discs_grays_and_points(found[kind]),
                (waves, discs, 0, points),
                "{position:?} {column}"
            );
            longest = longest.max(waves);
        }
    }
    assert!(longest >= 5);
}

#[test]
fn a_gray_that_a_trial_opens_stays_where_it_is_on_every_kernel() {
    let board: Board = "0000000 0000000 0000000 0000000 0000000 0000000 2933000"
        .parse()
        .unwrap();
    let found = trials(Kernel::best(), &board);
    let [stays, _, bursts, _] = found[0].map(waves_discs_grays_and_points);
    // A second 2 bursts with the first and opens the gray, which leaves the 3s a run of three.
    assert_eq!(bursts, (2, 4, 1, 2 * 7 + 2 * 39));
    // A disc that stays falls into the place of the 2, and keeps the run at four.
    assert_eq!(stays, (1, 1, 1, 7));
    for kernel in Kernel::available() {
        assert_eq!(trials(kernel, &board), found, "{kernel}");
    }
}

#[test]
fn a_full_column_and_a_fatal_rise_have_no_trial() {
    let board: Board = "8000000 8000000 8000000 8000000 8000000 8000000 8000000"
        .parse()
        .unwrap();
    let played = trials(Kernel::best(), &board).map(|column| column.map(Trial::is_played));
    assert_eq!(played[0], [false; 4]);
    assert_eq!(played[1..7], [[true, false, true, false]; 6]);
}
