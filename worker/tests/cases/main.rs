//! A worker in this process, with its clients on loopback.

mod browsers;
mod serving;
