//! Cuts a full-width search into tasks, and puts their values back together.

use std::cell::OnceCell;
use std::collections::BinaryHeap;
use std::ops::Range;
use std::time::Duration;

use rustc_hash::FxHashMap;

use crate::search::tree::node::Expansion;
use crate::search::tree::sum_table::{Edge, SumTable};
use crate::search::{Goal, Node, Round, Searcher, StopCheck, Stopped, Value};
use crate::{Column, SIZE};

mod partial;

pub use partial::Guesses;

/// A node cheaper than this many waves is not worth cutting further.
const LEAST_COST: f64 = 1e5;
/// A task of this many waves takes far longer than its message does.
const WORTH_SENDING: f64 = 1e6;
/// A node with more children than this stays whole.
const MOST_EDGES: usize = 1 << 13;

/// Even a split into few pieces may hold this many nodes, since most children are tiny.
const SPARE_PARTS: usize = 1 << 15;

/// The top of a search tree. Runs of its leaves are the tasks.
///
/// It is unfolded and added up by the search's own code, so where it is cut changes no digit.
pub struct Split {
    goal: Goal,
    parts: Vec<TreeNode>,
    roots: Vec<usize>,
    /// The first column of each root.
    columns: Vec<Column>,
    /// The parts that are not unfolded, each once, depth first.
    leaves: Vec<usize>,
    tasks: Vec<SplitTask>,
    /// The leaves that each column needs, with their costs, once progress has been asked for.
    leaves_by_column: OnceCell<[Vec<(usize, f64)>; SIZE]>,
}

/// Neighbouring leaves, which are evaluated together.
#[derive(Clone, Debug, PartialEq)]
pub struct SplitTask {
    /// The first column that they were found under. Others may need them too.
    pub column: Column,
    /// Their places among all the leaves.
    pub leaves: Range<usize>,
}

struct TreeNode {
    node: Node,
    /// The node's own sums, and its edges with the part that each leads to.
    unfolded: Option<(SumTable, Vec<(Edge, usize)>)>,
}

impl Split {
    /// The most nodes in one task.
    pub const MOST_NODES_A_TASK: usize = 32;

    /// Unfolds the dearest node, again and again, until none is more than about one `pieces`-th
    /// of the work. Equal and mirrored nodes become one leaf. A round's `time`, if that is known,
    /// tells better than the nodes' own rough costs how small a task is still worth making.
    pub fn new(
        searcher: &mut Searcher,
        goal: &Goal,
        round: &Round,
        pieces: usize,
        time: Option<Duration>,
        check_stop: &mut StopCheck<'_>,
    ) -> Result<Self, Stopped> {
        let mut builder = Builder {
            goal,
            parts: Vec::new(),
            known: FxHashMap::default(),
            whole: BinaryHeap::new(),
            cost: 0.0,
        };
        let roots = round
            .nodes
            .iter()
            .map(|root| builder.part_for(root))
            .collect();
        // What the whole round's cost makes a wave, which takes about a nanosecond.
        let a_wave = |total: f64| time.map_or(1.0, |time| total / time.as_nanos() as f64);
        while let Some((cost, part)) = builder.whole.pop() {
            check_stop()?;
            let cost = f64::from_bits(cost);
            let node = builder.parts[part].node;
            let room = (16 * pieces).max(SPARE_PARTS);
            let is_dear = node.depth > 1
                && node.expansion(goal) == Expansion::FullWidth
                && cost > LEAST_COST * a_wave(builder.cost)
                && cost * pieces as f64 > builder.cost
                && builder.parts.len() < room;
            if is_dear && let Ok((sums, edges)) = searcher.expand(goal, &node, MOST_EDGES) {
                builder.cost -= cost;
                let edges = edges
                    .into_iter()
                    .map(|edge| (edge, builder.part_for(&edge.child)));
                builder.parts[part].unfolded = Some((sums, edges.collect()));
            }
        }
        let mut split = Self {
            goal: goal.clone(),
            parts: builder.parts,
            roots,
            columns: round.columns.clone(),
            leaves: Vec::new(),
            tasks: Vec::new(),
            leaves_by_column: OnceCell::new(),
        };
        split.make_tasks(
            (builder.cost / pieces as f64 / 2.0).max(WORTH_SENDING * a_wave(builder.cost)),
        );
        Ok(split)
    }

    /// Joins cheap leaves of one root into tasks of about that cost.
    fn make_tasks(&mut self, task_cost: f64) {
        let mut seen = vec![false; self.parts.len()];
        for (&root, &column) in self.roots.iter().zip(&self.columns) {
            let mut room = -1.0;
            for part in leaves_under(&self.parts, root, &mut seen) {
                let cost = self.parts[part].node.cost(&self.goal);
                let at = self.leaves.len();
                self.leaves.push(part);
                match self.tasks.last_mut() {
                    Some(task) if cost <= room && task.leaves.len() < Self::MOST_NODES_A_TASK => {
                        task.leaves.end += 1;
                    }
                    _ => {
                        self.tasks.push(SplitTask {
                            column,
                            leaves: at..at + 1,
                        });
                        room = task_cost;
                    }
                }
                room -= cost;
            }
        }
    }

    /// The tasks, in the order of the tree, so that neighbours have much in common.
    pub fn tasks(&self) -> &[SplitTask] {
        &self.tasks
    }

    /// The nodes that a task evaluates.
    pub fn nodes(&self, task: &SplitTask) -> Vec<Node> {
        let leaves = self.leaves[task.leaves.clone()].iter();
        leaves.map(|&part| self.parts[part].node).collect()
    }

    /// Puts the leaves' values in the places of their parts.
    fn by_part(&self, leaf_values: impl Iterator<Item = Option<Value>>) -> Vec<Option<Value>> {
        let mut values = vec![None; self.parts.len()];
        for (&part, value) in self.leaves.iter().zip(leaf_values) {
            values[part] = value;
        }
        values
    }

    /// `None` if a leaf under the part has no value.
    fn value(&self, part: usize, values: &mut [Option<Value>]) -> Option<Value> {
        if values[part].is_none() {
            let TreeNode { node, unfolded } = &self.parts[part];
            let (sums, edges) = unfolded.as_ref()?;
            let mut sums = sums.clone();
            for (edge, child) in edges {
                sums.add_child(edge, self.value(*child, values)?);
            }
            values[part] = Some(sums.value(&self.goal, 0, node));
        }
        values[part]
    }
}

/// The leaves under `root` that have not been `seen`, depth first.
fn leaves_under(parts: &[TreeNode], root: usize, seen: &mut [bool]) -> Vec<usize> {
    let mut pending = vec![root];
    let mut leaves = Vec::new();
    while let Some(part) = pending.pop() {
        match &parts[part].unfolded {
            _ if std::mem::replace(&mut seen[part], true) => {}
            Some((_, edges)) => pending.extend(edges.iter().map(|&(_, child)| child)),
            None => leaves.push(part),
        }
    }
    leaves
}

struct Builder<'a> {
    goal: &'a Goal,
    parts: Vec<TreeNode>,
    known: FxHashMap<u64, usize>,
    /// The parts not yet unfolded, by cost. Positive floats sort as their bits do.
    whole: BinaryHeap<(u64, usize)>,
    cost: f64,
}

impl Builder<'_> {
    fn part_for(&mut self, node: &Node) -> usize {
        *self.known.entry(node.key(self.goal)).or_insert_with(|| {
            let cost = node.cost(self.goal);
            self.cost += cost;
            self.whole.push((cost.to_bits(), self.parts.len()));
            self.parts.push(TreeNode {
                node: *node,
                unfolded: None,
            });
            self.parts.len() - 1
        })
    }
}
