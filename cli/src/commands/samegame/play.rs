//! `drop7 samegame play`

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use crossterm::event::KeyCode;
use drop7_jobs::tiles::saved::SavedGame;
use drop7_puzzles::samegame::{Game, Horizon, hint};
use drop7_puzzles::tiles::{Board, Move};
use drop7_storage::{Claim, Document};

use super::{ScoringFlags, ShapeFlags};
use crate::failure::bad_input;
use crate::flags::named_file;
use crate::input::read_puzzle;
use crate::output::print;
use crate::terminal::{Key, Terminal, tinted};

const HINT_TIME: Duration = Duration::from_millis(300);
const KEYS: &str =
    "arrows: move   Enter: remove   u: undo   h: hint   a: computer's move   q: quit";

/// Play in the terminal
#[derive(Args)]
#[command(after_help = "Example:\n  drop7 samegame play --seed 7 --save mine.json")]
pub(crate) struct Play {
    /// The board [default: a seeded one]
    #[arg(conflicts_with_all = ["width", "height", "colours"])]
    file: Option<PathBuf>,
    /// Fixes the board [default: a random one]
    #[arg(long, value_name = "S", conflicts_with = "file")]
    seed: Option<u64>,
    #[command(flatten)]
    shape: ShapeFlags,
    #[command(flatten)]
    rules: ScoringFlags,
    /// Keep the game in this file, and resume from it
    #[arg(long, value_name = "FILE", value_parser = named_file())]
    save: Option<PathBuf>,
}

impl Play {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        let claim = self
            .save
            .as_deref()
            .map(|path| Claim::take(path, false))
            .transpose()?;
        let mut saved = self.open()?;
        let (width, height) = saved.game.board.size();
        let mut notice = String::new();
        let mut cursor = Move {
            row: height,
            column: 1,
        };
        let mut terminal = Terminal::open()?;
        let score = loop {
            let game = &mut saved.game;
            let (score, board) = game.state().map_err(bad_input)?;
            terminal.draw(screen(game, &board, score, cursor, &notice))?;
            let key = match terminal.key()? {
                Key::Quit => break score,
                Key::Nothing => continue,
                Key::Pressed(key) => key,
            };
            notice.clear();
            match key {
                KeyCode::Left => cursor.column = (cursor.column - 1).max(1),
                KeyCode::Right => cursor.column = (cursor.column + 1).min(width),
                KeyCode::Up => cursor.row = (cursor.row - 1).max(1),
                KeyCode::Down => cursor.row = (cursor.row + 1).min(height),
                KeyCode::Enter | KeyCode::Char(' ') => {
                    notice.extend(game.play(cursor, true).err().map(|error| error.to_string()))
                }
                KeyCode::Char('u') | KeyCode::Backspace => {
                    game.moves.pop();
                }
                KeyCode::Char(key @ ('h' | 'a')) => {
                    let asked = Instant::now();
                    let Some(hint) = hint(&board, game.scoring, Horizon::Groups, u32::MAX, &|| {
                        asked.elapsed() > HINT_TIME
                    }) else {
                        continue;
                    };
                    cursor = hint.cell;
                    if key == 'a' {
                        game.play(cursor, false)?;
                    } else {
                        game.note_hint();
                        notice = if hint.to_the_end {
                            "Hint: searched to the end".into()
                        } else {
                            format!("Hint: {} moves deep", hint.depth)
                        };
                    }
                }
                _ => {}
            }
            if let Some(claim) = &claim {
                saved.save_claimed(claim)?;
            }
        };
        drop(terminal);
        print(format!("Score {score}, {}.", saved.game.help))
    }

    fn open(&self) -> anyhow::Result<SavedGame> {
        let board = match &self.file {
            Some(path) => read_puzzle(path, Board::read)?,
            None => self
                .shape
                .board(self.seed.unwrap_or_else(|| fastrand::u64(..)))?,
        };
        let saved = self
            .save
            .as_deref()
            .map_or(Ok(None), SavedGame::load_if_present);
        let Some(saved) = saved.map_err(bad_input)? else {
            return Ok(SavedGame {
                game: Game::new(board, self.rules.scoring()),
            });
        };
        let is_same_board =
            saved.game.board == board || (self.file.is_none() && self.seed.is_none());
        let is_same_scoring = self
            .rules
            .scoring
            .is_none_or(|given| given == saved.game.scoring);
        if is_same_board && self.shape.describe(&saved.game.board) && is_same_scoring {
            Ok(saved)
        } else {
            Err(bad_input(
                "that save has another board or scoring; choose another --save",
            ))
        }
    }
}

fn screen(game: &Game, board: &Board, score: i32, cursor: Move, notice: &str) -> String {
    let (width, height) = board.size();
    let group = board.group(cursor);
    let colours = game.board.colours();
    let tile = |cell: Move| {
        let tint = |sign: char| {
            tinted(
                &sign.to_string(),
                colours
                    .iter()
                    .position(|colour| colour.0 == sign)
                    .unwrap_or(0),
            )
        };
        let mark = if cell == cursor {
            '>'
        } else if group.contains(&cell) {
            '+'
        } else {
            ' '
        };
        format!("{mark}{}", board.sign(cell).map_or(".".into(), tint))
    };
    let rows: Vec<String> = (1..=height)
        .map(|row| {
            (1..=width)
                .map(|column| tile(Move { row, column }))
                .collect()
        })
        .collect();
    let state = match group.len() {
        0 if board.groups().is_empty() => "Game over.".into(),
        0 => String::new(),
        size => format!("{size} tiles for {} points.", game.scoring.group(size)),
    };
    format!(
        "SameGame, {}   Score {score}\n\n{}\n\n{state} {notice}\n{KEYS}",
        game.scoring,
        rows.join("\n")
    )
}
