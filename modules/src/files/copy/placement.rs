//! Where a copy goes and how it is written.

use converge_host::read::{Algorithm, Attempt, Stat};
use converge_host::write::Source;

use crate::files::common::result_diff::{self, Properties};
use crate::files::common::{
    FileAttributes, FileContent, Found, Look, ManagedFile, Mode, describe, local, paths,
};
use crate::prelude::*;

#[derive(Params, Clone)]
pub struct Placement {
    /// The path on the host. A file goes inside it if it is a folder or ends with a slash.
    pub dest: HostPath,
    /// Replace a file whose content differs. Otherwise only a missing one is written.
    #[param(default = "true")]
    pub force: bool,
    /// Write through a link at `dest`, and do not replace it.
    pub follow: bool,
    /// Keep the old content beside the file, under a name with the time in it.
    pub backup: bool,
    /// A command that must accept the new content first, with `%s` for its path.
    pub validate: Option<String>,
    /// The SHA-1 checksum that the content must have.
    pub checksum: Option<String>,
    /// The mode of the folders that are made.
    pub directory_mode: Option<Mode>,
    #[param(flatten)]
    pub attributes: FileAttributes,
}

/// One file that the controller has.
pub struct Original {
    pub content: FileContent,
    /// What `mode: preserve` means.
    pub mode: u32,
    /// What it is called inside a folder. Bare content has no name.
    pub name: Option<String>,
    /// Its path, for the result.
    pub src: Option<String>,
}

/// The query for both places that a file may go to: `dest` itself, and inside it.
pub type Candidates = (Option<Look>, Option<Attempt<Look>>);

impl Placement {
    pub async fn place(&self, task: &Task, mut original: Original) -> Result<Plan> {
        let name = original.name.as_deref();
        let (dest, found) = self.choose(name, task.host.read(self.candidates(name)).await?)?;
        let mut plan = Plan::new(Outcome::default());
        if self.is_left_alone(&found) {
            return Ok(Outcome::new(map! { "dest" => dest, "src" => original.src }).into());
        }
        if found.exists() {
            original.content = local::hashed(original.content).await?;
        }
        let source = original.content.source.clone();
        // For a large file these take the controller longer than sending it.
        let is_read = task.wants_values || task.verbosity > 0;
        let is_described = is_read || self.checksum.is_some() || matches!(source, Source::Bytes(_));
        let sum = async |algorithm| {
            if is_described { local::checksum(&source, algorithm).await } else { Ok(String::new()) }
        };
        let checksum = sum(Algorithm::Sha1).await?;
        let found = found.with_mode(self.mode_for(original.mode));
        if !found.holds(&original.content) {
            self.verify(&checksum).unwrap_or_else(|failure| plan.lacks(failure));
        }
        let changes = found.write(task, &mut plan, original.content).await?;
        let source_name = original.src.as_deref().unwrap_or(&dest);
        let diff = diff(task, plan.effects(), found.path(), source_name).await?;
        plan.predicted.values.set("diff", diff);
        if changes.content {
            let md5sum = sum(Algorithm::Md5).await?;
            let src = original.src.unwrap_or(dest.clone());
            plan.predicted.values.extend(map! { "src" => src, "md5sum" => md5sum });
        } else {
            plan.predicted.values.set("path", found.path());
        }
        plan.predicted.values.extend(map! { "dest" => dest, "checksum" => checksum });
        describe::once_applied(&mut plan, "backup_file", changes.backup);
        describe::path(&mut plan, found.path(), found.stat());
        Ok(plan)
    }

    pub(super) fn managed(&self, path: &str) -> ManagedFile {
        let file = ManagedFile::new(path).attributes(&self.attributes).follow(self.follow);
        file.backup(self.backup).validate(self.validate.as_deref())
    }

    /// A checksum is of no use for a file that is never replaced.
    pub(super) fn look(&self, file: &ManagedFile) -> Look {
        if self.force { file.compare() } else { file.inspect() }
    }

    pub(super) fn candidates(&self, name: Option<&str>) -> Candidates {
        let itself = (!self.dest.ends_with('/')).then(|| self.look(&self.managed(&self.dest)));
        let inside = name.map(|name| self.managed(&paths::join(&self.dest, name)));
        let inside = inside.map(|file| self.look(&file.parents_with(self.folder_attributes())));
        (itself, inside.map(Attempt))
    }

    /// The path that the file goes to, and what is there.
    pub(super) fn choose(
        &self,
        name: Option<&str>,
        (itself, inside): (Option<Found>, Option<converge_host::Result<Found>>),
    ) -> Result<(String, Found)> {
        let is_folder = |found: &Found| found.inspected.followed().is_some_and(Stat::is_directory);
        let (path, found) = match (itself.filter(|found| !is_folder(found)), name.zip(inside)) {
            (Some(found), _) => (self.dest.to_string(), found),
            (None, Some((name, found))) => (paths::join(&self.dest, name), found?),
            (None, None) => return Err(Failure::new("can not use content with a dir as dest")),
        };
        let leads_somewhere = found.inspected.followed().is_some();
        Ok((path, found.following(leads_somewhere)))
    }

    pub(super) fn is_left_alone(&self, found: &Found) -> bool {
        !self.force && found.inspected.stat.is_some()
    }

    pub(super) fn mode_for(&self, source_mode: u32) -> Option<Mode> {
        self.attributes.mode.clone().map(|mode| mode.for_copy_of(source_mode))
    }

    pub(super) fn folder_attributes(&self) -> FileAttributes {
        self.attributes.with_mode(self.directory_mode.clone())
    }

    pub(super) fn verify(&self, checksum: &str) -> Result<()> {
        match self.checksum.as_deref().filter(|expected| !["", checksum].contains(expected)) {
            None => Ok(()),
            Some(expected) => Err(Failure::new(
                "Copied file does not match the expected checksum. Transfer failed.",
            )
            .with("checksum", checksum)
            .with("expected_checksum", expected)),
        }
    }
}

/// The result's `diff`: a list for new content, and otherwise what `file` would give.
async fn diff(task: &Task, effects: &[Effect], path: &str, source: &str) -> Result<Value> {
    if !task.wants_diff {
        return Ok(Vec::<Map>::new().into());
    }
    Ok(match result_diff::replacement(effects, path, source) {
        Some(replacement) => vec![replacement].into(),
        None => Properties::of(task, effects, path).await?.with_path(path).into(),
    })
}
