use drop7_puzzles::crunch::{
    Cost, Difficulty, Generator, Grid, NoPuzzle, Puzzle, Shape, cost, simulate,
};

fn exact(grid: &str, sequence: &str) -> Cost {
    cost(&grid.parse().unwrap(), &sequence.parse().unwrap()).unwrap()
}

fn seeded(cells: usize, seed: u64) -> Grid {
    Grid::random(Shape::with_cells(cells).unwrap(), seed)
}

#[test]
fn even_columns_sit_half_a_cell_lower() {
    assert_eq!(exact("r.r\n.P.\n...", "r").paths, Some(0));
    assert_eq!(exact("...\n.P.\nr.r", "r").paths, Some(2));
    assert_eq!(exact(".r\nP.\n.r", "r").paths, Some(1));
}

#[test]
fn the_cost_matches_a_worked_example() {
    // One PAM is a dead end: 1 cell. The other tries two reds, and one goes on to the green.
    let found = exact("P.rPrg", "rg");
    assert_eq!(
        (found.mean_cells, found.success_chance, found.cost),
        (1.75, 0.25, Some(7.0))
    );
    assert_eq!(exact("Prg", "rgr").cost, None);
    assert_eq!(exact("rg", "rg").success_chance, 0.0);
}

#[test]
fn a_rare_but_obvious_path_is_cheap_and_one_among_late_dead_ends_is_dear() {
    let obvious = exact("yyyyyyy\nyyyPrgb\nyyyyyyy", "rgb");
    let hidden = exact(".ggggg.\n.grrrg.\n.grPrgb\n.ggrgg.", "rgb");
    assert_eq!((obvious.paths, obvious.cost), (Some(1), Some(4.0)));
    assert!(
        hidden.paths >= obvious.paths && hidden.cost > Some(12.0),
        "{hidden:?}"
    );
}

#[test]
fn a_simulation_agrees_with_the_exact_cost() {
    for seed in 0..10 {
        let puzzle = Generator::new(seeded(45, seed), 4, Difficulty::Medium, seed)
            .puzzle()
            .unwrap();
        let simulated = simulate(&puzzle.grid, &puzzle.sequence, 100_000, seed);
        assert!(
            (simulated.cost.unwrap() / puzzle.cost.cost.unwrap() - 1.0).abs() < 0.05,
            "{puzzle:?} {simulated:?}"
        );
    }
}

#[test]
fn the_shapes_are_a_flower_a_hexagon_and_a_field() {
    // Each join between two cells is two paths of one step.
    for (cells, joins) in [(7, 12), (19, 42), (45, 108)] {
        let outline = seeded(cells, 1)
            .rows()
            .join("\n")
            .replace(['g', 'b', 'y', 'P'], "r");
        let from = |(at, _): (usize, &str)| {
            exact(&format!("{}P{}", &outline[..at], &outline[at + 1..]), "r")
                .paths
                .unwrap()
        };
        assert_eq!(outline.match_indices('r').map(from).sum::<u64>(), 2 * joins);
    }
}

fn puzzles(difficulty: &str, refills: bool) -> Vec<Puzzle> {
    let mut generator = Generator::new(seeded(45, 3), 5, difficulty.parse().unwrap(), 1);
    let next = |_| {
        if refills {
            generator.puzzle_after_refill()
        } else {
            generator.puzzle()
        }
        .unwrap()
    };
    (0..30).map(next).collect()
}

#[test]
fn generated_puzzles_spell_their_solutions_also_after_refills() {
    let puzzles = puzzles("hard", true);
    for puzzle in &puzzles {
        let rows = puzzle.grid.rows();
        let spelt: String = puzzle
            .solution
            .iter()
            .map(|hex| rows[hex.row - 1].as_bytes()[hex.column - 1] as char)
            .collect();
        assert_eq!(spelt, format!("P{}", puzzle.sequence));
        assert_eq!(Ok(puzzle.cost), cost(&puzzle.grid, &puzzle.sequence));
    }
    assert_ne!(puzzles[0].grid, puzzles[29].grid);
}

#[test]
fn difficulties_are_ordered_and_a_range_is_kept() {
    let costs = |difficulty| {
        puzzles(difficulty, false)
            .into_iter()
            .map(|puzzle| puzzle.cost.cost.unwrap())
    };
    assert!(costs("easy").fold(0.0, f64::max) < costs("hard").fold(f64::MAX, f64::min));
    assert!(costs("20..40").all(|cost| (20.0..=40.0).contains(&cost)));
    assert_eq!(puzzles("20..21", true).len(), 30);
    let impossible = Generator::new(seeded(7, 1), 3, "0..1".parse().unwrap(), 1).puzzle();
    assert!(matches!(impossible, Err(NoPuzzle::OutOfRange(..))));
}
