//! Where a table is kept: in a file, or with `crontab`.

use converge_host::Command;
use converge_host::read::{Probe, Program};

use super::table::Table;
use crate::files::{FileContent, Found, ManagedFile, Mode, paths, text};
use crate::prelude::*;

/// How the crons say that a user has no table, or that there is no such user yet.
const NO_TABLE: [&str; 3] = ["no crontab for", "No such file or directory", "unknown"];

const BACK_UP: &str = r#"file=$(mktemp /tmp/crontabXXXXXXXX) && cat >"$file" && printf %s "$file""#;

pub struct Stored {
    pub table: Table,
    /// Cron overlooks a last line that has no end.
    pub is_unended: bool,
    pub has_cron: bool,
    place: Place,
}

enum Place {
    File(Box<Found>),
    /// `crontab`, with the options that name the user.
    Program(Command),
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
        let crontab = Command::new(["crontab"]).option("-u", user.filter(|u| *u != login.user));
        let listed = task.host.read(Probe(crontab.clone().arg("-l"))).await?;
        if !NO_TABLE.iter().any(|sign| listed.stderr_text().contains(sign)) {
            listed.require("read the crontab")?;
        }
        let text = text::decode(&listed.stdout);
        Ok(Self {
            table: Table::listed(&text),
            is_unended: is_unended(&text),
            has_cron: listed.start_failure.is_none(),
            place: Place::Program(crontab),
        })
    }

    /// Plans a copy of the table as it is now, in `/tmp`, where cron does not look.
    pub fn back_up(&self, plan: &mut Plan) {
        let command = Command::script(BACK_UP).stdin(text::encode(&self.table.text()));
        plan.perform([], |host, outcome| async move {
            let output = host.run(command).await?;
            Ok(outcome.with("backup_file", &*output.require("back up the crontab")?.stdout_text()))
        });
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
            Place::Program(crontab) => {
                plan.run([effect], crontab.clone().arg("-").stdin(text::encode(&new.text())));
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
