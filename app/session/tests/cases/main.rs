//! A session, its follower and its reader of pictures, from outside.

mod follower;
mod library;
mod reading;
mod replies;
mod rhythm;
mod session;
