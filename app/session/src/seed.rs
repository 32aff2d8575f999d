//! A seed in JSON. One that a browser would round, and so deal another game from, is written as text.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

/// JavaScript's `Number.MAX_SAFE_INTEGER`.
const LARGEST_EXACT: u64 = (1 << 53) - 1;

pub(crate) fn serialize<S: Serializer>(
    seed: &Option<u64>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match seed {
        Some(large) if *large > LARGEST_EXACT => serializer.collect_str(large),
        _ => seed.serialize(serializer),
    }
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<u64>, D::Error> {
    let seed = match Value::deserialize(deserializer)? {
        Value::Null => return Ok(None),
        Value::String(digits) => digits.parse().ok(),
        other => other.as_u64(),
    };
    let refusal = || D::Error::custom(format!("a seed is a whole number from 0 to {}", u64::MAX));
    seed.map(Some).ok_or_else(refusal)
}
