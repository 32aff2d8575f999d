//! What each key means.

use crossterm::event::KeyCode;
use drop7_core::{Cell, Column, Disc, Grid};
use drop7_session::{Input, Prompt, View};

use super::endings::Endings;

pub(super) enum Action {
    Enter(Input),
    /// The drop under way left this board.
    Settle(Grid),
    Undo,
    NewGame,
}

pub(super) struct Controls {
    /// Its column is where the disc drops; the whole cell is what editing changes.
    pub(super) cursor: Cell,
    pub(super) is_editing: bool,
    pub(super) wants_hints: bool,
    pub(super) is_following: bool,
    /// While a followed drop's grays are opening.
    pub(super) endings: Option<Endings>,
    /// Shown until the next key.
    pub(super) notice: String,
}

const CONFIRM_NEW: &str = "Press n again for a new game. This one is kept.";

impl Controls {
    pub(super) fn new(is_following: bool) -> Self {
        let cursor = Cell::new(Column::CENTRE_FIRST[0], 0).expect("the floor is on the board");
        Self {
            cursor,
            is_editing: false,
            wants_hints: is_following,
            is_following,
            endings: None,
            notice: String::new(),
        }
    }

    pub(super) fn press(&mut self, key: KeyCode, view: &View) -> Option<Action> {
        let notice = std::mem::take(&mut self.notice);
        match (key, &mut self.endings) {
            (KeyCode::Tab, Some(endings)) => endings.show_more(),
            (KeyCode::Char(digit @ '1'..='7'), Some(endings)) => {
                endings.press(digit as usize - '0' as usize);
                return endings.settled().map(Action::Settle);
            }
            _ => {}
        }
        match key {
            KeyCode::Left => self.step(-1, 0),
            KeyCode::Right => self.step(1, 0),
            KeyCode::Up if self.is_editing => self.step(0, 1),
            KeyCode::Down if self.is_editing => self.step(0, -1),
            KeyCode::Enter | KeyCode::Esc if self.is_editing => self.is_editing = false,
            KeyCode::Down | KeyCode::Enter | KeyCode::Char(' ') => {
                return Some(Action::Enter(Input::Column(self.cursor.column())));
            }
            KeyCode::Char('e') if self.is_following => self.is_editing ^= true,
            KeyCode::Char('h') => self.wants_hints ^= true,
            KeyCode::Char('u') | KeyCode::Backspace => return Some(Action::Undo),
            KeyCode::Char('n') if notice == CONFIRM_NEW || view.prompt == Prompt::Nothing => {
                return Some(Action::NewGame);
            }
            KeyCode::Char('n') => self.notice = CONFIRM_NEW.into(),
            KeyCode::Char(sign) => {
                return self.sign(sign, view).map(Action::Enter);
            }
            _ => {}
        }
        None
    }

    fn step(&mut self, right: isize, up: isize) {
        self.cursor = self.cursor.step(right, up).unwrap_or(self.cursor);
    }

    fn sign(&mut self, sign: char, view: &View) -> Option<Input> {
        let level = view.clock.level();
        let drops_left = view.clock.drops_left();
        let set_clock = |level, drops_left| Some(Input::Clock { level, drops_left });
        let digit = match sign {
            '+' | '=' => return set_clock(level, Some(drops_left + 1)),
            '-' => return set_clock(level, Some(drops_left - 1)),
            ']' => return set_clock(level + 1, None),
            '[' => return set_clock(level - 1, None),
            'x' | 'g' | '#' => 8,
            '*' => 9,
            '.' => 0,
            _ => sign.to_digit(10)?,
        };
        if self.is_editing {
            let mut grid = view.grid;
            grid[self.cursor] = Disc::from_digit(digit);
            self.cursor = Cell::all()
                .nth(self.cursor.index() + 1)
                .unwrap_or(self.cursor);
            return Some(Input::Board(grid));
        }
        match (view.prompt, Disc::from_digit(digit)?) {
            (Prompt::Column, Disc::Numbered(_)) => Column::try_from(digit).ok().map(Input::Column),
            (_, Disc::Cracked) => None,
            (_, disc) => Some(Input::Disc(disc)),
        }
    }
}
