//! A private folder beside a file, in which a program makes that file's content.

use converge_host::write::Source;
use converge_host::{Command, Writer};

use super::{FileContent, paths};
use crate::prelude::*;

pub struct Scratch {
    folder: String,
}

impl Scratch {
    /// Nobody can guess its name. Nothing is made yet.
    pub fn beside(path: &str) -> Result<Self> {
        let name = format!(".converge-{}", converge_host::random_token()?);
        Ok(Self { folder: paths::join(paths::parent(path), &name) })
    }

    /// Where the program is to write.
    pub fn file(&self) -> String {
        format!("{}/content", self.folder)
    }

    pub fn content(&self) -> FileContent {
        FileContent { source: Source::Host(self.file()), sha256: String::new() }
    }

    /// Runs the program and then applies the plan that takes its content. The folder goes either way.
    pub async fn make_and_place(self, host: &Writer, make: Command, placing: Plan) -> Result<()> {
        // Unlike the umask, a mode also holds against a default ACL.
        let made = host.run(Command::new(["mkdir", "-m", "700", "--", &self.folder])).await?;
        made.require("make a temporary folder")?;
        let mut plan = Plan::new(Outcome::default());
        plan.run([], make);
        plan.append(placing);
        let placed = plan.apply(host).await;
        host.run(Command::new(["rm", "-rf", "--", &self.folder])).await?;
        placed.map(drop)
    }
}
