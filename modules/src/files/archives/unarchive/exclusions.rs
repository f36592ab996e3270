//! The patterns of `exclude`. Each names a member, or a folder with all that it holds.

use converge_lang::regex::fnmatch;

use crate::files::common::paths;
use crate::prelude::*;

pub struct Exclusions<'a>(Vec<&'a str>);

impl<'a> Exclusions<'a> {
    /// With a final slash `tar` would match nothing.
    pub fn new(written: &'a [String]) -> Self {
        let patterns = written.iter().map(|pattern| pattern.trim_end_matches('/'));
        Self(patterns.filter(|pattern| !pattern.is_empty()).collect())
    }

    /// BusyBox's `tar` matches only from the start of a name, which may be `./`.
    pub fn tar_words(&self) -> impl Iterator<Item = String> {
        let spellings = |pattern: &&str| [pattern.to_string(), format!("./{pattern}")];
        self.0.iter().flat_map(spellings).map(|pattern| format!("--exclude={pattern}"))
    }

    /// `unzip` does not leave out what an excluded folder holds.
    pub fn zip_words(&self) -> impl Iterator<Item = String> {
        let patterns = self.0.iter().map(|pattern| relative(pattern));
        let spellings = patterns.flat_map(|pattern| [pattern.into(), format!("{pattern}/*")]);
        (!self.0.is_empty()).then(|| "-x".to_owned()).into_iter().chain(spellings)
    }

    /// Fails if the program would unpack an excluded path all the same, as when the archive spells
    /// it in another way.
    pub fn check(&self, members: &[String], dest: &str) -> Result<()> {
        let inside = paths::join(dest, "");
        for written in &self.0 {
            let pattern = relative(written.strip_prefix(&inside).unwrap_or(written));
            let is_excluded = |member: &&String| {
                let lineage = paths::lineage(relative(member).trim_end_matches('/'));
                lineage.into_iter().any(|path| fnmatch(pattern, path))
            };
            if let Some(member) = members.iter().find(is_excluded) {
                return Err(Failure::new(format!(
                    "`{member}` would be unpacked although `{written}` is excluded; \
                     write the pattern as the archive spells the name"
                )));
            }
        }
        Ok(())
    }
}

fn relative(path: &str) -> &str {
    path.trim_start_matches("./").trim_start_matches('/')
}
