//! The value of one node: the tree under it, searched on one thread.

pub(crate) mod decision;
pub(crate) mod full_width;
pub(crate) mod lookahead;
pub(crate) mod node;
mod play_out;
pub(crate) mod searcher;
pub(crate) mod selective;
pub(crate) mod sum_table;
pub(crate) mod table;
pub(crate) mod value;
