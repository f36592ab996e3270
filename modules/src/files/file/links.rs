//! `state: link` and `state: hard`.

use converge_host::read::{Entries, Stat};
use converge_host::write::FileAction;

use super::{LinkSource, Planner};
use crate::files::common::{describe, folders, paths};
use crate::prelude::*;

impl Planner<'_> {
    pub(super) async fn symbolic_link(&self, source: LinkSource) -> Result<Plan> {
        let (path, link) = (&*self.file.path, self.found.inspected.link.as_ref());
        let text = link.map(|link| link.text.as_str());
        let implied = text.filter(|_| self.file.follow && self.found.exists());
        let src = self.file.src.as_deref().or(implied);
        let mut plan = Plan::new(Outcome::new(map! { "dest" => path, "src" => src }));
        let target = source.transpose().unwrap_or_default().and_then(|s| s.followed().cloned());
        if let Some(src) = self.file.src.as_deref().filter(|_| target.is_none() && !self.file.force)
        {
            let message = format!(
                "src file does not exist, use 'force=yes' if you really want to create the link: {}",
                paths::join(paths::parent(path), src)
            );
            return Err(Failure::new(message).with("path", path).with("src", src));
        }
        let leads_somewhere = match src {
            Some(src) if text != Some(src) => {
                self.clear_the_way(&mut plan, target.as_ref()).await?;
                let previous_target = text.map(String::from);
                self.change(&mut plan, FileAction::Symlink { target: src.into(), previous_target });
                self.dress_new_link(&mut plan, src).await?;
                target.is_some()
            }
            None if link.is_none() => {
                return Err(Failure::new("src is required for creating new symlinks"));
            }
            _ => {
                self.adjust(&mut plan, &self.found).await?;
                self.found.exists()
            }
        };
        if leads_somewhere || !self.file.follow {
            describe::path(&mut plan, path, self.own());
        } else if self.file.attributes.any() {
            self.task.warn(format!("{path} leads nowhere, so its target's attributes are not set"));
        }
        Ok(plan)
    }

    async fn clear_the_way(&self, plan: &mut Plan, target: Option<&Stat>) -> Result<()> {
        let path = &*self.file.path;
        let Some(stat) = self.own() else { return self.require_parent(plan).await };
        if !stat.is_link() && !self.file.force {
            let state = describe::state(stat);
            return Err(
                self.failure(format!("refusing to convert from {state} to symlink for {path}"))
            );
        }
        let is_itself = |target: &Stat| target.identity() == stat.identity();
        if stat.is_file() && stat.links == 1 && target.is_some_and(is_itself) {
            return Err(
                self.failure(format!("{path} would become a link to itself, and lose its content"))
            );
        }
        let entries = stat.is_directory().then(|| Entries {
            path: path.into(),
            depth: Some(1),
            follow: false,
        });
        if self.task.host.read(entries).await?.is_some_and(|entries| !entries.is_empty()) {
            return Err(
                self.failure(format!("the directory {path} is not empty, refusing to convert it"))
            );
        }
        Ok(())
    }

    async fn require_parent(&self, plan: &mut Plan) -> Result<()> {
        let folder = paths::parent(&self.file.path);
        if !self.found.has_folder() && !folders::missing(self.task, folder).await?.is_empty() {
            plan.lacks(self.failure(format!("Error while linking: {folder} does not exist")));
        }
        Ok(())
    }

    /// The attributes go to the new link's target, or to the link if it is not to be followed.
    async fn dress_new_link(&self, plan: &mut Plan, src: &str) -> Result<()> {
        if !self.file.attributes.any() && !self.file.times.any() {
            return Ok(());
        }
        if self.file.follow {
            let target = self.file.managed(&paths::join(paths::parent(&self.file.path), src));
            return self.adjust(plan, &self.task.host.read(target.inspect()).await?).await;
        }
        let wanted = self.file.attributes.resolve(self.task, plan, &[]).await?;
        wanted.dress_new_link(plan, &self.file.path)
    }

    pub(super) async fn hard_link(&self, source: LinkSource) -> Result<Plan> {
        let (path, src) = (&*self.file.path, self.file.src.as_deref());
        let mut plan = Plan::new(Outcome::new(map! { "dest" => path, "src" => src }));
        let refuse = |message: &str| {
            describe::failed(Failure::new(message), "dest", path, self.own()).with("src", src)
        };
        let state = self.own().map_or("absent", describe::state);
        let source = source.transpose()?;
        let is_linked =
            |source: &Stat| self.own().is_some_and(|own| own.identity() == source.identity());
        match src.zip(source) {
            None if state != "hard" => {
                return Err(Failure::new("src is required for creating new hardlinks"));
            }
            Some((_, source)) if source.followed().is_none() => {
                return Err(refuse("src does not exist"));
            }
            Some((src, source)) if !source.stat.as_ref().is_some_and(is_linked) => {
                match state {
                    "absent" => self.require_parent(&mut plan).await?,
                    _ if self.file.force || state == "link" => {}
                    "hard" => {
                        return Err(refuse(
                            "Cannot link, different hard link exists at destination",
                        ));
                    }
                    _ => {
                        return Err(refuse(&format!("Cannot link, {state} exists at destination")));
                    }
                }
                self.change(&mut plan, FileAction::HardLink { source: src.into() });
                let source = self.task.host.read(self.file.managed(src).inspect()).await?;
                self.adjust(&mut plan, &source).await?;
            }
            _ => self.adjust(&mut plan, &self.found).await?,
        }
        describe::path(&mut plan, path, self.own());
        Ok(plan)
    }
}
