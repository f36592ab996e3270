use std::sync::Arc;

use converge_host::Reader;
use converge_host::read::Content;
use converge_lang::{json, utf8};

use super::Presence;
use super::apt::Retries;
use super::debian::sources::{self, Source, SourceList, SourceLists};
use super::openpgp::Keys;
use crate::files::{FileAttributes, FileContent, ManagedFile, Mode, text};
use crate::network::{HttpOptions, download};
use crate::prelude::*;

const LOCK_TIMEOUT: u64 = 60;

/// Adds or removes a line of apt's sources. If apt then cannot update, the change is undone.
#[derive(Params)]
#[module(
    name = "ansible.builtin.apt_repository",
    returns("repo", "sources_added", "sources_removed", "state"),
    stand_in = "fetching a PPA's key is untested"
)]
#[module(domain = &domains::PACKAGES)]
#[module(prefetchable, has_source)]
pub struct AptRepository {
    /// The line, such as `deb https://example.org/apt stable main`, or `ppa:OWNER/NAME`.
    repo: String,
    /// Whether apt should have it.
    #[param(default = "present")]
    state: Presence,
    /// The file for a new line, without its folder and `.list`. The address names it otherwise.
    filename: Option<String>,
    /// The permissions of a new file.
    #[param(default = "0644")]
    mode: Mode,
    /// The release to take a PPA's packages for, if not the host's own.
    codename: Option<String>,
    /// Update the package lists after a change.
    #[param(alias = "update-cache", default = "true")]
    update_cache: bool,
    /// Check certificates while fetching a PPA's key.
    #[param(default = "true")]
    validate_certs: bool,
    /// Accepted and not needed: the module depends on nothing.
    _install_python_apt: bool,
    #[param(flatten)]
    retries: Retries,
}

/// The line that `repo` stands for.
struct Wanted {
    /// The one to write comes first.
    spellings: Vec<String>,
    file_stem: String,
    /// A PPA's owner and name.
    archive: Option<(String, String)>,
}

impl Module for AptRepository {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let release = self.repo.starts_with("ppa:").then(|| Content("/etc/os-release".into()));
        let (before, release) = task.host.read((SourceLists, release)).await?;
        let wanted =
            self.wanted(&String::from_utf8_lossy(&release.flatten().unwrap_or_default()))?;
        let after = self.edited(before.clone(), &wanted);

        let mut plan = Plan::new(Outcome::default());
        let is_new = !before.iter().any(|list| list.has(&wanted.spellings));
        if let Some((owner, name)) =
            wanted.archive.filter(|_| is_new && self.state == Presence::Present)
        {
            let path = format!("/etc/apt/trusted.gpg.d/{}.asc", wanted.file_stem);
            self.plan_key(task, &mut plan, owner, name, path);
        }
        let (added, removed) = self.plan_files(task, &mut plan, &before, &after).await?;
        plan.predicted.values = map! {
            "diff" => if task.wants_diff { diff(&before, &after) } else { Vec::new() },
            "repo" => &self.repo,
            "sources_added" => added,
            "sources_removed" => removed,
            "state" => self.state.to_string(),
        };
        if plan.predicted.changed && self.update_cache {
            let update = Step::from(self.retries.update(task, LOCK_TIMEOUT));
            let edit = Arc::new((self, task.clone(), before, after));
            let undo = Step::edit(move || {
                let edit = edit.clone();
                async move {
                    let (this, task, before, after) = &*edit;
                    this.plan_undo(task, before, after).await
                }
            });
            plan.add([Effect::Refresh], update.or_rollback([undo]));
        }
        Ok(plan)
    }
}

/// The result's `diff`: an entry for each list that changes.
fn diff(before: &[SourceList], after: &[SourceList]) -> Vec<Map> {
    let entry = |list: &SourceList| {
        let old = before.iter().find(|old| old.path == list.path).map(SourceList::text);
        let (old, new) = (old.unwrap_or_default(), list.text());
        let header = |text: &str| if text.is_empty() { "/dev/null" } else { &list.path };
        (old != new).then(|| {
            map! {
                "before" => &old, "after" => &new,
                "before_header" => header(&old), "after_header" => header(&new),
            }
        })
    };
    after.iter().filter_map(entry).collect()
}

impl AptRepository {
    fn wanted(&self, os_release: &str) -> Result<Wanted> {
        let Some(archive) = self.repo.trim().strip_prefix("ppa:") else {
            let source = Source::parse(&self.repo).filter(|source| source.is_enabled);
            let source = source
                .ok_or_else(|| Failure::new(format!("Invalid repository string: {}", self.repo)))?;
            return Ok(Wanted {
                file_stem: source.file_stem(),
                spellings: vec![source.words],
                archive: None,
            });
        };
        let (owner, name) = archive.split_once('/').unwrap_or((archive, "ppa"));
        let own = os_release.lines().find_map(|line| line.strip_prefix("VERSION_CODENAME="));
        let codename = (self.codename.as_deref().or(own.map(|name| name.trim_matches('"'))))
            .ok_or_else(|| Failure::new("the host's release has no code name: give `codename`"))?;
        let line = |server| format!("deb {server}/{owner}/{name}/ubuntu {codename} main");
        Ok(Wanted {
            spellings: ["https://ppa.launchpadcontent.net", "http://ppa.launchpad.net"]
                .map(line)
                .into(),
            file_stem: sources::file_stem(&format!("{}_{codename}", self.repo)),
            archive: Some((owner.into(), name.into())),
        })
    }

    fn edited(&self, mut lists: Vec<SourceList>, wanted: &Wanted) -> Vec<SourceList> {
        let spellings = &wanted.spellings;
        if self.state == Presence::Absent {
            for list in &mut lists {
                list.remove(spellings);
            }
        } else if lists.iter().any(|list| list.has(spellings)) {
            for list in &mut lists {
                list.enable(spellings);
            }
        } else {
            let stem = self.filename.as_ref().unwrap_or(&wanted.file_stem);
            let path = crate::files::paths::join(sources::FOLDER, &format!("{stem}.list"));
            let file = SourceList::among(&mut lists, &path);
            if let Some(words) = spellings.first() {
                file.add(words);
            }
        }
        lists
    }

    /// Plans the way from one set of files to another, and returns those that come and go.
    async fn plan_files(
        &self,
        task: &Task,
        plan: &mut Plan,
        from: &[SourceList],
        to: &[SourceList],
    ) -> Result<(Vec<String>, Vec<String>)> {
        let (mut added, mut removed) = (Vec::new(), Vec::new());
        for list in to {
            let old = from.iter().find(|old| old.path == list.path);
            if old.is_some_and(|old| old.content().sha256 == list.content().sha256) {
                continue;
            }
            let mode = old.is_none().then(|| self.mode.clone());
            let attributes = FileAttributes { mode, ..FileAttributes::default() };
            let file = ManagedFile::new(&list.path).attributes(&attributes).parents();
            let origin = old.map_or(FileContent::bytes([]), SourceList::content);
            let found = task.host.read(file.read()).await?.edited_from(&origin);
            if list.is_empty() {
                removed.extend(found.remove(plan).then(|| list.path.clone()));
            } else {
                found.write(task, plan, list.content()).await?;
                added.extend(old.is_none_or(SourceList::is_empty).then(|| list.path.clone()));
            }
        }
        Ok((added, removed))
    }

    /// Updating takes long, so the lists are read again.
    async fn plan_undo(
        &self,
        task: &Task,
        before: &[SourceList],
        after: &[SourceList],
    ) -> Result<Plan> {
        let now = task.host.read(SourceLists).await?;
        let mut restored = now.clone();
        for edited in after.iter().filter(|list| !before.contains(list)) {
            let old = before.iter().find(|old| old.path == edited.path);
            let old = old.map(SourceList::text).unwrap_or_default();
            let list = SourceList::among(&mut restored, &edited.path);
            let text = text::take_back(&list.text(), &old, &edited.text());
            *list = SourceList::new(&edited.path, &utf8::encode(&text));
        }
        let mut plan = Plan::new(Outcome::default());
        self.plan_files(task, &mut plan, &now, &restored).await?;
        Ok(plan)
    }

    fn plan_key(&self, task: &Task, plan: &mut Plan, owner: String, name: String, path: String) {
        let effect = Effect::unknown(format!("fetches the key of ppa:{owner}/{name} to {path}"));
        let (task, options) =
            (task.clone(), HttpOptions::default().validate_certs(self.validate_certs));
        let fetch = Step::deferred(|host, outcome| async move {
            let key = FileContent::bytes(archive_key(&host, &owner, &name, options).await?);
            let mut write = Plan::new(outcome);
            ManagedFile::new(path).mode(0o644).ensure(&task, &mut write, key).await?;
            Ok(write)
        });
        plan.add([effect], fetch);
    }
}

/// Launchpad names the key, and the key server must deliver that one alone.
async fn archive_key(
    host: &Reader,
    owner: &str,
    name: &str,
    options: HttpOptions,
) -> Result<Vec<u8>> {
    let url = format!("https://api.launchpad.net/1.0/~{owner}/+archive/{name}");
    let about = download(host, &url, options.clone()).await?.bytes()?;
    let about = json::parse(&String::from_utf8_lossy(&about)).unwrap_or_default();
    let fingerprint =
        (about.get("signing_key_fingerprint").and_then(Value::as_str)).ok_or_else(|| {
            Failure::new(format!("failed to fetch PPA information: {url} names no key"))
        })?;
    let url =
        format!("https://keyserver.ubuntu.com/pks/lookup?op=get&options=mr&search=0x{fingerprint}");
    let key = download(host, &url, options).await?.bytes()?;
    let delivered = host.read(Keys::In(key.clone())).await?;
    if !delivered.iter().filter(|key| key.is_primary).map(|key| &*key.fingerprint).eq([fingerprint])
    {
        return Err(Failure::new(format!("{url} is not the key {fingerprint}")));
    }
    Ok(key)
}
