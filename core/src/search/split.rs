//! Cuts a full-width search into tasks, and puts their values back together.

use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::node::Method;
use super::sum_table::{Edge, SumTable};
use super::{Goal, Node, Searcher, StopCheck, Stopped, Value};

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
    leaves: Vec<usize>,
    /// Cheap leaves are joined into tasks of about this cost.
    task_cost: f64,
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
    /// of the work. Equal and mirrored nodes become one leaf.
    pub fn new(
        searcher: &mut Searcher,
        goal: &Goal,
        roots: &[Node],
        pieces: usize,
        check_stop: &mut StopCheck<'_>,
    ) -> Result<Self, Stopped> {
        let mut builder = Builder {
            goal,
            parts: Vec::new(),
            known: FxHashMap::default(),
            whole: BinaryHeap::new(),
            cost: 0.0,
        };
        let roots: Vec<usize> = roots.iter().map(|root| builder.part_for(root)).collect();
        while let Some((cost, part)) = builder.whole.pop() {
            check_stop()?;
            let cost = f64::from_bits(cost);
            let node = builder.parts[part].node;
            let room = (16 * pieces).max(SPARE_PARTS);
            let is_dear = node.depth > 1
                && node.method(goal) == Method::FullWidth
                && cost > LEAST_COST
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
        let leaves = leaves(&builder.parts, &roots);
        let task_cost = (builder.cost / pieces as f64 / 2.0).max(WORTH_SENDING);
        Ok(Self {
            goal: goal.clone(),
            parts: builder.parts,
            roots,
            leaves,
            task_cost,
        })
    }

    /// The nodes to evaluate, in the order of the tree, so that neighbours have much in common.
    pub fn tasks(&self) -> Vec<Vec<Node>> {
        let mut tasks = Vec::<Vec<Node>>::new();
        let mut room = 0.0;
        for node in self.leaves.iter().map(|&part| self.parts[part].node) {
            // A first column is never joined with another.
            let cost = if node.first_drop.is_some() {
                f64::MAX
            } else {
                node.cost(&self.goal)
            };
            match tasks.last_mut() {
                Some(task) if cost <= room && task.len() < Self::MOST_NODES_A_TASK => {
                    task.push(node)
                }
                _ => {
                    tasks.push(vec![node]);
                    room = self.task_cost;
                }
            }
            room -= cost;
        }
        tasks
    }

    /// The roots' values, given those of the tasks' nodes, in order.
    ///
    /// # Panics
    ///
    /// If there are fewer values than nodes.
    pub fn combine(&self, leaf_values: &[Value]) -> Vec<Value> {
        let mut values = vec![None; self.parts.len()];
        for (&part, &value) in self.leaves.iter().zip(leaf_values) {
            values[part] = Some(value);
        }
        self.roots
            .iter()
            .map(|&root| self.value(root, &mut values))
            .collect()
    }

    fn value(&self, part: usize, values: &mut [Option<Value>]) -> Value {
        if let Some(value) = values[part] {
            return value;
        }
        let TreeNode { node, unfolded } = &self.parts[part];
        let (sums, edges) = unfolded.as_ref().expect("every leaf has a value");
        let mut sums = sums.clone();
        for (edge, child) in edges {
            sums.add_child(edge, self.value(*child, values));
        }
        *values[part].insert(sums.value(&self.goal, 0, node))
    }
}

/// The parts that are not unfolded, each once, depth first.
fn leaves(parts: &[TreeNode], roots: &[usize]) -> Vec<usize> {
    let mut pending = roots.to_vec();
    let mut seen = vec![false; parts.len()];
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
