//! One picture of a watched window or a recording. The page keeps the follower, and sends it with each.

use std::time::Duration;

use drop7_core::Column;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::screen::Shown;
use crate::{Follower, InputError, Session, Source};

/// What the page asks of a [`Follower`].
#[derive(Deserialize)]
pub struct FollowRequest {
    session: Session,
    source: Source,
    /// The one from the last answer.
    follower: Option<Follower>,
    shown: Option<Shown>,
    milliseconds: u64,
    advised: Option<Column>,
}

impl FollowRequest {
    /// The follower and the game afterwards, and any news.
    pub fn answer(mut self) -> Result<Value, InputError> {
        let mut follower = self.follower.unwrap_or(Follower::new(self.source));
        let now = Duration::from_millis(self.milliseconds);
        let news = follower.see(&mut self.session, self.shown, now, self.advised)?;
        Ok(json!({ "follower": follower, "session": self.session, "news": news }))
    }
}
