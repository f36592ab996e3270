//! Queries about systemd's units.

use converge_host::read::ProbeQuery;
use converge_host::{Command, Output, Result};
use converge_lang::{Map, Value};

/// What `systemctl show` says about a unit.
pub struct UnitProperties {
    /// With its options.
    pub systemctl: Command,
    pub name: String,
    /// Otherwise only those that decide anything, which is quicker.
    pub all: bool,
    /// Whether `systemctl` addresses the system's manager.
    pub is_system: bool,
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

impl ProbeQuery for UnitProperties {
    type Answer = Shown;

    fn command(&self) -> Command {
        let show = self
            .systemctl
            .clone()
            .arg("show")
            .flag("--property=LoadState,LoadError,ActiveState", !self.all);
        match self.is_system && !self.all {
            true => show.env("UNIT", &self.name).through_script(include_str!("show.sh")),
            false => show.args(["--", &self.name]).aside(),
        }
    }

    fn parse(&self, output: &Output) -> Result<Shown> {
        let properties = properties(&output.stdout_text());
        // Some versions print everything, and then stumble over a property that they do not know.
        let is_answer = output.succeeded() || properties.contains_key("ActiveState");
        Ok(if is_answer { Shown::Properties(properties) } else { Shown::Refused(output.clone()) })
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

/// What `systemctl is-enabled` says. `show` is no substitute: systemd remembers `UnitFileState`,
/// and misses links that something else has made or removed.
pub struct UnitFileState(pub Command, pub String);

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

impl ProbeQuery for UnitFileState {
    type Answer = Enablement;

    fn command(&self) -> Command {
        let script = include_str!("is_enabled.sh");
        self.0.clone().arg("is-enabled").env("UNIT", &self.1).through_script(script)
    }

    fn parse(&self, output: &Output) -> Result<Enablement> {
        let text = output.stdout_text();
        // These count only when the lasting links that make them so are listed below.
        let is_loose = ["enabled-runtime", "indirect", "alias"].contains(&text.trim());
        let word = text.lines().next().filter(|word| *word != "not-found").unwrap_or_default();
        Ok(Enablement { word: word.into(), is_enabled: output.succeeded() && !is_loose })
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
