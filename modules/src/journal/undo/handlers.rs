//! The handlers that run again, since the changes that notified them are taken back.

use std::collections::HashSet;

use converge_host::journal::{Entry, Line};
use converge_lang::json;

use super::call::Call;
use super::units::Units;
use crate::journal::parts::{self, Part};
use crate::prelude::*;
use converge_contract::registry;

/// A call with one of these words may take the machine down.
const GOING_DOWN: [&str; 8] =
    ["reboot", "shutdown", "poweroff", "halt", "kexec", "init", "telinit", "sysrq"];

#[derive(Default)]
pub(super) struct Handlers {
    pub due: Vec<Handler>,
    /// In words, those that do not run again.
    pub held_back: Vec<String>,
}

pub(super) struct Handler {
    pub name: String,
    pub part: usize,
    /// Its line in the journal.
    pub at: u64,
    pub call: Call,
}

impl Handlers {
    /// A `later` run may have run a handler that this one never got to.
    pub fn of(
        parts: &[Part],
        later: &[Part],
        mut notified: HashSet<String>,
        units: &Units,
        reboot: bool,
    ) -> Self {
        let (mut handlers, mut seen, mut answered) =
            (Self::default(), HashSet::new(), HashSet::new());
        let own =
            parts::merged(parts).into_iter().map(|(part, line)| (Some(part), &parts[part], line));
        let others =
            parts::merged(later).into_iter().map(|(part, line)| (None, &later[part], line));
        for (place, part, line) in own.chain(others) {
            let Entry::Handler { answers, arguments, .. } = &line.entry else { continue };
            let is_due = |name: &String| {
                notified.contains(name) && (place.is_some() || !answered.contains(name))
            };
            if !answers.iter().any(is_due) || !seen.insert((&line.task, arguments, &part.user)) {
                continue;
            }
            answered.extend(answers.iter().filter(|_| place.is_some()));
            notified.extend(line.notifies.iter().cloned());
            if parts::has_lately(
                parts,
                |entry| matches!(entry, Entry::Repeated { of } if *of == line.at),
            ) {
                continue;
            }
            let name = line.task.clone();
            match call(part, line) {
                None => handlers.held_back.push(format!("the handler `{name}` is not run again")),
                Some(call) if !reboot && may_reboot(&call) => handlers.held_back.push(format!(
                    "the handler `{name}` may reboot the host, and runs again only with `--reboot`"
                )),
                Some(call) if unit_of(&call).is_some_and(|unit| units.is_to_stay(unit)) => {}
                Some(call) => {
                    handlers.due.push(Handler { name, part: place.unwrap_or(0), at: line.at, call })
                }
            }
        }
        handlers
    }
}

fn call(part: &Part, line: &Line) -> Option<Call> {
    let Entry::Handler { module, arguments, environment, .. } = &line.entry else { return None };
    Some(Call {
        account: part.account.clone(),
        environment: environment.clone(),
        module: registry::find(module).filter(|module| module.about.repeatable)?,
        arguments: json::parse(arguments.as_ref()?).ok()?.as_map()?.clone(),
        what: format!("the handler `{}`", line.task),
    })
}

fn unit_of(call: &Call) -> Option<&str> {
    let name = ["name", "unit", "service"].iter().find_map(|key| call.arguments.get(*key))?;
    name.as_str().filter(|_| call.module.short_name().contains("service"))
}

fn may_reboot(call: &Call) -> bool {
    let mut texts = vec![call.module.short_name().to_owned()];
    texts.extend(call.arguments.values().map(Value::to_string));
    // `/etc/init.d/nginx` and `cloud-init` are no calls of `init`.
    let text = texts.join(" ").to_lowercase().replace("init.d", "").replace("-init", "");
    text.split(|c: char| !c.is_ascii_alphanumeric()).any(|word| GOING_DOWN.contains(&word))
}
