use converge_host::Command;
use converge_host::read::Probe;

use crate::prelude::*;

const NOT_FOUND: &str = "One or more supplied key could not be found in the database.";

/// Reads a database such as `passwd` or `hosts` into the fact `getent_DATABASE`: for each key, the
/// other fields of its line, or a list of those if it has several lines.
#[derive(Params)]
#[module(name = "ansible.builtin.getent", returns("ansible_facts", "msg"))]
#[module(prefetchable)]
#[module(domain = &domains::FILES, gathers_facts)]
pub struct Getent {
    /// The database.
    database: String,
    /// The one entry to read.
    key: Option<String>,
    /// Fail if there is no such entry.
    #[param(default = "true")]
    fail_key: bool,
    /// The one source to ask, such as `files`.
    service: Option<String>,
    /// What separates the fields: a colon for accounts and white space for the rest, unless given.
    split: Option<String>,
}

impl Module for Getent {
    async fn plan(self, task: &Task) -> Result<Plan> {
        if self.split.as_deref() == Some("") {
            return Err(Failure::new("Invalid split value. The value must be a non-empty string"));
        }
        // Alpine's knows no options, and would take `--` for the database.
        let has_dash = self.key.iter().chain([&self.database]).any(|word| word.starts_with('-'));
        let command = Command::new(["getent"])
            .option("-s", self.service.as_ref())
            .flag("--", has_dash)
            .arg(&self.database);
        let output = task.host.read(Probe(command.args(&self.key))).await?;
        if self.database.ends_with("shadow") {
            task.host.in_earnest()?;
            // The second field, unless it only says that there is no password.
            for hash in output.stdout_text().lines().filter_map(|line| line.split(':').nth(1)) {
                if hash.contains(char::is_alphanumeric) && hash.len() > 1 {
                    converge_lang::secrets::hide(hash);
                }
            }
        }
        let facts =
            |entries: Map| Outcome::facts(map! { format!("getent_{}", self.database) => entries });
        let problem = match output.status {
            0 => return Ok(facts(self.entries(&output.stdout_text())).into()),
            2 if !self.fail_key => {
                return Ok(facts(map! { self.key.clone() => Value::Null })
                    .with("msg", NOT_FOUND)
                    .into());
            }
            1 => "Missing arguments, or database unknown.",
            2 => NOT_FOUND,
            3 => "Enumeration not supported on this database.",
            _ => &output.complaint(),
        };
        Err(Failure::new(problem))
    }
}

impl Getent {
    fn entries(&self, text: &str) -> Map {
        let is_accounts =
            ["passwd", "shadow", "group", "gshadow"].contains(&self.database.as_str());
        let mut lines = indexmap::IndexMap::<_, Vec<Value>>::new();
        for line in text.lines() {
            let fields: Vec<_> = match self.split.as_deref().or(is_accounts.then_some(":")) {
                Some(separator) => line.split(separator).collect(),
                None => line.split_whitespace().collect(),
            };
            if let Some((key, rest)) = fields.split_first() {
                lines.entry(*key).or_default().push(rest.iter().copied().collect());
            }
        }
        let one_or_all =
            |all: Vec<Value>| if let [one] = &all[..] { one.clone() } else { all.into() };
        lines.into_iter().map(|(key, all)| (key, one_or_all(all))).collect()
    }
}
