//! The table that a terminal shows while a search runs.

use drop7_coordinator::{ColumnProgress, MachineProgress, Snapshot};
use drop7_core::search::Objective;
use drop7_core::{Column, Position};
use drop7_text::{roughly, with_error};

use super::text::{sequences, value_heading};
use crate::output::grouped;
use crate::table::table;

const BAR_CELLS: usize = 10;
/// With more lines of machines, the view would not fit 24 rows.
const MOST_MACHINES: usize = 8;
const LONGEST_NAME: usize = 28;

/// No line is longer than `width`.
pub(super) fn draw(
    snapshot: &Snapshot,
    position: &Position,
    objective: Objective,
    width: usize,
) -> String {
    let names = short_names(&snapshot.machines);
    let time_left = match snapshot.time_left {
        Some(left) => format!("About {} left.", roughly(left)),
        None => "It is too early to tell how long this will take.".into(),
    };
    let text = format!(
        "{}\n\n{}\n{}\n{time_left} Ctrl-C gives the answer so far.",
        heading(snapshot, position, objective),
        columns(snapshot, objective, &names),
        machines(&snapshot.machines, &names),
    );
    Vec::from_iter(text.lines().map(|line| clipped(line, width))).join("\n")
}

fn heading(snapshot: &Snapshot, position: &Position, objective: Objective) -> String {
    let Snapshot {
        depth, rollouts, ..
    } = *snapshot;
    match objective {
        Objective::Game if rollouts == 0 => format!("Looking {depth} drops ahead"),
        Objective::Game => format!(
            "Racing the close columns, {depth} drops ahead: {} rollouts",
            grouped(rollouts as f64, 0)
        ),
        _ => format!(
            "Looking {depth} drops ahead: {} sequences and their gray branches",
            grouped(sequences(position, depth), 0)
        ),
    }
}

fn columns(snapshot: &Snapshot, objective: Objective, names: &[String]) -> String {
    let leading = snapshot.leading();
    let row = |(column, own): (Column, Option<ColumnProgress>)| {
        let Some(own) = own else {
            return vec![column.to_string(), "full".into()];
        };
        let cells = (own.done * BAR_CELLS as f64) as usize;
        let bar = "█".repeat(cells) + &"░".repeat(BAR_CELLS - cells);
        let machines = snapshot.machines.iter().zip(names);
        let on_it = machines.filter(|(machine, _)| machine.columns.contains(&column));
        let decimals = if objective == Objective::Game { 0 } else { 2 };
        vec![
            format!(
                "{}{column}",
                if leading == Some(column) { "* " } else { "" }
            ),
            format!("{bar} {:>3}%", (100.0 * own.done) as u32),
            with_error(own.value, own.std_error, decimals),
            grouped(own.gray_branches, 0),
            Vec::from_iter(on_it.map(|(_, name)| name.as_str())).join(", "),
        ]
    };
    let rows = Column::ALL.into_iter().zip(snapshot.columns).map(row);
    table(
        &[
            "Column",
            "Done",
            value_heading(objective),
            "Gray branches",
            "Machines",
        ],
        &[1, 4],
        rows,
    )
}

fn machines(machines: &[MachineProgress], names: &[String]) -> String {
    let row = |(machine, name): (&MachineProgress, &String)| {
        let threads = if machine.threads == 1 {
            "thread "
        } else {
            "threads"
        };
        let rate = machine.tasks_per_second;
        [
            clipped(name, LONGEST_NAME),
            format!("{} {threads}", machine.threads),
            format!("{} tasks/s", grouped(rate, usize::from(rate < 10.0))),
            format!("{:.0}%", 100.0 * machine.share),
            if machine.is_busy {
                "busy elsewhere"
            } else {
                ""
            }
            .into(),
        ]
    };
    let mut text = table(
        &[],
        &[0, 4],
        machines.iter().zip(names).take(MOST_MACHINES).map(row),
    );
    if machines.len() > MOST_MACHINES {
        text += &format!("and {} more\n", machines.len() - MOST_MACHINES);
    }
    text
}

/// A worker's address is left off, and its port is added only to tell it from one of the same name.
fn short_names(machines: &[MachineProgress]) -> Vec<String> {
    fn name(machine: &MachineProgress) -> &str {
        machine
            .name
            .rsplit_once(" (")
            .map_or("this one", |(name, _)| name)
    }
    let short = |machine: &MachineProgress| {
        let has_namesake = machines
            .iter()
            .filter(|other| name(other) == name(machine))
            .count()
            > 1;
        match machine.name.rsplit_once(':').filter(|_| has_namesake) {
            Some((_, port)) => format!("{}:{}", name(machine), port.trim_end_matches(')')),
            None => name(machine).into(),
        }
    };
    machines.iter().map(short).collect()
}

fn clipped(text: &str, width: usize) -> String {
    match text.chars().count() > width {
        true => text
            .chars()
            .take(width.saturating_sub(1))
            .chain(['…'])
            .collect(),
        false => text.into(),
    }
}
