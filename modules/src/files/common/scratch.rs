//! A private folder beside a file, in which a program makes that file's content.

use converge_host::Command;
use converge_host::write::Source;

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

    /// Runs the program and then the step that takes its content. The folder goes either way.
    pub fn make_and_place(&self, make: Command, placing: impl Into<Step>) -> Step {
        // Unlike the umask, a mode also holds against a default ACL.
        let mkdir = Command::new(["mkdir", "-m", "700", "--", &self.folder]);
        let removal = Run::unchecked(Command::new(["rm", "-rf", "--", &self.folder]));
        let filling = Step::from(vec![Run::checked(make).into(), placing.into()]);
        vec![Run::required(mkdir, "make a temporary folder").into(), filling.with_cleanup(removal)]
            .into()
    }
}
