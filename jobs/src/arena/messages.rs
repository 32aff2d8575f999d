//! Deals and records on the wire.

use std::sync::Arc;

use drop7_arena::tournament::Record;
use drop7_core::{Deal, Game, Number, SIZE, Script};
use drop7_proto::v1::task::Kind;
use drop7_proto::v1::{self};

use crate::wire::{BadMessage, MAX_SCORE, bad};

pub(super) fn encode_deal(deal: &Deal) -> Kind {
    match deal {
        Deal::Seeded(seed) => Kind::GameSeed(*seed),
        Deal::Scripted(script) => {
            let bytes = |numbers: &[Number], most| {
                numbers
                    .iter()
                    .take(most)
                    .map(|&number| number.into())
                    .collect()
            };
            let most = Game::MAX_MOVES as usize;
            Kind::Script(v1::Script {
                discs: bytes(&script.discs, most),
                hidden_rows: bytes(script.latent_rows.as_flattened(), most * SIZE),
                maximum_moves: script.maximum_moves,
            })
        }
        _ => unreachable!("the arena deals from a seed or a script"),
    }
}

pub(super) fn decode_deal(message: &Kind) -> Result<Option<Deal>, BadMessage> {
    Ok(match message {
        Kind::GameSeed(seed) => Some(Deal::Seeded(*seed)),
        Kind::Script(script) => Some(Deal::Scripted(Arc::new(decode_script(script)?))),
        _ => None,
    })
}

fn decode_script(script: &v1::Script) -> Result<Script, BadMessage> {
    let numbers = |bytes: &[u8], most: usize| {
        if bytes.len() > most {
            return Err(bad("the script is longer than any game"));
        }
        bytes
            .iter()
            .map(|&byte| Number::try_from(byte).map_err(bad))
            .collect::<Result<Vec<_>, _>>()
    };
    let most = Game::MAX_MOVES as usize;
    let hidden = numbers(&script.hidden_rows, most * SIZE)?;
    let (rows, []) = hidden.as_chunks::<SIZE>() else {
        return Err(bad("a row has seven numbers"));
    };
    Ok(Script {
        discs: numbers(&script.discs, most)?,
        latent_rows: rows.into(),
        maximum_moves: script.maximum_moves,
    })
}

pub(super) fn decode_record(record: &v1::GameRecord) -> Option<Record> {
    let &v1::GameRecord {
        score,
        moves,
        cpu_seconds,
        luck,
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
        && record.columns.len() == moves as usize
        && record
            .columns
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
        columns: record.columns.clone(),
    })
}
