//! Scripts and records on the wire.

use drop7_arena::tournament::Record;
use drop7_core::{Game, Number, SIZE, Script};
use drop7_proto::v1;

use crate::wire::{BadMessage, MAX_SCORE, bad};

const MOST_DISCS: usize = Game::MAX_MOVES as usize;

pub(super) fn encode_script(script: &Script) -> v1::Script {
    let bytes = |numbers: &[Number], most| {
        numbers
            .iter()
            .take(most)
            .map(|&number| number.into())
            .collect()
    };
    v1::Script {
        discs: bytes(&script.discs, MOST_DISCS),
        hidden_rows: bytes(script.latent_rows.as_flattened(), MOST_DISCS * SIZE),
        maximum_moves: script.maximum_moves,
    }
}

pub(super) fn decode_script(script: &v1::Script) -> Result<Script, BadMessage> {
    let numbers = |bytes: &[u8], most: usize| {
        if bytes.len() > most {
            return Err(bad("the script is longer than any game"));
        }
        bytes
            .iter()
            .map(|&byte| Number::try_from(byte).map_err(bad))
            .collect::<Result<Vec<_>, _>>()
    };
    let hidden = numbers(&script.hidden_rows, MOST_DISCS * SIZE)?;
    let (rows, []) = hidden.as_chunks::<SIZE>() else {
        return Err(bad("a row has seven numbers"));
    };
    Ok(Script {
        discs: numbers(&script.discs, MOST_DISCS)?,
        latent_rows: rows.into(),
        maximum_moves: script.maximum_moves,
    })
}

pub(super) fn decode_record(record: v1::GameRecord) -> Option<Record> {
    let v1::GameRecord {
        score,
        moves,
        cpu_seconds,
        luck,
        columns,
        ..
    } = record;
    let (forecasts, rest) = record.forecasts.as_chunks::<2>();
    let (survival, odd) = record.survival.as_chunks::<3>();
    let is_sound = score < MAX_SCORE
        && moves <= Game::MAX_MOVES
        && (0.0..1e9).contains(&cpu_seconds)
        && luck.is_none_or(|luck| luck.abs() < MAX_SCORE as f64)
        && rest.is_empty()
        && odd.is_empty()
        && columns.len() == moves as usize
        && columns
            .bytes()
            .all(|column| (b'1'..=b'7').contains(&column))
        && survival.len() <= moves as usize
        && record
            .survival
            .iter()
            .all(|figure| (0.0..1e6).contains(figure))
        && forecasts.len() <= moves as usize;
    is_sound.then(|| Record {
        score,
        moves,
        cpu_seconds,
        luck,
        forecasts: forecasts.into(),
        survival: survival.into(),
        columns,
    })
}
