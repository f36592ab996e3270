//! Packs a module and the `module_utils` that it may import.
//!
//! Folders travel whole, since no reading of the source can tell what it imports while it runs.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use converge_lang::{Diagnostic, Result, source};
use converge_python::Bundle;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use sha2::{Digest, Sha256};

use super::Python;
use super::places::files_in;

const UTILS: &str = "ansible/module_utils";
/// Some modules read the version from there. A project's own `ansible_release` may lack it.
const PACKAGE: (&str, &[u8]) = (
    "ansible/__init__.py",
    b"from ansible.module_utils import ansible_release\n\
      __version__ = getattr(ansible_release, '__version__', None)\n",
);

pub(super) struct Packed {
    bundle: Arc<Bundle>,
    /// The collections that its files name.
    mentions: BTreeSet<String>,
}

impl Python<'_> {
    /// For a module that imports `module_utils`. `collection` is its own, if it is in one.
    pub(super) fn libraries(
        self,
        source: &[u8],
        collection: Option<&str>,
        what: &str,
    ) -> Result<Vec<Arc<Bundle>>> {
        let mut packed = vec![self.packed(&self.core(what)?.join("module_utils"), UTILS)?];
        let own = self.folders("module_utils", &self.settings.module_utils);
        for folder in own.iter().rev().filter(|folder| collection.is_none() && folder.is_dir()) {
            packed.push(self.packed(folder, UTILS)?);
        }
        let mut waiting = Vec::from_iter(mentions(source).chain(collection.map(String::from)));
        waiting.extend(packed[1..].iter().flat_map(|own| own.mentions.clone()));
        let mut seen = BTreeSet::new();
        while let Some(name) = waiting.pop() {
            let folder =
                self.collection_folder(&name).map(|folder| folder.join("plugins/module_utils"));
            let Some(folder) = folder.filter(|folder| seen.insert(name.clone()) && folder.is_dir())
            else {
                continue;
            };
            let utils = self.packed(
                &folder,
                &format!("ansible_collections/{}/plugins/module_utils", name.replace('.', "/")),
            )?;
            waiting.extend(utils.mentions.iter().cloned());
            packed.push(utils);
        }
        Ok(packed.iter().map(|packed| packed.bundle.clone()).collect())
    }

    fn packed(self, folder: &Path, place: &str) -> Result<Arc<Packed>> {
        let mut bundles = self.state().bundles.lock();
        if let Some(known) = bundles.get(folder) {
            return Ok(known.clone());
        }
        let mut files = Vec::from_iter(
            (place == UTILS).then(|| (PathBuf::from(PACKAGE.0), PACKAGE.1.to_vec())),
        );
        for file in
            files_in(folder).iter().filter(|file| file.extension().is_some_and(|end| end == "py"))
        {
            files.push((
                Path::new(place).join(file.strip_prefix(folder).unwrap_or(file)),
                source::read_bytes(file)?,
            ));
        }
        let mentions = files.iter().flat_map(|(_, content)| mentions(content)).collect();
        let packed = Arc::new(Packed { bundle: pack(&files)?, mentions });
        bundles.insert(folder.to_owned(), packed.clone());
        Ok(packed)
    }
}

pub(super) fn pack(files: &[(PathBuf, Vec<u8>)]) -> Result<Arc<Bundle>> {
    let mut deflater = ZlibEncoder::new(Vec::new(), Compression::fast());
    let written = files.iter().try_for_each(|(path, content)| {
        write!(deflater, "{}\0{}\0", path.display(), content.len())?;
        deflater.write_all(content)
    });
    let deflated = written.and_then(|()| deflater.finish());
    let deflated =
        deflated.map_err(|error| Diagnostic::invalid(format!("cannot pack a module: {error}")))?;
    let name = hex::encode(&Sha256::digest(&deflated)[..12]);
    Ok(Arc::new(Bundle { name, packed: BASE64_STANDARD.encode(deflated) }))
}

/// The collections whose `module_utils` a source names.
fn mentions(source: &[u8]) -> impl Iterator<Item = String> + use<> {
    let text = String::from_utf8_lossy(source);
    let named = text.split("ansible_collections.").skip(1).filter_map(|rest| {
        let (name, _) = rest.split_once(".plugins")?;
        name.bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"._".contains(&byte))
            .then(|| name.to_owned())
    });
    named.collect::<BTreeSet<_>>().into_iter()
}
