//! A terminal's colour codes.

use std::collections::{BTreeMap, BTreeSet};

use super::{Block, Unclear};

/// Each sign that shows, with the escape sequences that last set its colour.
pub(super) fn plain_signs(mut line: &str) -> impl Iterator<Item = (char, &str)> {
    let mut colour = "";
    std::iter::from_fn(move || {
        let mut sequences = line;
        while let Some(rest) = line.strip_prefix("\u{1b}[") {
            let end = rest.find(|sign: char| !matches!(sign, '0'..='?'))?;
            line = rest.get(end + 1..).unwrap_or(&rest[end..]);
            if matches!(&rest[..end], "" | "0" | "00" | "39") {
                sequences = line;
            }
            colour = &sequences[..sequences.len() - line.len()];
        }
        let sign = line.chars().next()?;
        line = &line[sign.len_utf8()..];
        Some((sign, colour))
    })
}

/// Stripping colour is safe only if it told no two cells of one sign apart.
pub(super) fn check(text: &str, block: &Block) -> Result<(), Unclear> {
    /// A label or a cursor colours a sign once or twice.
    const OFTEN: usize = 3;

    let cells = block.rows.iter().flatten().filter(|cell| !super::is_empty_sign(cell));
    let signs: BTreeSet<char> = cells.flat_map(|cell| cell.chars()).collect();
    let mut counts: BTreeMap<(char, &str), usize> = BTreeMap::new();
    for (sign, colour) in text.lines().flat_map(plain_signs) {
        if signs.contains(&sign) && !colour.is_empty() {
            *counts.entry((sign, colour)).or_default() += 1;
        }
    }
    // With one sign for every tile, any second colour counts.
    let least = if signs.len() == 1 { 1 } else { OFTEN };
    let common: Vec<char> = counts
        .into_iter()
        .filter(|&(_, count)| count >= least)
        .map(|((sign, _), _)| sign)
        .collect();
    match common.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => Err(Unclear::Colours(pair[0])),
        None => Ok(()),
    }
}
