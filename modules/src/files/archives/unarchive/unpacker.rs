//! Compares an archive with its folder, and unpacks it.

use converge_host::read::{Attempt, Entry, Inspect, Stat};

use super::exclusions::Exclusions;
use super::{Unarchive, Unpacker};
use crate::files::archives::survey::{Survey, Surveyed};
use crate::files::common::{describe, paths};
use crate::network::masked;
use crate::prelude::*;
use converge_contract::Subject;

/// How many of the differences a diff shows.
const DIFFERENCES_SHOWN: usize = 20;

impl Unpacker {
    /// Plans for an archive on the host, or predicts for one whose `bytes` are not there yet.
    pub(super) async fn plan(&self, archive: &str, bytes: Option<Vec<u8>>) -> Result<Plan> {
        let (params, dest) = (&self.params, &*self.params.dest);
        let source = bytes.is_none().then(|| Inspect(archive.into()));
        let survey = Attempt(Survey { bytes, wants_differences: true, ..self.survey(archive) });
        let (folder, source, surveyed) =
            self.task.host.read((Inspect(dest.into()), source, survey)).await?;
        self.require_folder(folder.followed())?;
        if source.is_some_and(|source| source.followed().is_none()) {
            return Err(Failure::new(format!("Source '{archive}' does not exist")));
        }
        let unreadable = |why: &str| {
            Failure::new(format!("Failed to find handler for \"{}\": {why}", masked(&params.src)))
        };
        let surveyed = surveyed.map_err(|error| unreadable(&error.to_string()))?;
        if surveyed.members.is_empty() && params.exclude.is_empty() {
            return Err(unreadable("it holds no files"));
        }
        Exclusions::new(&params.exclude).check(&surveyed.members, dest)?;
        let mut plan = Plan::new(Outcome::new(map! { "dest" => dest }));
        plan.predicted
            .values
            .extend(map! { "handler" => handler(&surveyed.kind), "src" => archive });
        if params.list_files {
            plan.predicted.values.set("files", surveyed.members.clone());
        }
        let differences = self.differences(&surveyed).await?;
        if differences.is_empty() {
            self.adjust(&mut plan, &surveyed.unpacked).await?;
        } else {
            self.plan_extraction(&mut plan, archive, &surveyed, &differences).await?;
        }
        describe::path(&mut plan, dest, folder.stat.as_ref());
        Ok(if surveyed.kind == "zip" { plan } else { skipped_in_check_mode(plan, &self.task) })
    }

    pub(super) fn require_folder(&self, stat: Option<&Stat>) -> Result<()> {
        let problem =
            || Failure::new(format!("dest '{}' must be an existing dir", self.params.dest));
        stat.filter(|stat| stat.is_directory()).map(drop).ok_or_else(problem)
    }

    pub(super) fn survey(&self, archive: &str) -> Survey {
        let Unarchive { extra_opts, include, exclude, .. } = &*self.params;
        let exclusions = Exclusions::new(exclude);
        Survey {
            archive: archive.into(),
            folder: self.params.dest.to_string(),
            wants_metadata: self.params.attributes.any(),
            tar_words: extra_opts
                .iter()
                .cloned()
                .chain(exclusions.tar_words())
                .chain(["--".into()])
                .chain(include.clone())
                .collect(),
            zip_words: include.iter().cloned().chain(exclusions.zip_words()).collect(),
            ..Survey::default()
        }
    }

    /// Those that unpacking would mend: not what the task sets itself, nor owners unless for root.
    async fn differences(&self, surveyed: &Surveyed) -> Result<Vec<String>> {
        let (attributes, options) = (&self.params.attributes, &self.params.extra_opts);
        let keeps_owners = self.task.host.login().await?.uid == 0
            && !options.iter().any(|word| word == "--no-same-owner");
        let counts = |line: &&String| match line.rsplit(": ").next() {
            Some("Uid differs") => keeps_owners && attributes.owner.is_none(),
            Some("Gid differs") => keeps_owners && attributes.group.is_none(),
            Some("Mode differs") => attributes.mode.is_none(),
            _ => true,
        };
        Ok(surveyed.differences.iter().filter(counts).cloned().collect())
    }

    async fn adjust(&self, plan: &mut Plan, unpacked: &[Entry]) -> Result<()> {
        let attributes = &self.params.attributes;
        let path =
            |entry: &Entry| paths::join(&self.params.dest, entry.path.trim_start_matches('/'));
        let labels = unpacked.iter().map(|entry| attributes.labels_of(&path(entry)));
        let labels = self.task.host.read(labels.collect::<Vec<_>>()).await?;
        let seen: Vec<_> = unpacked.iter().map(|entry| &entry.stat).collect();
        let wanted = attributes.resolve(&self.task, plan, &seen).await?;
        for (entry, labels) in unpacked.iter().zip(&labels) {
            wanted.adjust(plan, &path(entry), &entry.stat, labels)?;
        }
        Ok(())
    }

    async fn plan_extraction(
        &self,
        plan: &mut Plan,
        archive: &str,
        surveyed: &Surveyed,
        differences: &[String],
    ) -> Result<()> {
        self.params.attributes.resolve(&self.task, plan, &[]).await?.for_new_file()?;
        let before = map! { "differs" => differences.iter().take(DIFFERENCES_SHOWN).cloned().collect::<Vec<_>>().join("\n") };
        let after = map! { "unpacked from" => masked(&self.params.src) };
        let effect =
            Effect::state(Subject::Other("folder"), &*self.params.dest, Some(before), Some(after));
        let archive = paths::join(&self.task.host.login().await?.directory, archive);
        plan.predicted.changed = true;
        let (this, kind, members) = (self.clone(), surveyed.kind.clone(), surveyed.members.clone());
        let path = archive.clone();
        // The archive may not be on the host before.
        let extract = Step::deferred(|_, outcome| async move {
            Ok(Plan::new(outcome).with(this.extract(&path, &kind, &members).await?))
        });
        plan.add([effect], extract);
        if self.params.attributes.any() {
            let this = self.clone();
            let adjust = Step::deferred(|host, outcome| async move {
                let mut plan = Plan::new(outcome);
                this.adjust(&mut plan, &host.read(this.survey(&archive)).await?.unpacked).await?;
                Ok(plan)
            });
            plan.add([], adjust);
        }
        Ok(())
    }
}

/// As Ansible counts any archive but a zip. `verify` judges them all.
pub(super) fn skipped_in_check_mode(mut plan: Plan, task: &Task) -> Plan {
    if task.verifies() {
        return plan;
    }
    let changed = std::mem::take(&mut plan.predicted.changed);
    plan.predicted.skipped = true;
    plan.amend(move |outcome| Outcome { skipped: false, changed, ..outcome });
    plan
}

fn handler(kind: &str) -> &'static str {
    match kind {
        "zip" => "ZipArchive",
        "gz" => "TgzArchive",
        "bz2" => "TarBzipArchive",
        "xz" => "TarXzArchive",
        "zstd" => "TarZstdArchive",
        _ => "TarArchive",
    }
}
