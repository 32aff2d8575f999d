//! The naive player picks a PAM at random, steps to a random unvisited neighbour of the next
//! colour, and starts again at a dead end.

use serde::Serialize;

use super::{Grid, Sequence};

/// The most partial paths that an exact cost follows.
const MAX_STEPS: u64 = 100_000_000;

/// How hard a sequence is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Cost {
    /// Cells touched in an attempt, over the chance that it succeeds. `None` if none can.
    pub cost: Option<f64>,
    /// The chance that an attempt succeeds.
    pub success_chance: f64,
    /// Mean cells touched in an attempt, the PAM included.
    pub mean_cells: f64,
    /// The sequence's rarity: how many paths spell it. A simulation does not count them.
    pub paths: Option<u64>,
}

impl Cost {
    fn new(mean_cells: f64, success_chance: f64, paths: Option<u64>) -> Self {
        Self {
            cost: (success_chance > 0.0).then(|| mean_cells / success_chance),
            success_chance,
            mean_cells,
            paths,
        }
    }
}

/// There are too many partial paths to follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this sequence has over {MAX_STEPS} partial paths; estimate its cost with --simulate")]
pub struct TooHard;

/// The neighbours that a path at `at` can go on to.
fn choices<'a>(
    grid: &'a Grid,
    at: usize,
    colour: u8,
    visited: &'a [bool],
) -> impl Iterator<Item = usize> + Clone + 'a {
    grid.neighbours[at]
        .iter()
        .copied()
        .filter(move |&next| grid.signs[next] == char::from(colour) && !visited[next])
}

struct Walk<'a> {
    grid: &'a Grid,
    visited: Vec<bool>,
    steps: u64,
    cells: f64,
    success: f64,
    paths: u64,
}

impl Walk<'_> {
    /// A cell reached with some chance adds that much to the mean cells touched.
    fn reach(&mut self, at: usize, chance: f64, rest: &[u8]) -> Result<(), TooHard> {
        self.cells += chance;
        self.steps += 1;
        let Some((&colour, rest)) = rest.split_first() else {
            self.success += chance;
            self.paths += 1;
            return Ok(());
        };
        if self.steps > MAX_STEPS {
            return Err(TooHard);
        }
        let mut nexts = [0; 6];
        let mut count = 0;
        for next in choices(self.grid, at, colour, &self.visited) {
            nexts[count] = next;
            count += 1;
        }
        for &next in &nexts[..count] {
            self.visited[next] = true;
            self.reach(next, chance / count as f64, rest)?;
            self.visited[next] = false;
        }
        Ok(())
    }
}

/// The exact cost, from every attempt that could be made.
pub fn cost(grid: &Grid, sequence: &Sequence) -> Result<Cost, TooHard> {
    let mut walk = Walk {
        grid,
        visited: vec![false; grid.signs.len()],
        steps: 0,
        cells: 0.0,
        success: 0.0,
        paths: 0,
    };
    let pams = grid.pams();
    for &pam in &pams {
        walk.reach(pam, 1.0 / pams.len() as f64, sequence.0.as_bytes())?;
    }
    Ok(Cost::new(
        walk.cells,
        walk.success.min(1.0),
        Some(walk.paths),
    ))
}

/// An estimate of the same cost, from random attempts.
pub fn simulate(grid: &Grid, sequence: &Sequence, attempts: u32, seed: u64) -> Cost {
    let pams = grid.pams();
    let mut random = fastrand::Rng::with_seed(seed);
    let mut visited = vec![false; grid.signs.len()];
    let mut path = Vec::<usize>::new();
    let mut cells = 0;
    let mut successes = 0_u32;
    for _ in 0..attempts {
        path.extend(random.choice(&pams));
        while let Some((&at, &colour)) = path
            .last()
            .zip(sequence.0.as_bytes().get(path.len().wrapping_sub(1)))
        {
            let count = choices(grid, at, colour, &visited).count();
            let Some(next) = choices(grid, at, colour, &visited).nth(random.usize(..count.max(1)))
            else {
                break;
            };
            visited[next] = true;
            path.push(next);
        }
        cells += path.len();
        successes += u32::from(path.len() > sequence.0.len());
        for at in path.drain(..) {
            visited[at] = false;
        }
    }
    let attempts = f64::from(attempts.max(1));
    Cost::new(
        cells as f64 / attempts,
        f64::from(successes) / attempts,
        None,
    )
}
