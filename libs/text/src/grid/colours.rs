//! A terminal's colour codes.

use std::collections::{BTreeMap, BTreeSet};

use anstream::adapter::WinconBytes;

use super::{Block, Unclear};

/// Stripping colour is safe only if it told no two cells of one sign apart.
pub(super) fn check(text: &str, block: &Block) -> Result<(), Unclear> {
    /// A label or a cursor colours a sign once or twice.
    const OFTEN: usize = 3;

    let cells = block
        .rows
        .iter()
        .flatten()
        .filter(|cell| !super::is_empty_sign(cell));
    let signs: BTreeSet<char> = cells.flat_map(|cell| cell.chars()).collect();
    let mut counts = BTreeMap::new();
    for (style, run) in WinconBytes::new().extract_next(text.as_bytes()) {
        for sign in run.chars() {
            if signs.contains(&sign) && !style.is_plain() {
                *counts.entry((sign, style)).or_insert(0) += 1;
            }
        }
    }
    // With one sign for every tile, any second colour counts.
    let least = if signs.len() == 1 { 1 } else { OFTEN };
    let mut coloured = BTreeSet::new();
    for ((sign, _), count) in counts {
        if count >= least && !coloured.insert(sign) {
            return Err(Unclear::Colours(sign));
        }
    }
    Ok(())
}

/// Stripping colour would leave nothing of cells that are drawn as coloured spaces.
pub(super) fn check_spaces(text: &str, block: &Block) -> Result<(), Unclear> {
    /// Beside rows of signs, this many may be a ground and a cursor.
    const DECORATIVE: usize = 2;

    let mut runs = WinconBytes::new();
    let spaces = runs
        .extract_next(text.as_bytes())
        .filter(|(_, run)| run.contains(' ') && run.trim().is_empty());
    let colours = BTreeSet::from_iter(spaces.filter_map(|(style, _)| style.get_bg_color()));
    match colours.len() > block.rows.len().min(DECORATIVE) {
        true => Err(Unclear::ColouredSpaces),
        false => Ok(()),
    }
}
