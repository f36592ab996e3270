//! Bringing a repository or an archive into a scratch folder.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use converge_lang::{Diagnostic, Result, source};
use tempfile::TempDir;

use super::{Installer, archive};
use crate::http::{self, Client};
use crate::{paths, program};

const TIMEOUT: Duration = Duration::from_secs(60);

/// Files to install. Scratch ones are removed when the last clone is dropped.
#[derive(Clone)]
pub struct Tree {
    pub path: PathBuf,
    _scratch: Option<Arc<TempDir>>,
}

impl Tree {
    fn scratch() -> Result<Self> {
        let folder = tempfile::tempdir();
        let folder = folder.map_err(|e| Diagnostic::io("write in", &std::env::temp_dir(), &e))?;
        Ok(Self { path: folder.path().join("tree"), _scratch: Some(folder.into()) })
    }

    pub fn unpacked(bytes: &[u8]) -> Result<Self> {
        let tree = Self::scratch()?;
        archive::unpack(bytes, &tree.path).map(|()| tree)
    }

    /// A folder within this one, if the name stays within it.
    pub fn within(&self, name: &Path) -> Result<Self> {
        let path = archive::inside(&self.path, name).and_then(|path| {
            let is_inside = path.canonicalize()?.starts_with(self.path.canonicalize()?);
            is_inside
                .then_some(path)
                .ok_or_else(|| std::io::Error::other("it is a link to outside"))
        });
        Ok(Self {
            path: path.map_err(|error| Diagnostic::io("enter", name, &error))?,
            ..self.clone()
        })
    }
}

impl Installer<'_> {
    /// A folder, or an archive by its path or address.
    pub(super) fn open(&self, place: &str) -> Result<Tree> {
        let path = paths::from_argument(place.strip_prefix("file://").unwrap_or(place));
        if path.is_dir() {
            return Ok(Tree { path, _scratch: None });
        }
        if !place.contains("://") || place.starts_with("file://") {
            return Tree::unpacked(&source::read_bytes(&path)?);
        }
        let client = Client::new(http::Options::new(self.ignore_certs, TIMEOUT));
        Tree::unpacked(&client.get(&http::parse_url(place)?, &Vec::new())?.bytes()?)
    }

    pub(super) fn clone_repository(&self, address: &str, revision: Option<&str>) -> Result<Tree> {
        let tree = Tree::scratch()?;
        let mut clone = Command::new("git");
        if self.ignore_certs {
            clone.args(["-c", "http.sslVerify=false"]);
        }
        program::output(clone.args(["clone", "--quiet", "--", address]).arg(&tree.path))?;
        if let Some(revision) = revision {
            if revision.starts_with('-') {
                return Err(Diagnostic::invalid(format!("`{revision}` is not a git revision")));
            }
            let mut checkout = Command::new("git");
            program::output(
                checkout.current_dir(&tree.path).args(["checkout", "-q", revision, "--"]),
            )?;
        }
        Ok(tree)
    }
}
