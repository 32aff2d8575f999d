//! Plays many boards in many ways.

use std::time::Duration;

use fearless_simd::Level;

use super::{Game, Help, Horizon, hint};
use crate::tiles::{Board, Effort, IllegalMove, Move, Scoring, solve};

/// One way of playing, and how it did.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Standing {
    /// The way of playing.
    pub player: String,
    /// Games played.
    pub games: usize,
    /// Their mean score.
    pub mean: f64,
    /// Its standard error. Zero for one game.
    pub std_error: f64,
}

impl Standing {
    fn of(player: String, scores: &[i32]) -> Option<Self> {
        let games = scores.len();
        let mean = scores.iter().map(|&score| f64::from(score)).sum::<f64>() / games as f64;
        let squares: f64 = scores
            .iter()
            .map(|&score| (f64::from(score) - mean).powi(2))
            .sum();
        (games > 0).then(|| Self {
            player,
            games,
            mean,
            std_error: (squares / (games * (games - 1)).max(1) as f64).sqrt(),
        })
    }
}

/// A row for each kind of help among the finished `games`.
pub fn standings_of_games(games: &[Game]) -> Result<Vec<Standing>, IllegalMove> {
    let scores: Vec<(Help, i32)> = games
        .iter()
        .map(|game| Ok((game.help, game.state()?.0)))
        .collect::<Result<_, _>>()?;
    let standing = |help: Help| {
        let scores: Vec<i32> = scores
            .iter()
            .filter(|game| game.0 == help)
            .map(|game| game.1)
            .collect();
        Standing::of(format!("saved: {help}"), &scores)
    };
    Ok([Help::Unaided, Help::Hinted, Help::ComputerOnly]
        .into_iter()
        .filter_map(standing)
        .collect())
}

#[derive(Clone, Copy)]
enum Player {
    Random,
    Greedy,
    LookAhead(Horizon, u32),
    Solver,
}

/// What to compare on.
#[derive(Clone, Copy)]
pub struct Contest<'a> {
    /// Every player plays each of these.
    pub boards: &'a [Board],
    /// How they are scored.
    pub scoring: Scoring,
    /// Each estimate is tried at every depth up to this.
    pub depth: u32,
    /// The solver's time for a board.
    pub time: Duration,
    /// Boards played at once.
    pub threads: usize,
    /// The solver's instruction set.
    pub level: Level,
    /// Ends the contest when it returns true. Only players who finished every board are listed.
    pub is_stopped: &'a (dyn Fn() -> bool + Sync),
    /// Hears the games done, and the games in all.
    pub on_progress: &'a (dyn Fn(usize, usize) + Sync),
}

impl Contest<'_> {
    /// A row for each player, simplest first.
    pub fn standings(&self) -> Vec<Standing> {
        let looks = Horizon::ALL.into_iter().flat_map(|horizon| {
            (1..=self.depth).map(move |depth| Player::LookAhead(horizon, depth))
        });
        let players: Vec<Player> = [Player::Random, Player::Greedy]
            .into_iter()
            .chain(looks)
            .chain([Player::Solver])
            .collect();
        let standing = |(place, &player): (usize, &Player)| {
            let boards = self.boards.len();
            let scores = drop7_learning::threads::map(self.threads, 0..boards, |at| {
                (self.on_progress)(place * boards + at, players.len() * boards);
                self.play(player, at)
            });
            let name = match player {
                Player::Random => "random".into(),
                Player::Greedy => "greedy".into(),
                Player::LookAhead(horizon, depth) => format!("estimate {horizon} at depth {depth}"),
                Player::Solver => "solver".into(),
            };
            Standing::of(name, &scores).filter(|_| !(self.is_stopped)())
        };
        players.iter().enumerate().map_while(standing).collect()
    }

    fn play(&self, player: Player, at: usize) -> i32 {
        let start = &self.boards[at];
        if let Player::Solver = player {
            let effort = Effort {
                is_stopped: self.is_stopped,
                level: self.level,
                ..Effort::new(self.time)
            };
            return solve(start, self.scoring, effort).score;
        }
        let mut random = fastrand::Rng::with_seed(at as u64);
        let mut choose = |board: &Board| match player {
            _ if (self.is_stopped)() => None,
            Player::Random => random.choice(board.groups()).map(|group| group[0]),
            Player::Greedy => board
                .groups()
                .into_iter()
                .max_by_key(Vec::len)
                .map(|group| group[0]),
            Player::LookAhead(horizon, depth) => {
                hint(board, self.scoring, horizon, depth, self.is_stopped).map(|hint| hint.cell)
            }
            Player::Solver => None,
        };
        let mut board = start.clone();
        let moves: Vec<Move> =
            std::iter::from_fn(|| choose(&board).filter(|&cell| board.play(cell).is_ok()))
                .collect();
        self.scoring
            .replay(start, &moves)
            .expect("they were just played")
            .0
    }
}
