//! Everything that the collectors asked for.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use converge_host::read::{Attempt, FindUser, Matches, Probe, StatOf, User};
use converge_host::{Command, Login, Output, Reader};
use converge_lang::utf8;

use super::Discovery;
use super::collector::{Call, Collector, Needs};
use crate::prelude::*;

const USUAL_PATH: &str = "/usr/local/bin:/usr/bin:/bin";
const SBIN: &str = "/sbin:/usr/sbin:/usr/local/sbin";
/// How a 32-bit and a 64-bit program start.
const ELF_CLASSES: [(&[u8], &str); 2] = [(b"\x7fELF\x01", "32"), (b"\x7fELF\x02", "64")];

#[derive(Default)]
pub struct Snapshot {
    /// Its `env` includes the task's `environment`.
    pub login: Login,
    /// The account that the environment names.
    pub user: Option<User>,
    /// The word size of the system's shell.
    pub shell_bits: Option<&'static str>,
    /// Whether process 1 is seen to have another root folder.
    pub has_own_root: bool,
    pub discovered: Map,
    files: BTreeMap<String, String>,
    /// With its target, if the path is a link.
    paths: BTreeMap<String, Option<String>>,
    outputs: BTreeMap<Call, String>,
    pub warnings: RefCell<Vec<String>>,
}

/// Makes commands of calls.
struct Caller<'a> {
    search_path: String,
    arguments: [&'a str; 2],
}

impl Caller<'_> {
    fn probe(&self, call: Call) -> Probe {
        self.finished(match call {
            Call::Program(words) => Command::new(words.split(' ')),
            Call::Preferring(words, input, _) => Command::new(words.iter().copied()).stdin(input),
            Call::Script(source, needs) => {
                Command::script(source).args(self.arguments).needing(self.paths(needs))
            }
        })
    }

    fn second_try(&self, call: Call, first: &Output) -> Option<Probe> {
        let Call::Preferring(.., words) = call else { return None };
        (!first.succeeded()).then(|| self.finished(Command::new(words.iter().copied())))
    }

    fn finished(&self, command: Command) -> Probe {
        Probe(command.env("PATH", &self.search_path).aside())
    }

    fn paths(&self, needs: Needs) -> Vec<String> {
        match needs {
            Needs::Nothing => Vec::new(),
            Needs::Program(name) => {
                let folders = self.search_path.split(':').chain(["/usr/bin"]);
                folders.map(|folder| format!("{folder}/{name}")).collect()
            }
            Needs::FactFiles => vec![format!("{}/*.fact", self.arguments[1])],
        }
    }
}

impl Snapshot {
    /// `arguments` are `$1` and `$2` of the collectors' scripts.
    pub async fn take(
        host: &Reader,
        wanted: &[&Collector],
        arguments: [&str; 2],
        discovery: &Discovery,
    ) -> Result<Self> {
        let mut login = Login::clone(&*host.login().await?);
        login.env.extend(host.environment().iter().cloned());
        let search_path = login.env.get("PATH").map_or(USUAL_PATH, String::as_str);
        let caller = Caller { search_path: format!("{search_path}:{SBIN}"), arguments };
        let calls: BTreeSet<_> = wanted.iter().flat_map(|c| c.commands).copied().collect();
        let (files, paths, outputs, user, shell, (roots, pythons)) = host
            .read((
                Vec::from_iter(patterns(wanted, |c| c.files).map(Matches::with_content)),
                Vec::from_iter(patterns(wanted, |c| c.paths)),
                Vec::from_iter(calls.iter().map(|call| caller.probe(*call))),
                Attempt(FindUser(account_name(&login))),
                Matches::new("/bin/sh").with_start(ELF_CLASSES[0].0.len() as u32),
                (Attempt((StatOf::target("/"), StatOf::target("/proc/1/root"))), discovery.query()),
            ))
            .await?;
        let tries = calls.iter().zip(&outputs).map(|(call, first)| caller.second_try(*call, first));
        let second_outputs = host.read(Vec::from_iter(tries)).await?;
        let outputs = second_outputs.into_iter().zip(outputs).map(|(b, a)| b.unwrap_or(a));
        let texts = outputs.map(|output| output.stdout_text().into_owned());
        let files = files.into_iter().flatten();
        let shell = shell.first().and_then(|shell| shell.content.as_deref());
        Ok(Self {
            login,
            user: user.ok().flatten(),
            shell_bits: ELF_CLASSES
                .iter()
                .find(|class| Some(class.0) == shell)
                .map(|class| class.1),
            has_own_root: matches!(roots, Ok((Some(own), Some(first)))
                if own.identity() != first.identity()),
            files: files
                .filter_map(|f| Some((f.path, utf8::decode(&f.content?).into_owned())))
                .collect(),
            paths: paths.into_iter().flatten().map(|found| (found.path, found.link)).collect(),
            outputs: calls.into_iter().zip(texts).collect(),
            warnings: RefCell::default(),
            discovered: discovery.facts(pythons),
        })
    }

    /// A file's content, trimmed. Empty if it is missing or unreadable.
    pub fn text(&self, path: &str) -> &str {
        self.files.get(path).map_or("", |text| text.trim())
    }

    /// A file's content, trimmed, unless there is none.
    pub fn value(&self, path: &str) -> Option<&str> {
        Some(self.text(path)).filter(|text| !text.is_empty())
    }

    pub fn number(&self, path: &str) -> Option<i64> {
        self.text(path).parse().ok()
    }

    pub fn exists(&self, path: &str) -> bool {
        self.paths.contains_key(path) || self.files.contains_key(path)
    }

    pub fn link(&self, path: &str) -> Option<&str> {
        self.paths.get(path)?.as_deref()
    }

    /// The names directly below a folder, as far as anything at or below them was asked for.
    pub fn names_in(&self, folder: &str) -> BTreeSet<&str> {
        let prefix = format!("{folder}/");
        names_after(&self.files, &prefix).chain(names_after(&self.paths, &prefix)).collect()
    }

    /// What a collector's command printed.
    pub fn output(&self, command: Call) -> &str {
        self.outputs.get(&command).map_or("", String::as_str)
    }

    pub fn warn(&self, message: &str) {
        self.warnings.borrow_mut().push(message.to_owned());
    }
}

fn names_after<'a, T>(all: &'a BTreeMap<String, T>, prefix: &str) -> impl Iterator<Item = &'a str> {
    let below =
        all.range(prefix.to_owned()..).map_while(move |(path, _)| path.strip_prefix(prefix));
    below.filter_map(|rest| rest.split('/').next())
}

fn patterns(
    wanted: &[&Collector],
    list: fn(&Collector) -> &'static str,
) -> impl Iterator<Item = Matches> {
    let distinct: BTreeSet<_> = wanted.iter().flat_map(|c| list(c).split_whitespace()).collect();
    distinct.into_iter().map(Matches::new)
}

fn account_name(login: &Login) -> String {
    let mut named = ["LOGNAME", "USER"].into_iter().filter_map(|name| login.env.get(name));
    named.find(|name| !name.is_empty()).cloned().unwrap_or(login.uid.to_string())
}

#[cfg(test)]
impl Snapshot {
    pub fn with_file(mut self, path: &str, content: &str) -> Self {
        self.files.insert(path.to_owned(), content.to_owned());
        self
    }

    pub fn with_link(mut self, path: &str, target: &str) -> Self {
        self.paths.insert(path.to_owned(), Some(target.to_owned()));
        self
    }

    pub fn with_output(mut self, command: Call, text: &str) -> Self {
        self.outputs.insert(command, text.to_owned());
        self
    }
}
