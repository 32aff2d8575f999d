//! What all the players of one arena have in common.

use drop7_core::{Deal, Game, Kernel, Mode, Opening, Rules};

use crate::luck::LuckMeter;

/// How games are set up and measured.
#[derive(Clone, Copy, Debug)]
pub struct Conditions {
    /// The rules.
    pub rules: Rules,
    /// How seeded games start.
    pub opening: Opening,
    /// Whether records include their luck.
    pub measures_luck: bool,
}

impl From<Mode> for Conditions {
    fn from(mode: Mode) -> Self {
        Self {
            rules: mode.into(),
            opening: Opening::Grays,
            measures_luck: false,
        }
    }
}

impl Conditions {
    /// The game of `deal`, before its first move.
    pub fn game(&self, deal: &Deal) -> Game {
        match deal {
            Deal::Seeded(seed) => Game::with_opening(self.rules, *seed, self.opening),
            _ => Game::new(self.rules, deal.clone()),
        }
    }

    /// The meter for one game, if luck is measured.
    pub fn meter(&self, kernel: Kernel) -> Option<LuckMeter> {
        self.measures_luck
            .then(|| LuckMeter::new(kernel, self.rules))
    }

    /// Names a player under these conditions. Saved results belong together only if their names
    /// are equal, so this text is part of the file's format.
    pub fn name(&self, player: &str) -> String {
        let mut name = format!("{player} --mode {}", self.rules.mode());
        if self.rules.mode() != Mode::Hardcore {
            name += &format!(" --gray-chance {}", self.rules.gray_chance());
        }
        if self.opening != Opening::Grays {
            name += &format!(" --opening {}", self.opening);
        }
        name
    }
}
