//! The paths that go into an archive.

use std::collections::HashSet;

use converge_host::Command;
use converge_host::read::{Attempt, Entries, Entry, Inspect, Probe, Stat};
use converge_host::write::FileChange;

use crate::files::common::{paths, walk};
use crate::prelude::*;

/// With no field separators, the unquoted word is only matched against file names.
const EXPAND: &str = r#"IFS=
for path in $1; do [ ! -e "$path" ] && [ ! -L "$path" ] || printf '%s\0' "$path"; done"#;

pub fn is_glob(path: &str) -> bool {
    path.contains(['*', '?'])
}

/// The paths of each list, with every glob replaced by its matches. Only globs ask the host.
pub async fn expand(task: &Task, lists: [&[HostPath]; 2]) -> Result<[Vec<String>; 2]> {
    let probe =
        |path: &HostPath| is_glob(path).then(|| Probe(Command::script(EXPAND).arg(&**path)));
    let [first, second] = lists.map(|paths| paths.iter().map(probe).collect::<Vec<_>>());
    let (first, second) = task.host.read((first, second)).await?;
    Ok([(lists[0], first), (lists[1], second)].map(|(paths, outputs)| {
        let expanded = paths.iter().zip(outputs).flat_map(|(path, output)| match output {
            Some(output) => output.stdout_text().split_terminator('\0').map(String::from).collect(),
            None => vec![path.to_string()],
        });
        expanded.collect()
    }))
}

/// The deepest folder that holds all the paths, with a final slash. Members are named from there.
pub fn common_root(sources: &[String]) -> String {
    let folder = |path: &String| path.rfind('/').map_or(0, |slash| slash + 1);
    let Some(first) = sources.first() else { return String::new() };
    let ends = first.match_indices('/').map(|(slash, _)| slash + 1).rev();
    let mut roots = ends.map(|end| &first[..end]);
    let holds_all = |root: &&str| sources.iter().all(|path| path[..folder(path)].starts_with(root));
    roots.find(holds_all).unwrap_or_default().to_owned()
}

pub fn query(sources: &[String]) -> Vec<(Inspect, Attempt<Entries>)> {
    sources.iter().map(|path| (Inspect(path.clone()), Attempt(walk::listing(path)))).collect()
}

#[derive(Default)]
pub struct Sources {
    /// Files and links, and everything below the folders, by their paths on the host.
    pub entries: Vec<Entry>,
    /// The folders that were named. They are no members themselves.
    pub folders: Vec<Entry>,
    pub missing: Vec<String>,
}

impl Sources {
    pub fn new(
        sources: &[String],
        answers: Vec<(converge_host::read::Inspected, converge_host::Result<Vec<Entry>>)>,
    ) -> Result<Self> {
        let mut found = Self::default();
        for (path, (inspected, below)) in sources.iter().zip(answers) {
            let is_folder = inspected.followed().is_some_and(Stat::is_directory);
            match inspected.stat.map(|stat| Entry { path: path.clone(), stat }) {
                None => found.missing.push(path.clone()),
                Some(folder) if is_folder => {
                    let on_host =
                        |entry: Entry| Entry { path: paths::join(path, &entry.path), ..entry };
                    found.entries.extend(below?.into_iter().map(on_host));
                    found.folders.push(folder);
                }
                Some(file) => found.entries.push(file),
            }
        }
        found.entries.sort_by(|a, b| a.path.cmp(&b.path));
        found.entries.dedup_by(|a, b| a.path == b.path);
        Ok(found)
    }

    /// A path that has been written since `before` was read, and that these removals would take.
    pub fn first_change_since(&self, before: &Self, removals: &[FileChange]) -> Option<&str> {
        let doomed: HashSet<_> = removals.iter().map(|removal| removal.path.as_str()).collect();
        let is_changed = |Entry { path, stat }: &&Entry| {
            let place = before.entries.binary_search_by(|old| old.path.cmp(path));
            let old = place.ok().map(|place| &before.entries[place].stat);
            let is_same = |old: &Stat| {
                stat.is_directory() || (old.size, old.modified) == (stat.size, stat.modified)
            };
            !old.is_some_and(is_same) && paths::lineage(path).iter().any(|up| doomed.contains(up))
        };
        self.entries.iter().find(is_changed).map(|entry| entry.path.as_str())
    }
}
