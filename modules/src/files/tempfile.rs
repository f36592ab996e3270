//! The `tempfile` module.

use converge_host::write::{Attributes, FileAction, FileChange, Source, Write};
use converge_lang::library::paths::normalize;

use super::common::{describe, paths};
use crate::prelude::*;

const RANDOM_CHARACTERS: usize = 8;

/// Makes a private file or folder with a new name.
#[derive(Params)]
#[module(name = "ansible.builtin.tempfile", no_check_mode)]
#[module(returns("path", "state", "owner", "group", "uid", "gid", "mode", "size"))]
#[module(domain = &domains::FILES)]
pub struct Tempfile {
    /// What to make.
    #[param(default = "file")]
    state: Kind,
    /// The folder to make it in. The default is `$TMPDIR`, or `/tmp`.
    path: Option<HostPath>,
    /// How its name starts.
    #[param(default = "ansible.")]
    prefix: String,
    /// How its name ends.
    #[param(default = "")]
    suffix: String,
}

#[derive(Choice, Clone, Copy)]
enum Kind {
    File,
    Directory,
}

impl Module for Tempfile {
    async fn plan(self, task: &Task) -> Result<Plan> {
        for (name, part) in [("prefix", &self.prefix), ("suffix", &self.suffix)] {
            if part.contains('/') {
                return Err(Failure::new(format!(
                    "{name} must be a valid file name component, got '{part}'"
                )));
            }
        }
        let name = format!("{}{}{}", self.prefix, random_part()?, self.suffix);
        let path = normalize(&paths::join(&self.folder(task).await?, &name));
        let with_mode = |mode| Attributes { mode: Some(mode), ..Attributes::default() };
        let action = match self.state {
            Kind::Directory => FileAction::MakeDirectory(with_mode(0o700)),
            Kind::File => {
                let empty = Write::new(Source::Bytes([].into()));
                FileAction::Write(Box::new(Write { attributes: with_mode(0o600), ..empty }))
            }
        };
        let mut plan = Plan::new(Outcome::default());
        plan.change_file(FileChange::new(path.clone(), None, action));
        describe::once_applied(&mut plan, "path", Some(&path));
        describe::path(&mut plan, &path, None);
        Ok(plan)
    }
}

impl Tempfile {
    async fn folder(&self, task: &Task) -> Result<String> {
        let folder = match &self.path {
            Some(path) => path.to_string(),
            None => temporary_folder(task).await?,
        };
        Ok(paths::join(&task.host.login().await?.directory, &folder))
    }
}

pub(super) async fn temporary_folder(task: &Task) -> Result<String> {
    for name in ["TMPDIR", "TEMP", "TMP"] {
        if let Some(folder) = task.host.variable(name).await?.filter(|folder| !folder.is_empty()) {
            return Ok(folder);
        }
    }
    Ok("/tmp".into())
}

fn random_part() -> Result<String> {
    let bytes = hex::decode(converge_host::random_token()?).unwrap_or_default();
    let character = |byte: &u8| char::from_digit(u32::from(*byte) % 36, 36);
    Ok(bytes.iter().filter_map(character).take(RANDOM_CHARACTERS).collect())
}
