//! The figures as a Markdown table and a chart.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use converge_test_support::Result;

use crate::measure::Cost;

const HEADING: &str = "\
| Work | Tool | Seconds | Times converge's | Round trips | Processes and threads on a host | Controller's CPU seconds | Its MiB |
|---|---|--:|--:|--:|--:|--:|--:|
";
const BAR_START: usize = 190;
const LONGEST_BAR: f64 = 440.0;

/// For each work, converge comes first.
#[derive(Default)]
pub struct Report(Vec<Row>);

struct Row {
    work: &'static str,
    tool: &'static str,
    cost: Cost,
}

impl Report {
    pub fn add(&mut self, work: &'static str, tool: &'static str, cost: Cost) {
        self.0.push(Row { work, tool, cost });
        let table = self.table();
        println!(
            "{}",
            if self.0.len() == 1 {
                table.trim_end()
            } else {
                table.lines().last().unwrap_or_default()
            }
        );
    }

    pub fn write(&self, folder: &Path) -> Result {
        if self.0.is_empty() {
            return Ok(());
        }
        fs::write(folder.join("performance.md"), self.table())?;
        Ok(fs::write(folder.join("performance.svg"), self.chart())?)
    }

    fn works(&self) -> impl Iterator<Item = &[Row]> {
        self.0.chunk_by(|a, b| a.work == b.work)
    }

    fn table(&self) -> String {
        let (mut table, count) = (HEADING.to_owned(), |count: Option<u64>| {
            count.map(|n| n.to_string()).unwrap_or_default()
        });
        for rows in self.works() {
            for (index, Row { work, tool, cost }) in rows.iter().enumerate() {
                let ratio = format!("{:.2}", cost.seconds / rows[0].cost.seconds);
                let (work, ratio) = if index == 0 { (*work, "") } else { ("", &*ratio) };
                let Cost { seconds, cpu_seconds, mebibytes, .. } = cost;
                let (trips, processes) = (count(cost.round_trips), count(cost.processes));
                _ = writeln!(
                    table,
                    "| {work} | {tool} | {seconds:.3} | {ratio} | {trips} | {processes} | {cpu_seconds:.2} | {mebibytes:.0} |"
                );
            }
        }
        table
    }

    /// Each work has a scale of its own.
    fn chart(&self) -> String {
        let (mut shapes, mut y) = (String::new(), 0);
        for rows in self.works().filter(|rows| rows.len() > 1) {
            y += 30;
            _ = writeln!(
                shapes,
                r#"<text x="10" y="{y}" font-weight="bold">{}</text>"#,
                rows[0].work
            );
            let slowest = rows.iter().map(|row| row.cost.seconds).fold(0.0, f64::max);
            for (index, Row { tool, cost: Cost { seconds, .. }, .. }) in rows.iter().enumerate() {
                y += 18;
                let (width, colour) = (
                    (seconds / slowest * LONGEST_BAR).ceil() as usize,
                    if index == 0 { "#0969da" } else { "#afb8c1" },
                );
                let (top, end) = (y - 11, BAR_START + width + 6);
                _ = writeln!(
                    shapes,
                    r#"<text x="20" y="{y}">{tool}</text><rect x="{BAR_START}" y="{top}" width="{width}" height="13" fill="{colour}"/><text x="{end}" y="{y}">{seconds:.2} s</text>"#
                );
            }
        }
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"700\" height=\"{}\" font-family=\"sans-serif\" font-size=\"13\">\n\
             <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{shapes}</svg>\n",
            y + 16
        )
    }
}
