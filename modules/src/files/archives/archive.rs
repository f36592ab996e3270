//! The `archive` module.

use std::collections::BTreeSet;

use converge_host::read::{Attempt, Entry, Probe, RealPath, Stat};
use converge_host::write::{Basis, FileAction, FileChange};
use converge_host::{Command, HostError};
use converge_lang::regex::fnmatch;

use super::sources::{self, Sources};
use super::survey::{Survey, Surveyed};
use crate::files::common::{FileAttributes, Found, ManagedFile, Scratch, describe, paths};
use crate::prelude::*;
use converge_contract::Subject;

/// COMPRESSOR ARCHIVE FILE: succeeds if the archive is the file, compressed.
const HOLDS_FILE: &str = r#"[ -f "$2" ] && [ -f "$3" ] && "$1" -d <"$2" | cmp -s - "$3""#;

/// Packs files into an archive, or compresses one file, unless the archive holds them already.
#[derive(Params)]
#[module(name = "community.general.archive")]
#[module(returns(
    "dest",
    "dest_state",
    "archived",
    "missing",
    "arcroot",
    "expanded_paths",
    "expanded_exclude_paths",
    "state",
    "owner",
    "group",
    "uid",
    "gid",
    "mode",
    "size"
))]
#[module(domain = &domains::FILES)]
pub struct Archive {
    /// Files, folders or globs on the host.
    #[param(required)]
    path: Vec<HostPath>,
    /// The archive. For one file the default is its name with the format as a further extension.
    dest: Option<HostPath>,
    /// The kind of archive. The host needs the program for it.
    #[param(default = "gz")]
    format: Format,
    /// Paths or globs to strike from `path`.
    exclude_path: Vec<HostPath>,
    /// Leave out the members whose names match these globs.
    exclusion_patterns: Vec<HostPath>,
    /// Make a tar archive even of one file, and do not only compress it.
    force_archive: bool,
    /// Remove what has been packed.
    remove: bool,
    #[param(flatten)]
    attributes: FileAttributes,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum Format {
    Bz2,
    Gz,
    Tar,
    Xz,
    Zip,
    Zstd,
}

impl Format {
    fn compressor(self) -> &'static str {
        match self {
            Self::Bz2 => "bzip2",
            Self::Gz => "gzip",
            Self::Tar | Self::Zip => "cat",
            Self::Xz => "xz",
            Self::Zstd => "zstd",
        }
    }
}

/// What is to be packed.
struct Contents {
    root: String,
    members: Vec<Entry>,
    /// Several members, as against one compressed file.
    is_collection: bool,
}

impl Module for Archive {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let [expanded, excluded] = sources::expand(task, [&self.path, &self.exclude_path]).await?;
        let named: Vec<_> =
            expanded.iter().filter(|path| !excluded.contains(path)).cloned().collect();
        let first =
            named.first().ok_or_else(|| Failure::new("Error, no source paths were found"))?;
        let root = sources::common_root(&named);
        let extension =
            if self.format == Format::Zstd { "zst".into() } else { self.format.to_string() };
        let dest =
            self.dest.as_ref().map_or_else(|| format!("{first}.{extension}"), HostPath::to_string);
        let survey = Survey {
            archive: dest.clone(),
            folder: paths::join(&root, "."),
            wants_differences: true,
            ..Survey::default()
        };
        let holds_file =
            Probe(Command::script(HOLDS_FILE).args([self.format.compressor(), &dest, first]));
        let file = ManagedFile::new(&dest).attributes(&self.attributes);
        let query = (file.inspect(), sources::query(&named), Attempt(survey), holds_file);
        let (found, answers, surveyed, holds_file) = task.host.read(query).await?;
        let sources = Sources::new(&named, answers)?;
        let is_collection = self.force_archive
            || named.len() > 1
            || !sources.folders.is_empty()
            || self.path.iter().any(|path| sources::is_glob(path));
        if is_collection && self.dest.is_none() {
            return Err(Failure::new(
                "Error, must specify \"dest\" when archiving multiple files or trees",
            ));
        }
        let is_archive =
            |entry: &Entry| found.stat().map(Stat::identity) == Some(entry.stat.identity());
        let members = sources
            .entries
            .iter()
            .filter(|entry| !is_archive(entry) && !self.is_excluded(&entry.path, &root));
        let contents = Contents { members: members.cloned().collect(), root, is_collection };
        let mut plan = Plan::new(Outcome::new(map! {
            "archived" => contents.members.iter().map(|entry| &entry.path).collect::<Value>(),
            "dest" => &dest,
            "dest_state" => self.dest_state(&contents, &sources, &found),
            "arcroot" => &contents.root,
            "missing" => sources.missing.clone(),
            "expanded_paths" => expanded,
            "expanded_exclude_paths" => excluded,
        }));
        let is_current = match self.kind(&contents) {
            "file" => holds_file.succeeded(),
            _ => surveyed.is_ok_and(|surveyed| self.is_held_by(&contents, &surveyed)),
        };
        if is_current || sources.missing.len() == named.len() {
            found.keep(task, &mut plan).await?;
        } else {
            self.plan_packing(task, &mut plan, &contents, &found).await?;
        }
        if self.remove {
            refuse_archive_among_sources(task, &sources, &dest).await?;
            plan_removal(&mut plan, &contents, sources, named);
        }
        describe::path(&mut plan, &dest, found.stat());
        Ok(plan)
    }
}

impl Archive {
    fn is_excluded(&self, path: &str, root: &str) -> bool {
        let name = path.strip_prefix(root).unwrap_or(path);
        self.exclusion_patterns
            .iter()
            .any(|pattern| fnmatch(pattern, name) || fnmatch(pattern, path))
    }

    /// What `pack.sh` is to make.
    fn kind(&self, contents: &Contents) -> &'static str {
        match self.format {
            Format::Zip => "zip",
            Format::Tar => "tar",
            _ if contents.is_collection => "tar",
            _ => "file",
        }
    }

    fn dest_state(&self, contents: &Contents, sources: &Sources, found: &Found) -> &'static str {
        let has_sources = !sources.entries.is_empty() || !sources.folders.is_empty();
        let is_named_as_archive = [".tar", ".tgz", ".tbz2", ".zip"]
            .iter()
            .any(|part| paths::name(found.path()).contains(part));
        match () {
            () if !has_sources && !found.exists() => "absent",
            () if !has_sources && is_named_as_archive => "archive",
            () if has_sources && !sources.missing.is_empty() => "incomplete",
            () if contents.is_collection || matches!(self.format, Format::Tar | Format::Zip) => {
                "archive"
            }
            () => "compress",
        }
    }

    fn is_held_by(&self, contents: &Contents, surveyed: &Surveyed) -> bool {
        let held: BTreeSet<_> =
            surveyed.members.iter().map(|name| name.trim_end_matches('/')).collect();
        surveyed.kind == self.format.to_string()
            && surveyed.differences.is_empty()
            && held == contents.names().collect()
    }

    /// Packs beside the archive, and then puts that in its place as any other content.
    async fn plan_packing(
        &self,
        task: &Task,
        plan: &mut Plan,
        contents: &Contents,
        found: &Found,
    ) -> Result<()> {
        if let Some(name) = contents.names().find(|name| name.contains('\n')) {
            return Err(Failure::new(format!("cannot pack {name:?}, whose name has a line break")));
        }
        let scratch = Scratch::beside(found.path())?;
        let names: String = contents.names().map(|name| format!("{name}\n")).collect();
        let arguments = [
            &scratch.file(),
            &paths::join(&contents.root, "."),
            self.kind(contents),
            self.format.compressor(),
        ];
        let pack = Command::script(include_str!("pack.sh")).args(arguments).stdin_text(&names);
        let before = found.stat().map(|stat: &Stat| map! { "size" => stat.size });
        let effect = Effect::state(
            Subject::Other("archive"),
            found.path(),
            before,
            Some(map! { "members" => names.trim_end() }),
        );
        let mut placing = Plan::new(Outcome::default());
        found.write(task, &mut placing, scratch.content()).await?;
        plan.predicted.changed = true;
        let files = contents.members.iter().filter(|member| member.stat.is_file());
        let files = files.map(|member| member.path.clone()).collect();
        let note = Step::opaque(|host, outcome| async move {
            host.journal_sources(files);
            Ok(outcome)
        });
        plan.add([effect], vec![note, scratch.make_and_place(pack, placing)]);
        Ok(())
    }
}

impl Contents {
    fn names(&self) -> impl Iterator<Item = &str> {
        self.members.iter().map(|entry| entry.path.strip_prefix(&self.root).unwrap_or(&entry.path))
    }
}

/// Goes by real paths, since either may be spelled through a link.
async fn refuse_archive_among_sources(task: &Task, sources: &Sources, dest: &str) -> Result<()> {
    let folders: Vec<_> =
        sources.folders.iter().map(|folder| RealPath(folder.path.clone())).collect();
    let dest = (!folders.is_empty()).then(|| RealPath(dest.into()));
    let (dest, folders) = task.host.read((dest, folders)).await?;
    let dest = dest.flatten().unwrap_or_default();
    match folders.iter().flatten().any(|folder| dest.starts_with(&paths::join(folder, ""))) {
        true => Err(Failure::new(
            "Error, created archive can not be contained in source paths when remove=true",
        )),
        false => Ok(()),
    }
}

/// A folder stays if something in it was not packed.
fn removals(contents: &Contents, sources: &Sources) -> Vec<FileChange> {
    let packed: BTreeSet<_> = contents.members.iter().map(|entry| &entry.path).collect();
    let unpacked = sources.entries.iter().filter(|entry| !packed.contains(&entry.path));
    let kept: BTreeSet<_> = unpacked.flat_map(|entry| paths::lineage(&entry.path)).collect();
    let mut changes = Vec::new();
    for Entry { path, stat } in contents.members.iter().rev().chain(&sources.folders) {
        let path = paths::without_final_slash(path);
        if !kept.contains(path) {
            let removal = FileChange::new(path.into(), Some(stat.clone()), FileAction::Remove);
            changes.push(FileChange { basis: Basis::Untouched, ..removal });
        }
    }
    changes
}

/// What was written while the sources were being packed is not in the archive, and must not go.
fn plan_removal(plan: &mut Plan, contents: &Contents, sources: Sources, named: Vec<String>) {
    let changes = removals(contents, &sources);
    if changes.is_empty() {
        return;
    }
    plan.predicted.changed = true;
    let effects: Vec<_> = changes.iter().cloned().map(Effect::File).collect();
    let removal = Step::opaque(|host, outcome| async move {
        let now = Sources::new(&named, host.read(sources::query(&named)).await?)?;
        if let Some(path) = now.first_change_since(&sources, &changes) {
            return Err(HostError::Stale(path.into()).into());
        }
        // Once a file has gone, a new archive would lack it.
        host.change_files(&changes).await.map_err(|error| Failure::from(error).for_good())?;
        Ok(outcome)
    });
    plan.add(effects, removal);
}
