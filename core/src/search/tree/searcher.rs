//! The search: unfold a batch of nodes, find their children's values, and add up.

use rustc_hash::FxHashMap;

use super::full_width::{Flush, FullWidth};
use super::node::Expansion;
use super::play_out::play_out;
use super::selective::Selective;
use super::sum_table::{Edge, SumTable};
use crate::kernel::{Kernel, Reveals};
use crate::search::{Goal, Node, Table, Value};

/// Nodes unfolded together.
const BATCH: usize = 48;

/// The search was told to stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the search was stopped")]
pub struct Stopped;

/// Called every few microseconds of a search. An error stops it.
pub type StopCheck<'a> = dyn FnMut() -> Result<(), Stopped> + 'a;

/// One thread's working memory for searching.
pub struct Searcher {
    kernel: Kernel,
    /// Spare plies. A search takes one for each level it goes down.
    plies: Vec<Ply>,
    pub(crate) selective: Selective,
    reveals: Reveals,
}

struct Ply {
    full_width: FullWidth,
    sums: SumTable,
    children: Children,
}

/// The work of finding values for one list of edges.
#[derive(Default)]
struct Children {
    keys: Vec<u64>,
    /// The nodes that the table lacks, each once, and their keys and values.
    missing: Vec<Node>,
    missing_keys: Vec<u64>,
    values: Vec<Value>,
    place_of_key: FxHashMap<u64, usize>,
    /// An edge, and the missing node that it waits for.
    waiting: Vec<(usize, usize)>,
}

struct SearchScope<'a, 'b> {
    goal: &'a Goal,
    table: &'a Table,
    check_stop: &'a mut StopCheck<'b>,
}

impl Searcher {
    /// A searcher that runs on `kernel`.
    pub fn new(kernel: Kernel) -> Self {
        Self {
            kernel,
            plies: Vec::new(),
            selective: Selective::new(kernel),
            reveals: Reveals::default(),
        }
    }

    /// The value of `node`. The table changes how long that takes, and never the answer.
    pub fn evaluate(
        &mut self,
        goal: &Goal,
        node: &Node,
        table: &Table,
        check_stop: &mut StopCheck<'_>,
    ) -> Result<Value, Stopped> {
        let key = [node.key(goal)];
        let mut values = Vec::new();
        table.look_up(&key, |_, found| values.extend(found));
        if values.is_empty() {
            self.solve(
                &mut SearchScope {
                    goal,
                    table,
                    check_stop,
                },
                &[*node],
                &mut values,
            )?;
            table.store(&key, &values);
        }
        Ok(values[0])
    }

    /// One step of a full-width search with no recursion: a node's own sums, and the edges to add to them.
    /// Fails if there are more than `most` edges.
    pub(crate) fn expand(
        &mut self,
        goal: &Goal,
        node: &Node,
        most: usize,
    ) -> Result<(SumTable, Vec<Edge>), Stopped> {
        let mut sums = SumTable::default();
        let mut all = Vec::new();
        let mut flushes = 0;
        sums.reset(goal, &[*node]);
        let flush = &mut |edges: &[Edge], _: &mut SumTable| {
            all.extend_from_slice(edges);
            flushes += 1;
            if all.len().max(16 * flushes) > most {
                Err(Stopped)
            } else {
                Ok(())
            }
        };
        let mut ply = self.take_ply();
        let unfolded = ply.full_width.unfold(goal, &[*node], &mut sums, flush);
        self.plies.push(ply);
        unfolded?;
        Ok((sums, all))
    }

    fn take_ply(&mut self) -> Ply {
        self.plies.pop().unwrap_or_else(|| Ply {
            full_width: FullWidth::new(self.kernel),
            sums: SumTable::default(),
            children: Children::default(),
        })
    }

    /// Appends the value of each node, without asking the table about them.
    fn solve(
        &mut self,
        scope: &mut SearchScope<'_, '_>,
        nodes: &[Node],
        values: &mut Vec<Value>,
    ) -> Result<(), Stopped> {
        let goal = scope.goal;
        let expansion = nodes[0].expansion(goal);
        if expansion == Expansion::Estimate {
            self.selective.estimate(goal, nodes, values);
            return (scope.check_stop)();
        }
        if expansion == Expansion::PlayOut {
            values.extend(
                nodes
                    .iter()
                    .map(|node| play_out(self.kernel, goal, node, &mut self.reveals)),
            );
            return (scope.check_stop)();
        }
        let mut ply = self.take_ply();
        let Ply {
            full_width,
            sums,
            children,
        } = &mut ply;
        sums.reset(goal, nodes);
        let unfolded = if expansion == Expansion::Selective {
            let edges = self.selective.unfold(goal, &nodes[0], sums);
            self.add_children(scope, &edges, sums, children)
        } else {
            let flush: &mut Flush<'_> =
                &mut |edges, sums| self.add_children(scope, edges, sums, children);
            full_width.unfold(goal, nodes, sums, flush)
        };
        self.kernel.compiled_for(
            #[inline(always)]
            || {
                for (index, node) in nodes.iter().enumerate() {
                    values.push(sums.value(goal, index, node));
                }
            },
        );
        self.plies.push(ply);
        unfolded
    }

    /// Adds each edge's value to the sum table, searching the children that the table lacks.
    fn add_children(
        &mut self,
        scope: &mut SearchScope<'_, '_>,
        edges: &[Edge],
        sums: &mut SumTable,
        children: &mut Children,
    ) -> Result<(), Stopped> {
        (scope.check_stop)()?;
        if edges.is_empty() {
            return Ok(());
        }
        children.look_up(scope, edges, sums);
        let Children {
            missing,
            missing_keys,
            values,
            waiting,
            ..
        } = children;
        let goal = scope.goal;
        for alike in missing.chunk_by(|a, b| a.expansion(goal) == b.expansion(goal)) {
            let batch = if alike[0].expansion(goal) == Expansion::Selective {
                1
            } else {
                BATCH
            };
            for nodes in alike.chunks(batch) {
                let first = values.len();
                self.solve(scope, nodes, values)?;
                scope
                    .table
                    .store(&missing_keys[first..values.len()], &values[first..]);
            }
        }
        for &(edge, place) in waiting.iter() {
            sums.add_child(&edges[edge], values[place]);
        }
        Ok(())
    }
}

impl Children {
    /// Adds the values that the table has, and lists the rest.
    fn look_up(&mut self, scope: &SearchScope<'_, '_>, edges: &[Edge], sums: &mut SumTable) {
        let Self {
            keys,
            missing,
            missing_keys,
            values,
            place_of_key,
            waiting,
        } = self;
        keys.clear();
        keys.extend(edges.iter().map(|edge| edge.child.key(scope.goal)));
        missing.clear();
        missing_keys.clear();
        values.clear();
        place_of_key.clear();
        waiting.clear();
        scope.table.look_up(keys, |edge, found| match found {
            Some(value) => sums.add_child(&edges[edge], value),
            None => {
                let place = *place_of_key.entry(keys[edge]).or_insert_with(|| {
                    missing.push(edges[edge].child);
                    missing_keys.push(keys[edge]);
                    missing.len() - 1
                });
                waiting.push((edge, place));
            }
        });
    }
}
