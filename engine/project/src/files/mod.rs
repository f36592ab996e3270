//! The controller's files: read, decrypted and parsed once for as long as they do not change.

mod search;
pub(crate) mod sops;
pub(crate) mod vars;
mod write;

use std::collections::{BTreeSet, HashMap};
use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::{SystemTime, UNIX_EPOCH};

use converge_lang::vault::{self, Keyring};
use converge_lang::{
    Diagnostic, Node, NodeMap, Result, SourceFile, Span, Warnings, secrets, source, yaml,
};
use parking_lot::Mutex;
pub use search::SearchPath;
use sops::Sops;
pub use write::write_atomically;

use crate::Settings;

/// Only one file of more bytes than this stays in memory.
const LARGE: usize = 4 << 20;

/// Clones share one cache.
#[derive(Clone)]
pub struct Files {
    keyring: Arc<Keyring>,
    warnings: Warnings,
    pub(crate) sops: Sops,
    pub(crate) python: Arc<crate::python::State>,
    cache: Arc<Mutex<HashMap<PathBuf, Cached>>>,
    /// The encrypted files that were taken as empty, if that is allowed.
    unread: Option<Arc<Mutex<BTreeSet<PathBuf>>>>,
}

#[derive(Clone)]
struct Cached {
    stamp: Option<Stamp>,
    file: Arc<File>,
}

/// One version of a file, and what has been made of it.
struct File {
    bytes: Arc<[u8]>,
    was_encrypted: bool,
    source: OnceLock<Result<Arc<SourceFile>>>,
    template: OnceLock<Result<Arc<SourceFile>>>,
    yaml: OnceLock<Result<Node>>,
    vars: OnceLock<Result<Arc<NodeMap>>>,
}

/// Differs after any write. Tasks may change the controller's files during a run.
#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    inode: (u64, u64),
    size: u64,
    changed: (i64, i64),
}

impl Stamp {
    /// None for pipes, `/proc` and files so new that the next write could get the same time.
    fn of(about: &Metadata) -> Option<Self> {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).ok()?.as_secs();
        let is_settled = now.saturating_sub(about.ctime().try_into().ok()?) > 1;
        (is_settled && about.is_file() && about.len() > 0).then(|| Self {
            inode: (about.dev(), about.ino()),
            size: about.len(),
            changed: (about.ctime(), about.ctime_nsec()),
        })
    }
}

impl Files {
    pub fn new(keyring: Arc<Keyring>, warnings: Warnings) -> Self {
        let sops = Sops::new(&Settings::default());
        Self {
            keyring,
            warnings,
            sops,
            python: Arc::default(),
            cache: Arc::default(),
            unread: None,
        }
    }

    /// Takes SOPS files, and vaults that no password opens, as empty. Never for a run.
    #[must_use]
    pub fn passing_over_secrets(self) -> Self {
        Self { unread: Some(Arc::default()), ..self }
    }

    /// Those that have been taken as playbooks, variables, inventories or templates.
    pub fn sources(&self) -> Vec<PathBuf> {
        let cache = self.cache.lock();
        let is_source = |file: &File| file.source.get().is_some() || file.template.get().is_some();
        cache
            .iter()
            .filter(|(_, cached)| is_source(&cached.file))
            .map(|(path, _)| path.clone())
            .collect()
    }

    /// The encrypted files that were passed over.
    pub fn unread(&self) -> Vec<PathBuf> {
        self.unread.iter().flat_map(|paths| paths.lock().clone()).collect()
    }

    pub(crate) fn passes_over(&self, path: &Path) -> bool {
        self.unread.as_ref().map(|paths| paths.lock().insert(path.to_owned())).is_some()
    }

    /// Uses the `sops` program and keys that the settings name.
    #[must_use]
    pub fn with_settings(self, settings: &Settings) -> Self {
        Self { sops: Sops::new(settings), ..self }
    }

    pub fn warnings(&self) -> &Warnings {
        &self.warnings
    }

    /// The content, decrypted if the whole file is a vault.
    pub fn read(&self, path: &Path) -> Result<Arc<[u8]>> {
        let file = self.file(path)?;
        // Read as a whole, all its lines are content, and not only the values in them.
        if file.was_encrypted && !file.bytes.contains(&0) {
            secrets::hide(&String::from_utf8_lossy(&file.bytes));
        }
        Ok(file.bytes.clone())
    }

    /// Opens a vault for a plugin that has read it by itself.
    pub(crate) fn decrypt(&self, sealed: &[u8]) -> Result<Vec<u8>> {
        self.keyring.decrypt(sealed).inspect(|content| secrets::hide_document(content))
    }

    pub fn is_encrypted(&self, path: &Path) -> Result<bool> {
        Ok(self.file(path)?.was_encrypted)
    }

    pub fn source(&self, path: &Path) -> Result<Arc<SourceFile>> {
        self.file(path)?.source(path)
    }

    pub fn template(&self, path: &Path) -> Result<Arc<SourceFile>> {
        let file = self.file(path)?;
        let decode = || file.as_source(path, source::decode_template(path, &file.bytes));
        file.template.get_or_init(decode).clone()
    }

    pub fn yaml(&self, path: &Path) -> Result<Node> {
        self.file(path)?.yaml(path, &self.warnings)
    }

    /// A file of variables. Those that SOPS encrypted are decrypted.
    pub fn vars(&self, path: &Path) -> Result<Arc<NodeMap>> {
        let file = self.file(path)?;
        let load = || {
            let vars = file.yaml(path, &self.warnings)?.expect_map("a file of variables")?;
            match sops::is_encrypted(&vars) {
                true if self.passes_over(path) => Ok(Arc::default()),
                true => self.sops.vars(path),
                false => Ok(vars),
            }
        };
        file.vars.get_or_init(load).clone()
    }

    /// The first of `name.yml`, `.yaml`, `.json` and `name`. A folder gives all its files in order.
    pub fn vars_named(&self, folder: &Path, name: &str) -> Result<Vec<Arc<NodeMap>>> {
        let endings = vars::EXTENSIONS.into_iter().chain([""]);
        let found = endings.map(|end| folder.join(format!("{name}{end}"))).find(|p| p.exists());
        let paths = found.map(vars::files_at).transpose()?.unwrap_or_default();
        paths.iter().map(|path| self.vars(path)).collect()
    }

    fn file(&self, path: &Path) -> Result<Arc<File>> {
        let stamp = Stamp::of(&path.metadata().map_err(|e| Diagnostic::io("read", path, &e))?);
        let cached = self.cache.lock().get(path).cloned();
        let file = match cached {
            Some(cached) if stamp.is_some() && cached.stamp == stamp => return Ok(cached.file),
            Some(cached) => {
                let file = self.load(path)?;
                if file.bytes == cached.file.bytes { cached.file } else { file }
            }
            None => self.load(path)?,
        };
        let mut cache = self.cache.lock();
        if file.bytes.len() > LARGE {
            cache.retain(|_, other| other.file.bytes.len() <= LARGE);
        }
        cache.insert(path.to_owned(), Cached { stamp, file: file.clone() });
        Ok(file)
    }

    fn load(&self, path: &Path) -> Result<Arc<File>> {
        let mut bytes = source::read_bytes(path)?;
        let was_encrypted = vault::is_encrypted(&bytes);
        if was_encrypted {
            bytes = match self.keyring.decrypt(&bytes) {
                Err(_) if self.passes_over(path) => Vec::new(),
                plain => plain.map_err(|error| error.at(&first_line(path, &bytes)))?,
            };
        }
        Ok(Arc::new(File {
            bytes: bytes.into(),
            was_encrypted,
            source: OnceLock::new(),
            template: OnceLock::new(),
            yaml: OnceLock::new(),
            vars: OnceLock::new(),
        }))
    }
}

/// A position that names the file in an error about its vault.
pub fn first_line(path: &Path, bytes: &[u8]) -> Span {
    let line = String::from_utf8_lossy(bytes.split(|byte| *byte == b'\n').next().unwrap_or(bytes));
    Span::new(&SourceFile::new(path, &*line), 0..line.len())
}

impl File {
    fn source(&self, path: &Path) -> Result<Arc<SourceFile>> {
        self.source.get_or_init(|| self.as_source(path, source::decode(path, &self.bytes))).clone()
    }

    fn as_source(&self, path: &Path, decoded: Result<String>) -> Result<Arc<SourceFile>> {
        match decoded {
            Ok(text) if self.was_encrypted => Ok(SourceFile::secret(path, text)),
            Ok(text) => Ok(SourceFile::new(path, text)),
            // The usual error would quote the secret.
            Err(_) if self.was_encrypted => {
                Err(Diagnostic::invalid(format!("`{}` is not text", path.display())))
            }
            Err(error) => Err(error),
        }
    }

    fn yaml(&self, path: &Path, warnings: &Warnings) -> Result<Node> {
        self.yaml.get_or_init(|| yaml::parse(&self.source(path)?, warnings)).clone()
    }
}

#[cfg(test)]
mod tests {
    use converge_lang::warnings::LegacyForms;

    use super::*;

    fn files() -> Files {
        let mut keyring = Keyring::default();
        keyring.add("default", "pw");
        Files::new(Arc::new(keyring), Warnings::collected(LegacyForms::Warn).0)
    }

    #[test]
    fn parses_once_and_sees_every_rewrite() {
        let (folder, files) = (tempfile::tempdir().unwrap(), files());
        let path = folder.path().join("vars.yml");
        for number in 0..10 {
            std::fs::write(&path, format!("a: {number}")).unwrap();
            let vars = files.vars(&path).unwrap();
            assert_eq!(vars.get("a").unwrap().unrendered(), number.into());
            assert!(Arc::ptr_eq(&vars, &files.vars(&path).unwrap()));
        }
    }

    #[test]
    fn a_vault_is_a_secret_source() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("main.yml");
        std::fs::write(&path, vault::encrypt(b"a: 1", b"pw", None).unwrap()).unwrap();
        assert!(files().source(&path).unwrap().is_secret());
        assert!(files().vars_named(folder.path(), "main").unwrap()[0].contains("a"));
    }
}
