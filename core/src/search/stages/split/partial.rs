//! What a split says while only some of its leaves have values.

use super::{Split, leaves_under};
use crate::search::sampling::estimate::LEAST_ERROR;
use crate::search::{Budget, Estimate, Node, NodeProgress, Objective, Searcher, Table, Value};
use crate::{Column, SIZE};

/// The playouts that each of the two guesses spends on a column, shared out by chance.
const GUESS_PLAYOUTS: f64 = (1 << 18) as f64;

/// Two independent quick samples of each leaf, which stand in for it until it has its value.
pub struct Guesses {
    samples: Vec<[Value; 2]>,
    /// For each root, the chance of reaching each part.
    chances: Vec<Vec<f64>>,
}

impl Split {
    /// How many leaves there are.
    pub fn leaves(&self) -> usize {
        self.leaves.len()
    }

    /// The share of each column's work that is done. A column that the round leaves out has none.
    pub fn done(&self, leaf_values: &[Option<Value>]) -> [Option<f64>; SIZE] {
        let values = self.by_part(leaf_values.iter().copied());
        let by_column = self.leaves_by_column.get_or_init(|| {
            Column::ALL.map(|column| {
                let mut seen = vec![false; self.parts.len()];
                let roots = self
                    .roots
                    .iter()
                    .zip(&self.columns)
                    .filter(|(_, own)| **own == column);
                let leaves =
                    roots.flat_map(|(&root, _)| leaves_under(&self.parts, root, &mut seen));
                leaves
                    .map(|part| (part, self.parts[part].node.cost(&self.goal)))
                    .collect()
            })
        });
        by_column.each_ref().map(|leaves| {
            let total: f64 = leaves.iter().map(|(_, cost)| cost).sum();
            let done = leaves.iter().filter(|&&(part, _)| values[part].is_some());
            (total > 0.0).then(|| done.fold(0.0, |sum, (_, cost)| sum + cost) / total)
        })
    }

    /// Guesses at the leaves of an exact search under `average`, which is a plain weighted sum of
    /// them. Any other has none.
    pub fn guesses(&self, searcher: &mut Searcher) -> Option<Guesses> {
        let is_exact = self.parts[self.roots[0]].node.budget == Budget::EXACT;
        if self.goal.objective != Objective::Average || !is_exact {
            return None;
        }
        let chances = Vec::from_iter(self.roots.iter().map(|&root| self.chances_from(root)));
        let table = Table::new(0);
        let guess = |&part: &usize| {
            let chance = chances.iter().map(|own| own[part]).fold(0.0, f64::max);
            let budget = Budget::LEAST.share((chance * GUESS_PLAYOUTS).max(1.0));
            // Seeds that no round of samples reaches.
            [u16::MAX, u16::MAX - 1].map(|seed| {
                let node = Node {
                    budget,
                    ..self.parts[part].node
                }
                .with_seed(seed);
                let value = searcher.evaluate(&self.goal, &node, &table, &mut || Ok(()));
                value.expect("nothing stops it")
            })
        };
        let samples = self.leaves.iter().map(guess).collect();
        Some(Guesses { samples, chances })
    }

    fn chances_from(&self, root: usize) -> Vec<f64> {
        let mut chances = vec![0.0; self.parts.len()];
        chances[root] = 1.0;
        for depth in (1..=self.parts[root].node.depth).rev() {
            for (at, part) in self.parts.iter().enumerate() {
                let unfolded = part.unfolded.iter().filter(|_| part.node.depth == depth);
                for (edge, child) in unfolded.flat_map(|(_, edges)| edges) {
                    chances[*child] += chances[at] * edge.chance;
                }
            }
        }
        chances
    }

    /// What is known of each root. With `guesses`, an unfinished one has its sum so far plus the
    /// guesses at its other leaves, whose error shrinks as they are replaced.
    pub fn readings(
        &self,
        leaf_values: &[Option<Value>],
        guesses: Option<&Guesses>,
    ) -> Vec<NodeProgress> {
        let mut values = self.by_part(leaf_values.iter().copied());
        let mut guessed = guesses.map(|guesses| {
            [0, 1].map(|side| {
                let leaves = leaf_values.iter().zip(&guesses.samples);
                self.by_part(leaves.map(|(known, samples)| known.or(Some(samples[side]))))
            })
        });
        let reading = |(at, &root): (usize, &usize)| {
            if let Some(value) = self.value(root, &mut values) {
                return Some(NodeProgress::Done(value));
            }
            let [first, second] = guessed
                .as_mut()?
                .each_mut()
                .map(|own| self.value(root, own));
            let (first, second) = first.zip(second)?;
            Some(NodeProgress::Partial(Estimate {
                points: first.points().midpoint(second.points()),
                std_error: self.error_of_guesses(at, leaf_values, guesses?)?,
                game_over: first.game_over().midpoint(second.game_over()),
            }))
        };
        let readings = self.roots.iter().enumerate().map(reading);
        readings
            .map(|own| own.unwrap_or(NodeProgress::Waiting))
            .collect()
    }

    /// The scatter of the guesses that are still in use. The last few may agree by luck, so they
    /// count for at least their share, by chance, of the scatter of all. `None` if even all are few.
    fn error_of_guesses(
        &self,
        root: usize,
        leaf_values: &[Option<Value>],
        guesses: &Guesses,
    ) -> Option<f64> {
        const LEAST_LEAVES: usize = 16;

        let (mut all, mut open) = (Scatter::default(), Scatter::default());
        for ((&part, known), samples) in self.leaves.iter().zip(leaf_values).zip(&guesses.samples) {
            let chance = guesses.chances[root][part];
            if chance > 0.0 {
                all.add(chance, samples);
                if known.is_none() {
                    open.add(chance, samples);
                }
            }
        }
        let variance = open.variance.max(all.variance * open.chance / all.chance);
        (all.leaves >= LEAST_LEAVES && variance > 0.0).then(|| variance.sqrt().max(LEAST_ERROR))
    }
}

/// How far the two guesses differ, over some of a root's leaves.
#[derive(Default)]
struct Scatter {
    leaves: usize,
    chance: f64,
    variance: f64,
}

impl Scatter {
    fn add(&mut self, chance: f64, [first, second]: &[Value; 2]) {
        let spread = chance * (first.points() - second.points()) / 2.0;
        self.leaves += 1;
        self.chance += chance;
        self.variance += spread * spread;
    }
}
