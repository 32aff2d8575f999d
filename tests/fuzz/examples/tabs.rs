//! What a browser tab says to its worker. The `tasks` target goes on from the decoded result.
#![no_main]

#[expect(
    dead_code,
    reason = "the worker's own messages are written, and not read"
)]
#[path = "../../../worker/src/browsers/messages.rs"]
mod messages;

use drop7_jobs::wire;
use drop7_proto::v1;
use messages::FromTab;

libfuzzer_sys::fuzz_target!(|text: &str| {
    match serde_json::from_str(text) {
        Ok(FromTab::Hello {
            name,
            moves_per_second,
            ..
        }) => {
            assert!(!drop7_text::printable(&name, 30).contains(char::is_control));
            assert!(moves_per_second.is_finite());
        }
        Ok(FromTab::Result { message, .. }) => {
            if let Ok(result) = wire::from_text::<v1::Result>(&message) {
                let text = wire::to_text(&result);
                let again: v1::Result = wire::from_text(&text).unwrap();
                assert_eq!(again.id, result.id);
            }
        }
        Ok(FromTab::Beat { .. } | FromTab::Pong) | Err(_) => {}
    }
});
