//! What differs between the modes, and what things pay.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Disc;

/// What a cascade pays for emptying the board.
pub(crate) const CLEAR_BONUS: u32 = 70_000;

/// What each disc of wave n pays: floor(7·n^2.5), which is floor(√(49·n⁵)).
/// A move has at most 56 discs to burst, so at most 56 waves.
pub(crate) const WAVE_POINTS: [u32; 64] = {
    let mut points = [0; 64];
    let mut wave = 0;
    while wave < points.len() {
        points[wave] = (49 * (wave as u64).pow(5)).isqrt() as u32;
        wave += 1;
    }
    points
};

/// A way to play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", try_from = "String")]
#[non_exhaustive]
pub enum Mode {
    /// Five drops a level, and every dropped disc has a number.
    #[default]
    Hardcore,
    /// Levels shrink from 30 drops to 5, and some dropped discs are gray.
    Normal,
    /// Normal's rules. The app deals the same discs every game.
    Sequence,
}

impl Mode {
    /// Levels have shrunk to five drops by this one, in every mode.
    pub const LAST_LEVEL_TO_DIFFER: u32 = 26;

    /// Its name in a sentence, such as "Hardcore".
    pub fn name(self) -> &'static str {
        match self {
            Self::Hardcore => "Hardcore",
            Self::Normal => "Normal",
            Self::Sequence => "Sequence",
        }
    }

    /// How many drops `level` has.
    pub fn drops_in(self, level: u32) -> u32 {
        match self {
            Self::Hardcore => 5,
            Self::Normal | Self::Sequence => 31_u32.saturating_sub(level).max(5),
        }
    }

    /// What surviving a rise pays.
    pub(crate) fn level_bonus(self) -> u32 {
        match self {
            Self::Hardcore => 17_000,
            Self::Normal | Self::Sequence => 7_000,
        }
    }
}

impl FromStr for Mode {
    type Err = BadRules;

    fn from_str(text: &str) -> Result<Self, BadRules> {
        match text.to_ascii_lowercase().as_str() {
            "hardcore" | "blitz" => Ok(Self::Hardcore),
            "normal" | "classic" => Ok(Self::Normal),
            "sequence" => Ok(Self::Sequence),
            _ => Err(BadRules::Mode),
        }
    }
}

impl TryFrom<String> for Mode {
    type Error = BadRules;

    fn try_from(text: String) -> Result<Self, BadRules> {
        text.parse()
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The rules asked for do not exist.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadRules {
    /// No such mode.
    #[error("the modes are hardcore (or blitz), normal (or classic) and sequence")]
    Mode,
    /// The gray chance is no probability.
    #[error("the gray chance must be from 0 to 1")]
    GrayChance,
}

/// A mode, and how often it deals a gray.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    mode: Mode,
    gray_chance: f64,
}

impl Rules {
    /// The real Sequence mode deals 213 grays in 680 drops.
    pub const DEFAULT_GRAY_CHANCE: f64 = 0.31;

    /// Hardcore deals no grays, whatever `gray_chance` says.
    pub fn new(mode: Mode, gray_chance: f64) -> Result<Self, BadRules> {
        if !(0.0..=1.0).contains(&gray_chance) {
            return Err(BadRules::GrayChance);
        }
        Ok(Self {
            mode,
            gray_chance: if mode == Mode::Hardcore {
                0.0
            } else {
                gray_chance
            },
        })
    }

    /// The mode.
    pub fn mode(self) -> Mode {
        self.mode
    }

    /// The chance that the next disc is gray.
    pub fn gray_chance(self) -> f64 {
        self.gray_chance
    }

    /// The chance that the next disc is `disc`.
    #[inline]
    pub fn chance_of(self, disc: Disc) -> f64 {
        if disc == Disc::Solid {
            self.gray_chance
        } else {
            (1.0 - self.gray_chance) * (1.0 / 7.0)
        }
    }

    /// Whether the mode ever puts `disc` in hand.
    pub fn can_deal(self, disc: Disc) -> bool {
        disc != Disc::Cracked && (disc != Disc::Solid || self.mode != Mode::Hardcore)
    }

    /// The discs that can be dealt.
    pub fn discs(self) -> &'static [Disc] {
        &Disc::DROPPABLE[..if self.gray_chance > 0.0 { 8 } else { 7 }]
    }
}

impl From<Mode> for Rules {
    fn from(mode: Mode) -> Self {
        Self::new(mode, Self::DEFAULT_GRAY_CHANCE).expect("the default is a probability")
    }
}
