//! Where an account keeps its journal, and its note of the last run that was applied.

use converge_ops::{JournalStep, JournalWork};

use super::{End, Entry, Line, Run};
use crate::command::bytes;
use crate::login::Login;

pub const ROOTS_FOLDER: &str = "/var/lib/converge";
/// Names a folder in place of that one, to keep a sandbox apart from its machine.
const ROOTS_VARIABLE: &str = "CONVERGE_ROOT_STATE";
/// Lower numbers belong to services.
const FIRST_PERSON: u32 = 1000;

pub(super) const JOURNAL: &str = "journal";
pub(super) const APPLIED: &str = "applied";

/// A folder of runs. `list.sh` looks in the same places.
pub(super) struct Place {
    root: String,
    is_exposed: bool,
}

impl Place {
    /// A service may publish its home, so only someone who logs in has the folder there.
    pub fn of(login: &Login, name: &str) -> Self {
        let variable = |name| login.env.get(name).filter(|value| !value.is_empty());
        match login.uid {
            0 => {
                let folder = variable(ROOTS_VARIABLE).map_or(ROOTS_FOLDER, String::as_str);
                Self { root: format!("{folder}/{name}"), is_exposed: false }
            }
            FIRST_PERSON.. if !login.is_escalated => {
                let home = variable("HOME").map_or("/nonexistent", String::as_str);
                let state = variable("XDG_STATE_HOME").cloned();
                let state = state.unwrap_or_else(|| format!("{home}/.local/state"));
                Self { root: format!("{state}/converge/{name}"), is_exposed: false }
            }
            uid => Self { root: format!("/var/tmp/converge-{name}-{uid}"), is_exposed: true },
        }
    }

    pub fn work(&self, run: &Run, steps: Vec<JournalStep>) -> JournalWork {
        let (root, is_exposed) = (bytes(&self.root), self.is_exposed);
        JournalWork { root, is_exposed, run: run.id.clone(), steps }
    }
}

/// Notes a run's start and end apart from the journal. So a run that changed nothing takes no
/// undoable one's place, and `exec` does not push the last applied one out.
pub(crate) fn applied_work(login: &Login, run: &Run, end: End) -> JournalWork {
    let lines = [run.start(), Entry::Finished(end)].map(|entry| Line::bare(entry).text());
    let open = JournalStep::Open { most_runs: 1, most_bytes: u64::from(u32::MAX) };
    Place::of(login, APPLIED).work(run, vec![open, JournalStep::Log(bytes(&lines.concat()))])
}
