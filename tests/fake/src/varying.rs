//! The parts of commands and results that differ from run to run.

use std::sync::LazyLock;

use fancy_regex::Regex;

const PATTERNS: [&str; 6] = [
    // Staged files and scratch folders.
    r"(?<=\.converge-)[0-9a-f-]{16,}",
    // The folder of a case's project.
    r"(?<=/project-)\w{6}",
    // What `tempfile` makes.
    r"(?<=/ansible\.)\w{8}",
    // Backups.
    r"\d+\.\d{4}-\d\d-\d\d@\d\d:\d\d:\d\d(?=~)",
    // A time of the controller.
    r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d\.\d{6}(?!\d)",
    // How long `pause` took.
    r"(?<=Paused for )[\d.]+",
];

static VARYING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(&PATTERNS.join("|")).expect("valid patterns"));

pub fn masked(text: &str) -> String {
    VARYING.replace_all(text, "<varies>").into_owned()
}

pub(crate) fn parts(text: &str) -> impl Iterator<Item = String> {
    VARYING.find_iter(text).flatten().map(|found| found.as_str().to_owned())
}
