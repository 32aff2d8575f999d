//! A probability, as people write it.

use std::str::FromStr;

/// Such as `0.125`, `0,125`, `1/8` or `12.5%`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chance(pub f64);

impl FromStr for Chance {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (part, whole) = match text.trim().strip_suffix('%') {
            Some(percent) => (percent, "100"),
            None => text.split_once('/').unwrap_or((text, "1")),
        };
        let number = |text: &str| text.trim().replace(',', ".").parse::<f64>().ok();
        let (part, whole) = number(part)
            .zip(number(whole))
            .ok_or("give a chance such as 0.125, 1/8 or 12.5%")?;
        Ok(Self(part / whole))
    }
}
