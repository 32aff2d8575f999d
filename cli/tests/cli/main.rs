//! The real binary, as its users run it. All traffic stays on loopback.

mod arena;
mod batch;
mod boards;
mod cluster;
mod engines;
mod files;
mod flags;
mod formats;
mod grpc;
mod harness;
mod impostor;
mod manual;
mod outputs;
mod pairing;
mod pictures;
mod plan;
mod progress;
mod puzzles;
mod review;
mod serve;
#[cfg(unix)]
mod signals;
mod site;
mod solve;
mod train;
mod worker;
