//! The journal, `undo` and `resume`.

mod interleaved;
mod journal;
mod refusals;
mod resume;
mod status;
mod undo;

use converge_test_support::{Output, Result};
use serde_json::{Value, json};

use crate::Test;
use crate::scene::Scene;

const HOST: &str = "web1";

pub fn tests() -> Vec<Test> {
    [undo::TESTS, refusals::TESTS, journal::TESTS, resume::TESTS, status::TESTS, interleaved::TESTS]
        .concat()
}

impl Scene {
    /// Writes a play for all hosts, and returns its path. All lines but the first have eight spaces.
    fn play(&self, keywords: &str) -> Result<String> {
        let start = "      - hosts: all\n        gather_facts: false\n        ";
        self.write("play.yaml", &format!("{start}{keywords}\n"))
    }

    /// Writes an inventory in which each name leads to a lab host, and returns its path.
    fn inventory_of(&self, names: &[(&str, &str)]) -> Result<String> {
        let listing = self.converge(&["inventory", "--list"])?;
        // A warning may come first.
        let listing = &listing.text[listing.text.find('{').ok_or("no listing")?..];
        let listing: Value = serde_json::from_str(listing)?;
        let variables = |host: &str| listing["_meta"]["hostvars"][host].clone();
        let hosts: serde_json::Map<_, _> =
            names.iter().map(|(name, host)| ((*name).to_owned(), variables(host))).collect();
        self.write("names.json", &json!({"all": {"hosts": hosts}}).to_string())
    }

    /// Without the lab's inventory.
    fn bare(&self, arguments: &[&str]) -> Result<Output> {
        self.sandbox.run(self.sandbox.command().args(arguments))
    }
}
