//! A picture that the page sends to be read.

use drop7_core::Clock;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Example, Reading, Unreadable};

/// What the page asks of a picture.
#[derive(Deserialize)]
pub struct ReadRequest {
    /// A PNG, a JPEG or a WebP, in Base64.
    pub picture: String,
    #[serde(default)]
    examples: Vec<Example>,
    /// Whether to send each cell's thumbnail even if none is in doubt.
    #[serde(default)]
    thumbnails: bool,
}

impl ReadRequest {
    /// What the picture shows. `file` is its bytes, decoded from Base64.
    pub fn answer(&self, file: &[u8]) -> Result<Value, Unreadable> {
        let Reading {
            shown,
            thumbnails,
            hidden,
            ..
        } = Reading::new(file, &self.examples)?;
        let clock = shown.mode().and_then(|mode| shown.clock(mode));
        Ok(json!({
            "grid": shown.grid,
            "doubts": shown.doubts,
            "hidden": hidden,
            "at_rest": shown.board().is_ok(),
            "disc": shown.disc,
            "pips": shown.pips,
            "mode": shown.mode(),
            "mode_assumed": shown.leaves_mode_open(),
            "level": clock.map(Clock::level),
            "drops_left": clock.map(Clock::drops_left),
            "thumbnails": (self.thumbnails || !shown.doubts.is_empty()).then_some(thumbnails),
        }))
    }
}
