//! Finding installed collections.

use std::path::{Path, PathBuf};

use super::{Frame, Keyword, Project};

impl Project {
    /// The folder of `namespace.name`, beside the playbook or on the collections path.
    pub(crate) fn collection_folder(
        &self,
        collection: &str,
        playbook_dir: &Path,
    ) -> Option<PathBuf> {
        self.python().add_playbook_folder(playbook_dir);
        self.python().collection_folder(collection)
    }
}

/// `a.b.rest` as `("a.b", "rest")`.
pub(crate) fn split_full_name(name: &str) -> Option<(&str, &str)> {
    let (second_dot, _) = name.match_indices('.').nth(1)?;
    let (collection, rest) = (&name[..second_dot], &name[second_dot + 1..]);
    (!name.contains('/') && !rest.is_empty()).then_some((collection, rest))
}

/// The collection that a path lies in.
pub(super) fn collection_of(path: &Path) -> Option<String> {
    let mut parts = path.iter().skip_while(|part| *part != "ansible_collections").skip(1);
    Some(format!("{}.{}", parts.next()?.to_str()?, parts.next()?.to_str()?))
}

impl Frame {
    /// The collections in which short names are looked up here.
    pub(crate) fn collections(&self) -> Vec<String> {
        let listed = self.accumulated(Keyword::Collections);
        let mut collections = self.role().map(|role| role.collections.clone()).unwrap_or_default();
        collections.extend(collection_of(&self.playbook_dir));
        collections.extend(listed.iter().filter_map(|name| Some(name.as_str()?.to_owned())));
        collections
    }
}
