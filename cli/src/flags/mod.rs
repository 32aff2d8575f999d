//! Flags that several commands share.

mod cluster;
mod file;
mod machine;
mod rules;
mod search;

pub(crate) use cluster::{ClusterFlags, DiscoveryFlags};
pub(crate) use drop7_proto::Address;
pub(crate) use file::{is_stream, named_file};
pub(crate) use machine::{MachineFlags, ThreadFlags, kernel};
pub(crate) use rules::RulesFlags;
pub(crate) use search::{SearchFlags, parse_time};
