//! Where a table is kept: in a file, or with `crontab`.

use converge_host::read::{Probe, Program};
use converge_host::write::STALE;
use converge_host::{Command, HostError};

use super::table::Table;
use crate::files::{FileContent, Found, ManagedFile, Mode, paths};
use crate::prelude::*;

/// How the crons say that a user has no table, or that there is no such user yet.
const NO_TABLE: [&str; 3] = ["no crontab for", "No such file or directory", "unknown"];

const BACK_UP: &str = r#"file=$(mktemp /tmp/crontabXXXXXXXX) && cat >"$file" && printf %s "$file""#;

/// SHA256 CRONTAB...: stores the table on its input, unless the present one is no longer as listed.
pub const STORE_CRONTAB: &str = r#"expected=$1
shift
now=$("$@" -l </dev/null 2>/dev/null | sha256sum) || exit
[ "${now%% *}" = "$expected" ] || exit 75
exec "$@" -"#;

pub struct Stored {
    pub table: Table,
    /// Cron overlooks a last line that has no end.
    pub is_unended: bool,
    pub has_cron: bool,
    place: Place,
}

enum Place {
    File(Box<Found>),
    /// `crontab` with the options that name the user, and the checksum of what it listed.
    Program {
        crontab: Vec<String>,
        sha256: String,
    },
}

impl Stored {
    pub async fn in_file(task: &Task, name: &str) -> Result<Self> {
        let file = ManagedFile::new(paths::join("/etc/cron.d", name));
        let (found, program) = task.host.read((file.read(), Program("crontab".into()))).await?;
        let text = found.text().unwrap_or_default();
        // Cron ignores a file that others may write, which a lax umask would make.
        let found = if found.exists() { found } else { found.with_mode(Some(Mode::Bits(0o644))) };
        Ok(Self {
            table: Table::parse(&text),
            is_unended: is_unended(&text),
            has_cron: program.is_some(),
            place: Place::File(Box::new(found)),
        })
    }

    pub async fn of_user(task: &Task, user: Option<&str>) -> Result<Self> {
        let login = task.host.login().await?;
        let mut crontab = vec!["crontab".to_owned()];
        if let Some(other) = user.filter(|user| *user != login.user) {
            crontab.extend(["-u".into(), other.into()]);
        }
        let listed = task.host.read(Probe(Command::new(&crontab).arg("-l"))).await?;
        if !NO_TABLE.iter().any(|sign| listed.stderr_text().contains(sign)) {
            listed.require("read the crontab")?;
        }
        let text = listed.stdout_text().into_owned();
        Ok(Self {
            table: Table::listed(&text),
            is_unended: is_unended(&text),
            has_cron: listed.start_failure.is_none(),
            place: Place::Program { crontab, sha256: FileContent::bytes(listed.stdout).sha256 },
        })
    }

    /// Plans a copy of the table as it is now, in `/tmp`, where cron does not look.
    pub fn back_up(&self, plan: &mut Plan) {
        let command = Command::script(BACK_UP).stdin_text(&self.table.text());
        let run = Run::new(command, move |output, outcome| {
            Ok(outcome.with("backup_file", &*output.require("back up the crontab")?.stdout_text()))
        });
        plan.add([], run);
    }

    /// `effect` describes the change where no file does.
    pub async fn save(
        &self,
        task: &Task,
        plan: &mut Plan,
        new: &Table,
        effect: Effect,
    ) -> Result<()> {
        match &self.place {
            Place::File(found) => {
                drop(found.write(task, plan, FileContent::text(&new.text())).await?)
            }
            Place::Program { crontab, sha256 } => {
                let store = Command::script(STORE_CRONTAB).arg(sha256).args(crontab);
                let store = store.stdin_text(&new.text());
                let name = crontab.join(" ");
                plan.predicted.changed = true;
                let turn = name.clone();
                let run = Run::new(store, |output, outcome| match output.status {
                    0 => Ok(outcome),
                    STALE => Err(HostError::Stale(name).into()),
                    _ => Err(Failure::new(output.complaint()).with_output(output)),
                });
                plan.add([effect], run.in_turn_at(turn));
            }
        }
        Ok(())
    }

    /// Says whether it is a file, and so can be removed.
    pub fn remove_file(&self, plan: &mut Plan) -> bool {
        matches!(&self.place, Place::File(found) if found.remove(plan))
    }
}

fn is_unended(text: &str) -> bool {
    !text.is_empty() && !text.ends_with('\n')
}
