//! The real binary, as its users run it. All traffic stays on loopback.

mod arena;
mod cluster;
mod harness;
mod impostor;
mod pairing;
mod solve;
mod train;
mod worker;
