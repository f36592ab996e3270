//! Reading back what `--output json` printed.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use chrono::DateTime;
use converge_lang::{Diagnostic, Kind, Result, Warnings};
use indexmap::IndexMap;
use serde::Deserialize;

use super::digest::Digest;
use super::schema::VERSION;
use super::{Record, page};

#[derive(Deserialize)]
struct Line {
    schema: u32,
    run: String,
    time: String,
    #[serde(flatten)]
    record: Record,
}

/// One page for all the runs in these files.
pub fn page_of_files(paths: &[PathBuf], warnings: &Warnings) -> Result<String> {
    let mut all = IndexMap::new();
    for path in paths {
        let runs = read(path, warnings)?;
        if runs.is_empty() {
            return Err(Diagnostic::invalid(format!("`{}` holds no run", path.display())).hint(HOW));
        }
        all.extend(runs);
    }
    Ok(page::render(&Vec::from_iter(all.values())))
}

const HOW: &str = "give what `converge --output json` printed, without its stderr";

fn read(path: &Path, warnings: &Warnings) -> Result<IndexMap<String, Digest>> {
    let unreadable = |error| Diagnostic::io("read", path, &error);
    let mut runs = IndexMap::<String, Digest>::new();
    let mut lines =
        (1..).zip(BufReader::new(File::open(path).map_err(unreadable)?).split(b'\n')).peekable();
    while let Some((number, text)) = lines.next() {
        let text = text.map_err(unreadable)?;
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text).trim_ascii();
        let wrong = |problem: String| {
            Diagnostic::new(Kind::Syntax, format!("{}:{number}: {problem}", path.display()))
        };
        let line = match serde_json::from_slice::<Line>(text) {
            _ if text.is_empty() => continue,
            Err(error) if error.is_eof() && lines.peek().is_none() && !runs.is_empty() => {
                warnings.warn(wrong("the last line is cut short, and left out".into()));
                break;
            }
            Ok(line) if line.schema > VERSION => {
                return Err(wrong("this is from a newer converge".into()));
            }
            line => line.map_err(|error| wrong(format!("this is no event: {error}")).hint(HOW))?,
        };
        if let Record::RunStarted(run) = &line.record {
            runs.insert(line.run.clone(), Digest::new(run.clone()));
        }
        let digest = runs
            .get_mut(&line.run)
            .ok_or_else(|| wrong("the start of this run is missing".into()))?;
        let time = DateTime::parse_from_rfc3339(&line.time)
            .map_err(|error| wrong(format!("`time` is wrong: {error}")))?;
        digest.now = time.timestamp_millis() as f64 / 1000.0;
        digest.add(line.record);
    }
    Ok(runs)
}
