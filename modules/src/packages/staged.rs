//! A file that is on the host only while a program reads it.

use converge_host::{Command, Writer};

use crate::files::{FileContent, ManagedFile};
use crate::prelude::*;

pub struct Staged {
    folder: String,
}

impl Staged {
    pub async fn new(host: &Writer, task: &Task, content: FileContent) -> Result<Self> {
        let made = host.run(Command::script("_cv_scratch")).await?;
        let folder = made.require("make a temporary folder")?.stdout_text().trim_end().to_owned();
        let (staged, mut plan) = (Self { folder }, Plan::new(Outcome::default()));
        ManagedFile::new(staged.path()).ensure(task, &mut plan, content).await?;
        plan.apply(host).await?;
        Ok(staged)
    }

    pub fn path(&self) -> String {
        format!("{}/download", self.folder)
    }

    pub async fn remove(self, host: &Writer) -> Result<()> {
        host.run(Command::new(["rm", "-rf", "--", &self.folder])).await?;
        Ok(())
    }
}
