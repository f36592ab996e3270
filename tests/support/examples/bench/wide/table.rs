//! The wide benchmark's figures as a Markdown table.

use std::fmt::{self, Display};

use crate::measure::Cost;
use crate::target::Distance;

pub const HEADING: &str = "\
| Case | Size | Run | Distance | Seconds | Peer's | Programs' | Gap | Round trips | Processes | MiB |
|---|--:|---|---|--:|--:|--:|--:|--:|--:|--:|
";

/// The aim is to be so many times faster than the peer, or else to stay within the other factor of the programs.
const LEAD_OVER_PEER: f64 = 5.0;
const MARGIN_OVER_PROGRAMS: f64 = 1.3;

pub struct Row {
    pub name: String,
    pub size: u64,
    pub distance: Distance,
    pub is_first: bool,
    pub cost: Cost,
    pub peer: Option<f64>,
    pub programs: Option<f64>,
}

impl Row {
    /// The time as a multiple of the aim, so that more than one is too slow.
    fn gap(&self) -> Option<f64> {
        let by_programs = self.programs.unwrap_or_default() * MARGIN_OVER_PROGRAMS;
        Some(self.cost.seconds / (self.peer? / LEAD_OVER_PEER).max(by_programs))
    }
}

impl Display for Row {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { name, size, cost: Cost { seconds, mebibytes, .. }, .. } = self;
        let run = if self.is_first { "first" } else { "converged" };
        let distance = if self.distance == Distance::Near { "near" } else { "50 ms" };
        let [peer, programs, gap] = [self.peer, self.programs, self.gap()]
            .map(|figure| figure.map(|figure| format!("{figure:.2}")).unwrap_or_default());
        let [trips, processes] = [self.cost.round_trips, self.cost.processes]
            .map(|count| count.map(|count| count.to_string()).unwrap_or_default());
        write!(
            out,
            "| {name} | {size} | {run} | {distance} | {seconds:.2} | {peer} | {programs} "
        )?;
        write!(out, "| {gap} | {trips} | {processes} | {mebibytes:.0} |")
    }
}

/// By the gap, or without peers by the time.
pub fn worst_first(mut rows: Vec<Row>) -> String {
    let badness = |row: &Row| row.gap().unwrap_or(row.cost.seconds);
    rows.sort_by(|a, b| badness(b).total_cmp(&badness(a)));
    rows.iter().fold(HEADING.to_owned(), |table, row| table + &format!("{row}\n"))
}
