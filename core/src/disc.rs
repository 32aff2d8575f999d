//! Discs and their numbers.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// The number on a disc, from 1 to 7.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "u8", into = "u8")]
pub struct Number(u8);

impl Number {
    /// The seven numbers, lowest first.
    pub const ALL: [Self; 7] = [
        Self(1),
        Self(2),
        Self(3),
        Self(4),
        Self(5),
        Self(6),
        Self(7),
    ];

    /// The number as printed on the disc.
    pub const fn get(self) -> usize {
        self.0 as usize
    }
}

impl TryFrom<u8> for Number {
    type Error = BadDisc;

    fn try_from(number: u8) -> Result<Self, BadDisc> {
        (1..=7)
            .contains(&number)
            .then_some(Self(number))
            .ok_or(BadDisc)
    }
}

impl From<Number> for u8 {
    fn from(number: Number) -> Self {
        number.0
    }
}

/// A disc as the player sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Disc {
    /// Shows its number, and can burst.
    Numbered(Number),
    /// Gray, two hits from opening.
    Solid,
    /// Gray, one hit from opening.
    Cracked,
}

impl Disc {
    /// Every disc that can be in hand: the numbers in order, then the solid gray.
    pub(crate) const DROPPABLE: [Self; 8] = {
        let mut discs = [Self::Solid; 8];
        let mut index = 0;
        while index < 7 {
            discs[index] = Self::Numbered(Number::ALL[index]);
            index += 1;
        }
        discs
    };

    /// The disc's digit in the 49-digit form: its number, 8 for solid or 9 for cracked.
    pub const fn digit(self) -> u32 {
        match self {
            Self::Numbered(number) => number.0 as u32,
            Self::Solid => 8,
            Self::Cracked => 9,
        }
    }

    /// The disc's sign in board text: its number, `X` for solid or `*` for cracked.
    pub const fn sign(self) -> char {
        match self {
            Self::Numbered(number) => (b'0' + number.0) as char,
            Self::Solid => 'X',
            Self::Cracked => '*',
        }
    }

    /// The inverse of [`digit`](Self::digit).
    pub fn from_digit(digit: u32) -> Option<Self> {
        match digit {
            1..=8 => Some(Self::DROPPABLE[digit as usize - 1]),
            9 => Some(Self::Cracked),
            _ => None,
        }
    }
}

/// The text names no disc that can be dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a disc is a number from 1 to 7, or \"gray\"")]
pub struct BadDisc;

/// Reads a disc in hand, so never a cracked one.
impl FromStr for Disc {
    type Err = BadDisc;

    fn from_str(text: &str) -> Result<Self, BadDisc> {
        match text.trim().to_ascii_lowercase().as_str() {
            "gray" | "grey" | "x" | "#" => Ok(Self::Solid),
            digit => {
                Number::try_from(digit.parse::<u8>().map_err(|_| BadDisc)?).map(Self::Numbered)
            }
        }
    }
}

impl fmt::Display for Disc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Numbered(number) => number.0.fmt(f),
            Self::Solid => f.pad("gray"),
            Self::Cracked => f.pad("cracked"),
        }
    }
}

impl TryFrom<String> for Disc {
    type Error = BadDisc;

    fn try_from(text: String) -> Result<Self, BadDisc> {
        text.parse()
    }
}

impl From<Disc> for String {
    fn from(disc: Disc) -> Self {
        disc.to_string()
    }
}
