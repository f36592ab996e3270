//! What other states manage within a folder, and `clean` must therefore leave.
//!
//! Salt spares only what the state requires or watches, and deletes the rest for the next run to
//! write again. Here every state counts, since a file may hold more than its state can bring back.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use converge_contract::Result;

use super::directory::served_names;
use crate::states::Work;
use crate::tree::{Requisite, Step};

/// By paths from the folder.
#[derive(Default)]
pub struct Claims {
    pub names: BTreeSet<PathBuf>,
    /// Those that are managed with all that is below them.
    pub trees: BTreeSet<PathBuf>,
}

impl Claims {
    pub fn within(work: &Work, folder: &str) -> Result<Self> {
        let (mut claims, folder) = (Self::default(), normal(folder));
        let inside = |path: &Path| path.strip_prefix(&folder).ok().map(Path::to_owned);
        for (index, step) in work.steps.iter().enumerate() {
            let Some(path) = managed_path(step).map(|path| normal(&path)) else { continue };
            let overlaps = path.starts_with(&folder) || folder.starts_with(&path);
            if std::ptr::eq(step, work.step) || !overlaps {
                continue;
            }
            if step.state.name == "file.recurse" {
                let names = served_names(&work.for_step(step))?;
                claims.names.extend(names.iter().filter_map(|name| inside(&path.join(name))));
                claims.names.extend(inside(&path));
            } else if path != folder || (step.module() == "file" && requires(work.step, index)) {
                claims.trees.extend(inside(&path));
            }
        }
        Ok(claims)
    }

    pub fn covers(&self, name: &Path) -> bool {
        self.names.contains(name) || name.ancestors().any(|above| self.trees.contains(above))
    }
}

fn managed_path(step: &Step) -> Option<String> {
    match (step.module(), step.state.name) {
        (_, "file.absent" | "file.missing" | "file.accumulated" | "file.tidied") => None,
        ("file" | "archive" | "ini" | "virtualenv" | "virtualenv_mod", _)
        | (_, "git.present" | "mount.swap")
        | (_, "mount.mounted") => Some(step.name.clone()),
        (_, "git.latest" | "git.cloned" | "git.detached") => step.text("target"),
        (_, "pkgrepo.managed") => step.text("file"),
        (_, "ssh_auth.present" | "ssh_known_hosts.present" | "sysctl.present") => {
            step.text("config")
        }
        _ => None,
    }
}

fn requires(step: &Step, target: usize) -> bool {
    let mut links = step.links.iter().filter(|link| link.target == target);
    links.any(|link| matches!(link.kind, Requisite::Require | Requisite::Watch))
}

/// Without `.`, `..` and doubled slashes.
fn normal(path: &str) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in Path::new(path).components() {
        if part == Component::ParentDir {
            normal.pop();
        } else {
            normal.push(part);
        }
    }
    normal
}
