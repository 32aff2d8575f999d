//! Gives each colour in board text a sign, and finds which sign stands for no tile.

use std::collections::BTreeSet;

use drop7_text::grid::Format;

use super::Board;
use crate::text::{BadText, rectangle, slip};

/// Signs that programs use both for a colour and for an empty cell.
const MAYBE_EMPTY: [&str; 5] = ["0", "⬛", "⬜", "⚫", "⚪"];

impl Board {
    /// Like `parse`, and also gives the lines, from 1, that were skipped as titles, rulers or captions.
    pub fn read(text: &str) -> Result<(Self, Vec<usize>), BadText> {
        let (mut rows, skipped) = rectangle(text, Format::Stacked)?;
        if let Some(empty) = sign_for_empty(&rows)? {
            rows.iter_mut()
                .flatten()
                .filter(|cell| **cell == empty)
                .for_each(String::clear);
        }
        Ok((Self::from_signs(&signs(&rows)?)?, skipped))
    }
}

/// On a board with no empty cell, a sign that never has a tile over it is no colour. A real colour
/// lies that way by chance only on a small board.
fn sign_for_empty(rows: &[Vec<String>]) -> Result<Option<String>, BadText> {
    let signs = BTreeSet::from_iter(rows.iter().flatten());
    let width = rows[0].len();
    if signs.iter().any(|sign| sign.is_empty()) || signs.len() < 2 || rows.len() < 2 {
        return Ok(None);
    }
    let cells = rows.len() * width;
    let mut found = None;
    for sign in signs {
        let count = rows.iter().flatten().filter(|&cell| cell == sign).count();
        let always_leads = |(first, second): (&String, &String)| second != sign || first == sign;
        let vertical = || {
            rows.windows(2)
                .flat_map(|pair| pair[0].iter().zip(&pair[1]))
        };
        let is_on_top = vertical().all(always_leads);
        let is_underneath = vertical().all(|(over, under)| always_leads((under, over)));
        let ends_rows = rows
            .iter()
            .flat_map(|row| row[1..].iter().zip(row))
            .all(always_leads);
        let is_ragged = rows
            .iter()
            .any(|row| row.contains(sign) && row.iter().any(|cell| cell != sign));
        let unclear = |how: &str| {
            Err(BadText::Unclear(format!(
                "{sign:?} could be a colour or an empty cell{how}; use . for empty, and letters for the tiles"
            )))
        };
        match MAYBE_EMPTY.contains(&&**sign) {
            true if is_on_top && cells >= 16 && (count >= 3 || cells >= 64) => {
                found = Some(sign.clone())
            }
            true if is_on_top => return unclear(""),
            true if (is_underneath || ends_rows) && count >= 3 && cells >= 16 => {
                return unclear(" of a board that is not printed top row first");
            }
            false if is_on_top && is_ragged && count >= 5 && cells >= 36 => return unclear(""),
            _ => {}
        }
    }
    Ok(found)
}

/// A word, a long number or an emoji gets its initial, or else a letter that is free.
fn signs(rows: &[Vec<String>]) -> Result<Vec<Vec<char>>, BadText> {
    let is_own_sign = |cell: &str| {
        cell.len() <= 1 || cell.chars().count() == 1 && !cell.starts_with(|sign| sign >= '\u{25a0}')
    };
    let own = rows.iter().flatten().filter(|cell| is_own_sign(cell));
    let mut taken: BTreeSet<char> = own
        .flat_map(|cell| cell.chars())
        .map(|sign| sign.to_ascii_uppercase())
        .collect();
    let has_plain_signs = !taken.is_empty();
    let mut named = Vec::<(&str, char)>::new();
    let mut signs = vec![Vec::new(); rows.len()];
    for (y, row) in rows.iter().enumerate() {
        for (x, cell) in row.iter().enumerate() {
            let known = named
                .iter()
                .find(|(name, _)| name.eq_ignore_ascii_case(cell));
            signs[y].push(match known {
                _ if is_own_sign(cell) => cell.chars().next().unwrap_or('.'),
                _ if cell.starts_with('-') => {
                    return Err(slip(y, x, format!("unknown negative number {cell:?}")));
                }
                _ if !cell.is_ascii() && has_plain_signs => {
                    return Err(slip(y, x, format!("unknown sign {cell:?}")));
                }
                Some(&(_, sign)) => sign,
                None => {
                    let initial = cell
                        .chars()
                        .next()
                        .filter(char::is_ascii_alphabetic)
                        .map(|sign| sign.to_ascii_uppercase());
                    let free = initial
                        .into_iter()
                        .chain('A'..='Z')
                        .find(|&sign| taken.insert(sign))
                        .ok_or_else(|| slip(y, x, "this makes more than 26 colours"))?;
                    named.push((cell, free));
                    free
                }
            });
        }
    }
    Ok(signs)
}
