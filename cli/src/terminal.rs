//! A full-screen terminal that is put back however the program ends.

use std::io::{IsTerminal, Write, stdout};
use std::time::Duration;

use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use crossterm::style::{Color, Stylize};
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, queue};
use drop7_coordinator::{Stop, household};

use crate::failure::bad_input;
use crate::interrupt;

/// What a wait for a key ended with.
pub(crate) enum Key {
    Pressed(KeyCode),
    /// `q`, Ctrl-C or a signal.
    Quit,
    /// Time passed, or the window changed.
    Nothing,
}

pub(crate) struct Terminal {
    signalled: Stop,
    shown: String,
}

impl Terminal {
    pub(crate) fn open() -> anyhow::Result<Self> {
        if !stdout().is_terminal() {
            return Err(bad_input("this game needs a terminal"));
        }
        let opened = Self {
            signalled: interrupt::stop_flag()?,
            shown: String::new(),
        };
        // Restoring first keeps a panic's message on the screen that stays.
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
        }));
        std::thread::Builder::new().spawn(exit_once_closed)?;
        terminal::enable_raw_mode()?;
        execute!(stdout(), EnterAlternateScreen, cursor::Hide)?;
        Ok(opened)
    }

    pub(crate) fn draw(&mut self, screen: String) -> anyhow::Result<()> {
        if screen != self.shown {
            let mut frame = Vec::new();
            for (row, line) in (0..).zip(screen.lines()) {
                queue!(
                    frame,
                    cursor::MoveTo(0, row),
                    crossterm::style::Print(line),
                    Clear(ClearType::UntilNewLine)
                )?;
            }
            queue!(frame, Clear(ClearType::FromCursorDown))?;
            stdout().write_all(&frame)?;
            stdout().flush()?;
            self.shown = screen;
        }
        Ok(())
    }

    /// Waits for `time`, or less if a key is pressed, which is left to be read.
    pub(crate) fn pause(&self, time: Duration) -> anyhow::Result<()> {
        Ok(event::poll(time).map(drop)?)
    }

    pub(crate) fn key(&mut self) -> anyhow::Result<Key> {
        if self.signalled.is_raised() {
            return Ok(Key::Quit);
        }
        if !event::poll(Duration::from_millis(50))? {
            return Ok(Key::Nothing);
        }
        Ok(match event::read()? {
            Event::Key(key) if key.kind != KeyEventKind::Release => match key.code {
                KeyCode::Char('c' | 'd') if key.modifiers.contains(KeyModifiers::CONTROL) => {
                    Key::Quit
                }
                KeyCode::Char('q' | 'Q') => Key::Quit,
                KeyCode::Char(sign) => Key::Pressed(KeyCode::Char(sign.to_ascii_lowercase())),
                code => Key::Pressed(code),
            },
            Event::Resize(..) => {
                self.shown.clear();
                Key::Nothing
            }
            _ => Key::Nothing,
        })
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

/// With SIGHUP ignored, nothing else tells of a closed terminal, and reading its keys never returns.
fn exit_once_closed() {
    while stdout().is_terminal() {
        std::thread::sleep(Duration::from_millis(200));
    }
    std::process::exit(129);
}

fn restore() {
    let _ = execute!(stdout(), cursor::Show, LeaveAlternateScreen);
    let _ = terminal::disable_raw_mode();
}

/// `text` in one of seven colours, unless `NO_COLOR` is set.
pub(crate) fn tinted(text: &str, tint: usize) -> String {
    const TINTS: [Color; 7] = [
        Color::Green,
        Color::Yellow,
        Color::AnsiValue(208),
        Color::Red,
        Color::Magenta,
        Color::Cyan,
        Color::Blue,
    ];
    if household::variable("NO_COLOR").is_some() {
        return text.into();
    }
    text.with(TINTS[tint % TINTS.len()]).bold().to_string()
}
