//! A search from start to end.

pub(crate) mod driver;
pub(crate) mod rounds;
pub(crate) mod split;
pub(crate) mod time_manager;
