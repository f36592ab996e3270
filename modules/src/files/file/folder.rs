//! `state: directory`, and `recurse`.

use converge_host::read::{Entry, Stat};

use super::Planner;
use crate::files::common::{Labels, describe, folders, paths, walk};
use crate::prelude::*;

impl Planner<'_> {
    pub(super) async fn folder(
        &self,
        entries: Option<converge_host::Result<Vec<Entry>>>,
    ) -> Result<Plan> {
        let path = self.found.path();
        let mut plan = Plan::new(Outcome::new(map! { "path" => path }));
        match self.found.stat() {
            None => self.make_folders(&mut plan).await?,
            Some(stat) if stat.is_directory() => {
                self.adjust(&mut plan, &self.found).await?;
                if let Some(entries) = entries {
                    self.adjust_below(&mut plan, stat, entries?).await?;
                }
            }
            Some(stat) => {
                let message = format!("{path} already exists as a {}", describe::state(stat));
                return Err(describe::failed(Failure::new(message), "path", path, Some(stat)));
            }
        }
        describe::path(&mut plan, path, self.found.stat());
        Ok(plan)
    }

    /// Every folder that is made on the way gets the attributes too.
    async fn make_folders(&self, plan: &mut Plan) -> Result<()> {
        let path = self.found.path();
        let missing = match self.found.has_folder() && !path.ends_with(['/', '.']) {
            true => vec![path.to_owned()],
            false => folders::missing(self.task, path).await?,
        };
        let wanted = self.found.wanted(self.task, plan).await?;
        missing.iter().try_for_each(|path| folders::make(plan, path, &wanted))?;
        for path in &missing {
            self.times.adjust(plan, path, None);
            self.found.labels().adjust(plan, path, &wanted.given);
        }
        Ok(())
    }

    async fn adjust_below(&self, plan: &mut Plan, stat: &Stat, entries: Vec<Entry>) -> Result<()> {
        let (folder, attributes) = (self.found.path(), &self.file.attributes);
        let walked = match self.file.follow {
            true => walk::walk(self.task, (folder, stat), entries, true).await?,
            false => entries.into_iter().map(Into::into).collect(),
        };
        let mut targets = Vec::new();
        for entry in &walked {
            targets.push((paths::join(folder, &entry.path), &entry.stat));
            let resolved = entry.link.as_ref().and_then(|link| link.resolved.clone());
            targets.extend(
                resolved.filter(|_| entry.is_followed).map(|path| (path, entry.followed())),
            );
        }
        let labels = targets.iter().map(|(path, _)| attributes.labels_of(path));
        let labels: Vec<Labels> = self.task.host.read(labels.collect::<Vec<_>>()).await?;
        let wanted = attributes.resolve(self.task, plan, &[stat]).await?;
        for ((path, stat), labels) in targets.iter().zip(&labels) {
            wanted.adjust(plan, path, stat, labels)?;
            self.times.adjust(plan, path, Some(stat));
        }
        Ok(())
    }
}
