//! Whether a planned change has anything to do with what a later task did not find.

use std::path::Path;

use converge_contract::Effect;
use converge_contract::{Domain, StateChange, Subject};
use converge_lang::{Diagnostic, Value};

/// The folders in which programs and devices show once they are started.
const RUNTIME_FOLDERS: [&str; 6] = ["/dev", "/proc", "/run", "/sys", "/tmp", "/var"];

/// The texts of a task's arguments or message, whole and word by word.
#[derive(Clone, Default)]
pub(crate) struct Words(Vec<String>);

/// What a planned change is known to reach.
pub(crate) struct Trace {
    pub cause: Diagnostic,
    domain: &'static Domain,
    /// Files and accounts, which the overlay holds exactly. Only programs do not see them.
    exact: Vec<String>,
    /// The other things by name, and the paths in and below which they may leave anything.
    inexact: Vec<String>,
    is_inexact: bool,
}

/// What a task looked for in vain.
pub(crate) struct Search {
    pub domain: &'static Domain,
    pub words: Words,
    /// Whether the answer came from a program, which knows nothing of the overlay.
    pub asked_a_program: bool,
}

impl Words {
    pub fn add(&mut self, value: &Value) {
        match value {
            Value::Map(map) => {
                for value in map.values() {
                    self.add(value);
                }
            }
            Value::List(items) => {
                for item in items.iter() {
                    self.add(item);
                }
            }
            _ => self.add_text(&value.to_string()),
        }
    }

    pub fn add_text(&mut self, text: &str) {
        let words = text.split(|c: char| c.is_whitespace() || "\"'`,:;=()[]".contains(c));
        let words = words.map(|word| word.trim_end_matches('.')).chain([text]);
        self.0.extend(words.filter(|word| !word.trim_matches('/').is_empty()).map(String::from));
    }

    /// Whether one of them is this very path or name.
    pub fn names(&self, name: &str) -> bool {
        self.0.iter().any(|word| match word.strip_prefix("~/") {
            Some(in_home) => Path::new(name).ends_with(in_home),
            None => Path::new(name) == Path::new(word),
        })
    }

    /// Whether one of them is this, lies in it or holds it, or has it as a part of its name.
    fn touches(&self, name: &str) -> bool {
        let (path, stem) = (Path::new(name), name.trim_end_matches(".service"));
        self.0.iter().any(|word| match word.strip_prefix("~/") {
            Some(in_home) => name.contains(in_home),
            None => {
                path.starts_with(word)
                    || Path::new(word).starts_with(path)
                    || word.split(['/', '.', '@']).any(|part| part == stem)
            }
        })
    }

    fn paths(&self) -> impl Iterator<Item = &String> {
        self.0.iter().filter(|word| word.starts_with('/'))
    }
}

impl Trace {
    pub fn new(
        cause: Diagnostic,
        domain: &'static Domain,
        effects: &[Effect],
        arguments: &Words,
    ) -> Self {
        let mut trace =
            Self { cause, domain, exact: Vec::new(), inexact: Vec::new(), is_inexact: false };
        for effect in effects {
            match effect {
                Effect::File(change) => trace.exact.push(change.path.clone()),
                Effect::State(StateChange {
                    subject: Subject::User | Subject::Group,
                    name,
                    ..
                }) => trace.exact.push(name.clone()),
                // What goes away brings nothing.
                Effect::State(StateChange { after: None, .. }) => {}
                Effect::State(StateChange { name, .. }) => {
                    trace.inexact.push(name.clone());
                    trace.is_inexact = true;
                }
                _ => trace.is_inexact = true,
            }
        }
        if trace.is_inexact {
            trace.inexact.extend(arguments.paths().cloned());
        }
        trace.inexact.retain(|name| !name.is_empty());
        trace
    }

    pub fn may_bring(&self, search: &Search) -> bool {
        let starts = self.is_inexact && self.domain.starts_things;
        if self.inexact.iter().any(|name| search.words.touches(name)) {
            return true;
        }
        if !search.asked_a_program {
            return starts && RUNTIME_FOLDERS.iter().any(|folder| search.words.touches(folder));
        }
        self.domain == search.domain && self.domain.is_coherent
            || starts && search.domain.needs_server
            || self.exact.iter().any(|name| search.words.touches(name))
            || self.exact.iter().chain(&self.inexact).any(|path| search.reads_unasked(path))
    }
}

impl Search {
    /// Whether the path may be a program that it needs, or that program's configuration.
    fn reads_unasked(&self, path: &str) -> bool {
        let is_for_programs = |path: &str| path.ends_with("bin") || path == "/usr/local";
        let is_named_program = path.rsplit_once('/').is_some_and(|(folder, program)| {
            is_for_programs(folder) && self.words.touches(program)
        });
        is_named_program
            || is_for_programs(path.trim_end_matches('/'))
            || self.domain.configuration.iter().any(|part| path.contains(part))
    }
}
