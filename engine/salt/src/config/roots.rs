//! Salt's file server: for each environment, folders that are searched in order.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use converge_lang::{Diagnostic, Result, utf8};
use indexmap::IndexMap;
use tempfile::TempDir;

use super::git::{self, Remote};

/// Links may lead in circles.
const DEEPEST: usize = 40;
/// Below the ten logins that sshd lets wait at once.
const FETCHES_AT_ONCE: usize = 8;

#[derive(Default)]
pub(crate) struct Roots {
    folders: IndexMap<String, Vec<Root>>,
    _checkouts: Vec<TempDir>,
}

pub(crate) struct Root {
    pub folder: PathBuf,
    /// As the user gave it.
    pub name: String,
    pub is_checkout: bool,
}

#[derive(Clone)]
pub(crate) enum Origin {
    Folder { env: String, name: String },
    Git(Box<Remote>),
}

/// The root of each environment that an origin serves, and what keeps a checkout on the disk.
type Opened = (Vec<(String, Root)>, Option<TempDir>);

impl Origin {
    pub fn parse(env: &str, root: String) -> Self {
        match git::is_url(&root) {
            true => Self::Git(Box::new(Remote::parse(&root, env))),
            false => Self::Folder { env: env.into(), name: root },
        }
    }

    fn open(&self) -> Result<Opened> {
        match self {
            Self::Folder { env, name } => {
                let folder = std::path::absolute(name)
                    .map_err(|error| Diagnostic::io("find", name.as_ref(), &error))?;
                Ok((
                    vec![(env.clone(), Root { folder, name: name.clone(), is_checkout: false })],
                    None,
                ))
            }
            Self::Git(remote) => {
                let (checkout, folders) = remote.fetch()?;
                let root = |(env, folder)| {
                    (env, Root { folder, name: remote.url.clone(), is_checkout: true })
                };
                Ok((folders.into_iter().map(root).collect(), Some(checkout)))
            }
        }
    }
}

impl Roots {
    /// Fetches those in Git side by side.
    pub fn open(origins: &[Origin]) -> Result<Self> {
        let mut roots = Self::default();
        for batch in origins.chunks(FETCHES_AT_ONCE) {
            let opened = std::thread::scope(|scope| {
                let opening: Vec<_> =
                    batch.iter().map(|origin| scope.spawn(|| origin.open())).collect();
                Vec::from_iter(opening.into_iter().map(|thread| thread.join()))
            });
            for opened in opened {
                let (served, checkout) = opened
                    .map_err(|_| Diagnostic::invalid("internal error in fetching a root"))??;
                roots._checkouts.extend(checkout);
                for (env, root) in served {
                    roots.folders.entry(env).or_default().push(root);
                }
            }
        }
        Ok(roots)
    }

    pub fn environments(&self) -> impl Iterator<Item = &str> {
        self.folders.keys().map(String::as_str)
    }

    pub fn of(&self, env: &str) -> &[Root] {
        self.folders.get(env).map_or(&[], Vec::as_slice)
    }

    /// No name leads out of the roots.
    pub fn find(&self, env: &str, name: &str) -> Option<PathBuf> {
        let name = inside(name)?;
        self.of(env).iter().map(|root| root.folder.join(&name)).find(|path| path.is_file())
    }

    /// The name under which a file is served.
    pub fn name_of(&self, env: &str, path: &Path) -> Option<String> {
        let name = self.of(env).iter().find_map(|root| path.strip_prefix(&root.folder).ok())?;
        Some(name.to_string_lossy().into_owned())
    }

    /// The files and folders below a folder, by their names within it.
    pub fn list(&self, env: &str, folder: &str) -> Result<BTreeMap<String, PathBuf>> {
        let mut found = BTreeMap::new();
        let tops = inside(folder)
            .into_iter()
            .flat_map(|name| self.of(env).iter().map(move |root| root.folder.join(&name)));
        for top in tops.filter(|top| top.is_dir()) {
            walk(&top, "", &mut found)?;
        }
        Ok(found)
    }
}

pub(super) fn inside(name: &str) -> Option<PathBuf> {
    let mut path = PathBuf::new();
    for part in Path::new(name).components() {
        match part {
            Component::Normal(part) => path.push(part),
            Component::ParentDir if !path.pop() => return None,
            _ => {}
        }
    }
    Some(path)
}

fn walk(folder: &Path, prefix: &str, found: &mut BTreeMap<String, PathBuf>) -> Result<()> {
    let unreadable = |error| Diagnostic::io("list", folder, &error);
    for entry in std::fs::read_dir(folder).map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        let (name, path) =
            (format!("{prefix}{}", utf8::from_path(entry.file_name())), entry.path());
        if entry.file_name() == ".git" {
            continue;
        }
        if path.is_dir() && prefix.matches('/').count() < DEEPEST {
            walk(&path, &format!("{name}/"), found)?;
        }
        found.entry(name).or_insert(path);
    }
    Ok(())
}
