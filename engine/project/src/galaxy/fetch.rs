//! Bringing a repository or an archive into a scratch folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use converge_lang::{Diagnostic, Result, source};
use tempfile::TempDir;

use super::{Installer, archive};
use crate::git::Git;
use crate::http::{self, Client};
use crate::paths;

const SECONDS: u32 = 60;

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
        let client = Client::new(!self.ignore_certs, None, SECONDS);
        Tree::unpacked(&client.get(&http::parse_url(place)?, &Vec::new())?.bytes()?)
    }

    pub(super) fn clone_repository(&self, address: &str, revision: Option<&str>) -> Result<Tree> {
        let tree = Tree::scratch()?;
        let git =
            Git { may_ask: true, ignores_certs: self.ignore_certs, ..Git::at(Path::new(".")) };
        git.clone_to(&tree.path, address, &[])?;
        if let Some(revision) = revision {
            if revision.starts_with('-') {
                return Err(Diagnostic::invalid(format!("`{revision}` is not a git revision")));
            }
            Git::at(&tree.path).run(&["checkout", "-q", revision, "--"]).map_err(|error| {
                Diagnostic::invalid(format!("cannot check out `{revision}`: {}", error.message))
            })?;
        }
        Ok(tree)
    }
}
