//! `drop7 crunch`

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::{Args, Subcommand, value_parser};
use drop7_puzzles::crunch::{self, Difficulty, Generator, Grid, MAX_LENGTH, Sequence, Shape};

use crate::failure::bad_input;
use crate::flags::named_file;
use crate::input::read_puzzle;
use crate::output::{print, print_json, write_svg};

const MAX_DRAWN: u32 = 1000;

/// Rate and make CRISPR Crunch puzzles
#[derive(Subcommand)]
#[command(after_help = "Example:\n  drop7 crunch generate --length 5 --difficulty hard")]
pub(crate) enum Crunch {
    Cost(Cost),
    Generate(Generate),
}

/// Say how hard a sequence is to find on a grid
#[derive(Args)]
#[command(
    after_help = "A grid is rows of r, g, b, y, P for a PAM (a starting cell) and . for no cell.\n\nExample:\n  drop7 crunch cost grid.txt --sequence grry"
)]
pub(crate) struct Cost {
    /// The grid, or - for standard input
    file: PathBuf,
    /// The colours to follow from a PAM
    #[arg(long)]
    sequence: Sequence,
    /// Estimate from this many random attempts instead
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100_000_000))]
    simulate: Option<u32>,
    /// Fixes those attempts
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// Make solvable sequences of a chosen difficulty
#[derive(Args)]
#[command(
    after_help = "Example:\n  drop7 crunch generate --shape 45 --length 6 --difficulty 30..60 --count 9 --svg puzzles.svg"
)]
pub(crate) struct Generate {
    /// The grid [default: a seeded one]
    file: Option<PathBuf>,
    /// The seeded grid's cells: 7, 19 or 45
    #[arg(long, value_name = "CELLS", default_value = "19", conflicts_with = "file", value_parser = parse_shape)]
    shape: Shape,
    /// Colours in each sequence
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u32).range(1..=MAX_LENGTH as i64))]
    length: u32,
    /// easy, medium, hard, or a range of costs such as 20..40
    #[arg(long, default_value = "medium")]
    difficulty: Difficulty,
    /// How many puzzles
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=100_000))]
    count: u32,
    /// Give new colours to each solved path before the next puzzle, as the game does
    #[arg(long)]
    refill: bool,
    /// Fixes the grid and the sequences
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Draw the puzzles and their solutions in this file
    #[arg(long, value_name = "FILE", value_parser = named_file())]
    svg: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

fn parse_shape(text: &str) -> Result<Shape, &'static str> {
    text.parse()
        .ok()
        .and_then(Shape::with_cells)
        .ok_or("the shapes have 7, 19 and 45 cells")
}

impl Crunch {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        match self {
            Self::Cost(command) => command.run(),
            Self::Generate(command) => command.run(),
        }
    }
}

impl Cost {
    fn run(&self) -> anyhow::Result<()> {
        let grid = read_puzzle(&self.file, Grid::read)?;
        let cost = match self.simulate {
            Some(attempts) => crunch::simulate(&grid, &self.sequence, attempts, self.seed),
            None => crunch::cost(&grid, &self.sequence).map_err(bad_input)?,
        };
        if self.json {
            return print_json(&cost);
        }
        let price = match cost.cost {
            Some(price) => format!("{price:.3}"),
            None if cost.mean_cells == 0.0 => "none: the grid has no PAM to start from".into(),
            None => "none: no attempt succeeds".into(),
        };
        let paths = cost
            .paths
            .map_or("not counted in a simulation".into(), |paths| {
                paths.to_string()
            });
        let rows = grid.rows().join("\n");
        let chance = cost.success_chance;
        let cells = cost.mean_cells;
        print(format!(
            "{rows}\n\nCost:             {price}\nSuccess chance:   {chance:.6}\nCells an attempt: {cells:.3}\nPaths:            {paths}"
        ))
    }
}

impl Generate {
    fn run(&self) -> anyhow::Result<()> {
        let grid = match &self.file {
            Some(path) => read_puzzle(path, Grid::read)?,
            None => Grid::random(self.shape, self.seed),
        };
        let mut generator = Generator::new(
            grid,
            self.length as usize,
            self.difficulty.clone(),
            self.seed,
        );
        if self.svg.is_some() && self.count > MAX_DRAWN {
            return Err(bad_input(format!(
                "--svg draws at most {MAX_DRAWN} puzzles"
            )));
        }
        let mut puzzles = Vec::new();
        for number in 0..self.count {
            let puzzle = if self.refill && number > 0 {
                generator.puzzle_after_refill()
            } else {
                generator.puzzle()
            };
            puzzles.push(puzzle.map_err(bad_input)?);
        }
        let drawn = write_svg(self.svg.as_deref(), || crunch::picture(&puzzles));
        if self.json {
            print_json(&BTreeMap::from([("puzzles", puzzles)]))?;
            return Ok(drawn?);
        }
        let mut text = String::new();
        for (at, puzzle) in puzzles.iter().enumerate() {
            if at == 0 || self.refill {
                text += &(puzzle.grid.rows().join("\n") + "\n\n");
            }
            let path: Vec<String> = puzzle
                .solution
                .iter()
                .map(|hex| format!("{},{}", hex.row, hex.column))
                .collect();
            let cost = puzzle.cost.cost.unwrap_or(f64::INFINITY);
            let paths = puzzle.cost.paths.unwrap_or(0);
            text += &format!(
                "{}  cost {cost:.1}  paths {paths}  solution (row,column) {}\n",
                puzzle.sequence,
                path.join(" ")
            );
        }
        print(text)?;
        Ok(drawn?)
    }
}
