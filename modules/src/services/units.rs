//! Queries about systemd's units.

use converge_host::read::{
    AskUnit, Probe, Query, Read, Replies, UNIT_PROPERTIES, UnitAnswer, UnitQuestion,
};
use converge_host::{Command, Output, Result};
use converge_lang::{Map, Value};

/// A unit, and the `systemctl` that knows it.
#[derive(Clone, Copy)]
pub struct UnitAt<'a> {
    /// With its options.
    pub systemctl: &'a Command,
    pub name: &'a str,
    /// Whether that addresses the system's manager.
    pub is_system: bool,
}

impl UnitAt<'_> {
    fn asking(self, words: &[&str], question: Option<UnitQuestion>) -> Asking {
        let systemctl = self.systemctl.clone().args(words.iter().copied()).args(["--", self.name]);
        match question.filter(|_| self.is_system) {
            Some(question) => Asking::Host(AskUnit { name: self.name.into(), question, systemctl }),
            None => Asking::Systemctl(Probe(systemctl.aside())),
        }
    }

    /// What `systemctl show` says: everything, or only the main properties, which takes no process.
    pub fn properties(self, all: bool) -> UnitQuery<Shown> {
        let main = format!("--property={},LoadError", UNIT_PROPERTIES.join(","));
        let asking = match all {
            true => self.asking(&["show"], None),
            false => self.asking(&["show", &main], Some(UnitQuestion::Properties)),
        };
        UnitQuery(asking, Shown::from)
    }

    /// What `systemctl is-enabled` says. `show` is no substitute: systemd remembers `UnitFileState`,
    /// and misses links that something else has made or removed.
    pub fn file_state(self) -> UnitQuery<Enablement> {
        let asking = self.asking(&["is-enabled", "--full"], Some(UnitQuestion::FileState));
        UnitQuery(asking, Enablement::from)
    }
}

pub struct UnitQuery<T>(Asking, fn(UnitAnswer) -> T);

enum Asking {
    Host(AskUnit),
    Systemctl(Probe),
}

impl<T> Query for UnitQuery<T> {
    type Answer = T;

    fn list_reads(&self, reads: &mut Vec<Read>) {
        match &self.0 {
            Asking::Host(query) => query.list_reads(reads),
            Asking::Systemctl(query) => query.list_reads(reads),
        }
    }

    fn answer(&self, replies: &Replies) -> Result<T> {
        Ok(self.1(match &self.0 {
            Asking::Host(query) => query.answer(replies)?,
            Asking::Systemctl(query) => UnitAnswer::Printed(query.answer(replies)?),
        }))
    }
}

pub enum Shown {
    /// Empty in a chroot, where systemctl succeeds and does nothing.
    Properties(Map),
    /// systemd does not run, or the name is a template's.
    Refused(Output),
}

impl Shown {
    pub fn is_loaded(&self) -> bool {
        let Self::Properties(properties) = self else { return false };
        properties.get("LoadState").and_then(Value::as_str) == Some("loaded")
    }
}

impl From<UnitAnswer> for Shown {
    fn from(answer: UnitAnswer) -> Self {
        let output = match answer {
            UnitAnswer::Told(properties) => return Self::Properties(Map::from_iter(properties)),
            UnitAnswer::Printed(output) => output,
        };
        let mut properties = properties(&output.stdout_text());
        // An empty one is printed only where it is asked for by name.
        properties.retain(|name, value| *name != "LoadError".into() || value.is_truthy());
        // Some versions print everything, and then stumble over a property that they do not know.
        let is_answer = output.succeeded() || properties.contains_key("ActiveState");
        if is_answer { Self::Properties(properties) } else { Self::Refused(output) }
    }
}

fn properties(text: &str) -> Map {
    let (mut properties, mut lines) = (Map::new(), text.lines());
    while let Some(line) = lines.next() {
        let Some((name, first)) = line.split_once('=') else { continue };
        let mut value = first.to_owned();
        // A command's arguments may hold line breaks.
        while name.starts_with("Exec") && value.starts_with('{') && !value.trim_end().ends_with('}')
        {
            let Some(more) = lines.next() else { break };
            value.extend(["\n", more]);
        }
        properties.set(name, value.trim());
    }
    properties
}

pub struct Enablement {
    /// Such as `enabled`, `static` or `masked`; empty if there is no such unit.
    pub word: String,
    pub is_enabled: bool,
}

impl Enablement {
    /// Whether an init script of the same name would make no difference.
    pub fn is_final(&self) -> bool {
        self.is_enabled || self.word == "disabled"
    }
}

impl From<UnitAnswer> for Enablement {
    fn from(answer: UnitAnswer) -> Self {
        let (text, succeeded) = match answer {
            UnitAnswer::Told(told) => (told.into_iter().map(|(_, word)| word).collect(), false),
            UnitAnswer::Printed(output) => (output.stdout_text().into_owned(), output.succeeded()),
        };
        // These count only when the lasting links that make them so are listed below.
        let is_loose = ["enabled-runtime", "indirect", "alias"].contains(&text.trim());
        let word = text.lines().next().filter(|word| *word != "not-found").unwrap_or_default();
        let is_enabled = ["enabled", "static"].contains(&word) || (succeeded && !is_loose);
        Self { word: word.into(), is_enabled }
    }
}

#[cfg(test)]
mod tests {
    use converge_lang::map;

    use super::*;

    #[test]
    fn keeps_a_command_of_several_lines_together() {
        let text = "Description={ a\nExecStart={ argv[]=sh -c a\nId=b ; pid=0 }\nId=real\n";
        let command = "{ argv[]=sh -c a\nId=b ; pid=0 }";
        assert_eq!(
            properties(text),
            map! { "Description" => "{ a", "ExecStart" => command, "Id" => "real" }
        );
    }
}
