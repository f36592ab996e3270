//! Everything below a folder on the host, with what its links lead to.

use std::collections::VecDeque;

use converge_host::read::{Entries, Entry, Inspect, Link, Stat};

use super::paths;
use crate::prelude::*;

pub struct Walked {
    /// Relative to the folder.
    pub path: String,
    pub stat: Stat,
    pub link: Option<Link>,
    /// Whether it is a link, and was followed. One that leads nowhere or in a circle is not.
    pub is_followed: bool,
}

pub fn listing(folder: &str) -> Entries {
    Entries { path: folder.to_owned(), depth: None, follow: false }
}

/// Completes a folder's [`listing`], parents first. Only links cost further round trips.
pub async fn walk(
    task: &Task,
    (folder, stat): (&str, &Stat),
    entries: Vec<Entry>,
    follow: bool,
) -> Result<Vec<Walked>> {
    let mut walked: Vec<Walked> = Vec::new();
    let mut pending = VecDeque::from([(String::new(), entries, vec![stat.identity()])]);
    while let Some((prefix, entries, above)) = pending.pop_front() {
        let on_host = |entry: &Entry| paths::join(folder, &paths::join(&prefix, &entry.path));
        let links = entries.iter().map(|e| e.stat.is_link().then(|| Inspect(on_host(e))));
        let links = task.host.read(links.collect::<Vec<_>>()).await?;
        for (entry, inspected) in entries.iter().zip(links) {
            let (path, link) = (paths::join(&prefix, &entry.path), inspected.and_then(|i| i.link));
            let target = link.as_ref().and_then(|link| link.target.as_ref()).filter(|_| follow);
            let mut is_followed = target.is_some();
            if let Some(target) = target.filter(|target| target.is_directory()) {
                let lineage = paths::lineage(&entry.path);
                let parents = entries.iter().filter(|other| lineage.contains(&&*other.path));
                let mut above = above.clone();
                above.extend(parents.map(|parent| parent.stat.identity()));
                is_followed = !above.contains(&target.identity());
                if is_followed {
                    above.push(target.identity());
                    let below = task.host.read(listing(&on_host(entry))).await?;
                    pending.push_back((path.clone(), below, above));
                }
            }
            walked.push(Walked { path, stat: entry.stat.clone(), link, is_followed });
        }
    }
    Ok(walked)
}

impl From<Entry> for Walked {
    fn from(Entry { path, stat }: Entry) -> Self {
        Self { path, stat, link: None, is_followed: false }
    }
}

impl Walked {
    /// The metadata of the entry, or of its target if it is a followed link.
    pub fn followed(&self) -> &Stat {
        let target = self.link.as_ref().and_then(|link| link.target.as_ref());
        target.filter(|_| self.is_followed).unwrap_or(&self.stat)
    }
}
