//! A session, its follower and its reader of pictures, from outside.

mod coach;
mod follower;
mod library;
mod reading;
mod reasons;
mod replies;
mod rhythm;
mod session;
