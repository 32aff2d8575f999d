//! What the page sends about a game, a rating or a drill.
#![no_main]

use drop7_session::{CoachRequest, FollowRequest, RatingRequest, StepRequest};

libfuzzer_sys::fuzz_target!(|json: &[u8]| {
    if let Ok(request) = serde_json::from_slice::<StepRequest>(json) {
        let _ = request.answer();
    }
    if let Ok(request) = serde_json::from_slice::<FollowRequest>(json) {
        let _ = request.answer();
    }
    if let Ok(request) = serde_json::from_slice::<RatingRequest>(json) {
        request.answer();
    }
    match serde_json::from_slice(json) {
        // That plays a whole game.
        Err(_) | Ok(CoachRequest::AdvisersScore(_)) => {}
        Ok(request) => drop(request.answer(None)),
    }
});
