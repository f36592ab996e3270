//! The attributes that `stat` does not show: `chattr` flags and the SELinux label.

use std::collections::BTreeSet;

use converge_host::Command;
use converge_host::read::{Probe, Query, Read, Replies};

use super::FileAttributes;
use crate::prelude::*;
use converge_contract::Subject;

/// Flags that the file system sets by itself, and that `chattr =` leaves alone.
const AUTOMATIC_FLAGS: &str = "eEINVh";

/// Prints the path's label and then the policy's, or nothing where SELinux is off.
const READ_CONTEXT: &str = r#"[ -e /sys/fs/selinux/enforce ] || exit 0
stat -c %C -- "$1" || echo
matchpathcon -n -- "$1" || echo"#;

pub struct LabelsOf {
    flags: Option<Probe>,
    context: Option<Probe>,
}

#[derive(Clone, Default)]
pub struct Labels {
    flags: BTreeSet<char>,
    /// The path's own and the policy's, unless SELinux is off.
    contexts: Option<(String, String)>,
}

impl LabelsOf {
    pub(super) fn new(wanted: &FileAttributes, path: &str) -> Self {
        let has_context = context_parts(wanted).iter().any(|part| part.is_some());
        Self {
            flags: wanted
                .attributes
                .as_ref()
                .map(|_| Probe(Command::new(["lsattr", "-d", "--", path]))),
            context: has_context.then(|| Probe(Command::script(READ_CONTEXT).arg(path))),
        }
    }
}

impl Query for LabelsOf {
    type Answer = Labels;

    fn list_reads(&self, reads: &mut Vec<Read>) {
        self.flags.list_reads(reads);
        self.context.list_reads(reads);
    }

    fn answer(&self, replies: &Replies) -> converge_host::Result<Labels> {
        let [flags, contexts] = [self.flags.answer(replies)?, self.context.answer(replies)?]
            .map(|output| output.unwrap_or_default().stdout_text().into_owned());
        let flags = flags.split(' ').next().unwrap_or_default();
        Ok(Labels {
            flags: flags.chars().filter(char::is_ascii_alphabetic).collect(),
            contexts: contexts
                .split_once('\n')
                .map(|(own, policy)| (own.into(), policy.trim().into())),
        })
    }
}

impl Labels {
    /// Plans what differs, and says whether anything does.
    pub fn adjust(&self, plan: &mut Plan, path: &str, wanted: &FileAttributes) -> bool {
        let changes = [self.context_change(path, wanted), self.flags_change(path, wanted)];
        let differs = changes.iter().any(Option::is_some);
        for (effect, command) in changes.into_iter().flatten() {
            plan.run([effect], command);
        }
        differs
    }

    /// The labels of a file that is written anew: it inherits the context, but not the flags.
    #[must_use]
    pub fn after_replacement(&self) -> Self {
        Self { flags: BTreeSet::new(), ..self.clone() }
    }

    fn flags_change(&self, path: &str, wanted: &FileAttributes) -> Option<(Effect, Command)> {
        let request = wanted.attributes.as_deref()?;
        let letters = request.trim_start_matches(['+', '-', '=']);
        let named: BTreeSet<char> = letters.chars().collect();
        let (operator, after) = match request.chars().next() {
            Some('+') => ('+', &self.flags | &named),
            Some('-') => ('-', &self.flags - &named),
            _ => ('=', &(&self.flags & &AUTOMATIC_FLAGS.chars().collect()) | &named),
        };
        let [before, after] = [&self.flags, &after].map(String::from_iter);
        let letters = if operator == '=' { &after } else { letters };
        let command = Command::new(["chattr", &format!("{operator}{letters}"), "--", path]);
        (before != after).then(|| (effect("attributes", path, &before, &after), command))
    }

    fn context_change(&self, path: &str, wanted: &FileAttributes) -> Option<(Effect, Command)> {
        let (own, policy) = self.contexts.as_ref()?;
        let part = |context, index| str::splitn(context, 4, ':').nth(index);
        let mut command = Command::new(["chcon", "-h"]);
        let mut after = Vec::new();
        for (index, option) in ["-u", "-r", "-t", "-l"].into_iter().enumerate() {
            let value = match context_parts(wanted)[index] {
                Some("_default") => part(policy, index),
                given => given,
            };
            command = command.option(option, value);
            after.extend(value.or(part(own, index)));
        }
        let after = after.join(":");
        (*own != after)
            .then(|| (effect("secontext", path, own, &after), command.args(["--", path])))
    }
}

fn context_parts(wanted: &FileAttributes) -> [Option<&str>; 4] {
    [&wanted.seuser, &wanted.serole, &wanted.setype, &wanted.selevel].map(Option::as_deref)
}

fn effect(property: &str, path: &str, before: &str, after: &str) -> Effect {
    let [before, after] = [before, after].map(|value| Some(map! { property => value }));
    Effect::state(Subject::Other("file"), path, before, after)
}
