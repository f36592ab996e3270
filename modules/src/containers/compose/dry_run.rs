//! Finding out what Compose would do, without its doing any of it.

use converge_host::Command;

use super::events::Event;
use super::model::{Model, follows_tag, is_always_built};
use super::project::{Holdings, Project};
use super::{Build, Compose, Pull, State, is_unwell, is_up};
use crate::containers::engine::{ImageName, Json};
use crate::prelude::*;

impl Compose {
    /// `down` also reaches the services that depend on those named, so it is judged by all.
    pub(super) fn config(&self, project: &Project) -> Command {
        let config = ["config", "--format", "json"];
        match self.brings_up() {
            true => project.command(config).arg("--").args(&self.services),
            false => project.command(["--profile=*"]).args(config),
        }
    }

    /// Compose's dry run takes each pull and build to give a new image, so `verify` leaves those out.
    pub(super) fn dry_run(&self, task: &Task, project: &Project, model: &Model) -> Command {
        let mut supply = (self.pull, self.build);
        if task.verifies() {
            let renews = |(_, service)| self.always_pulls(service) || is_always_built(service);
            if self.pull != Pull::Never && model.services().any(renews) {
                supply.0 = Pull::Missing;
            }
            if self.build == Build::Always {
                supply.1 = Build::Policy;
            }
        }
        self.first_command(project.command(["--dry-run"]), supply, &["--no-start"])
    }

    fn always_pulls(&self, service: &Value) -> bool {
        self.pull == Pull::Always || self.pull == Pull::Policy && follows_tag(service)
    }

    /// What `verify` cannot rule out in a project whose dry run found nothing to do.
    pub(super) async fn unknown_effects(
        &self,
        task: &Task,
        project: &Project,
        holdings: &Holdings,
        services: &[(&str, &Value)],
    ) -> Result<Option<Effect>> {
        if self.wait && holdings.containers.iter().any(is_unwell) {
            return Ok(Some(Effect::unknown("waits for a container that is not healthy")));
        }
        for (name, service) in services {
            let rebuilds = self.build == Build::Always
                || self.build == Build::Policy && is_always_built(service);
            if rebuilds && service.at("build").is_truthy() {
                return Ok(Some(Effect::unknown(format!("builds the image for {name}"))));
            }
            if self.always_pulls(service) && !is_current(task, project, service).await? {
                return Ok(Some(Effect::unknown(format!("pulls the image for {name}"))));
            }
        }
        Ok(None)
    }

    /// What is sure without a dry run: containers that are to be made, removed or restarted.
    pub(super) fn evident_work(
        &self,
        holdings: &Holdings,
        services: &[(&str, &Value)],
    ) -> Vec<Event> {
        let on_each = |status| {
            let named =
                holdings.containers.iter().filter(|found| self.names(found.text("Service")));
            named.map(|found| Event::of_container(found.text("Name"), status)).collect()
        };
        let is_missing = |(name, service): &&(&str, &Value)| {
            let count = self.scale.get(*name).or(service.get("scale"));
            let count = count.unwrap_or(service.at("deploy.replicas")).to_whole_number();
            (self.dependencies || self.names(name))
                && count != Some(0)
                && !service.at("provider").is_truthy()
                && !holdings.containers.iter().any(|found| found.text("Service") == *name)
        };
        match self.state {
            State::Absent => on_each("Removing"),
            State::Restarted => on_each("Restarting"),
            State::Present | State::Stopped => {
                let missing = services.iter().filter(is_missing);
                missing.map(|(name, _)| Event::of_container(name, "Creating")).collect()
            }
        }
    }

    /// The dry run stops short of starting: it would wait for ever on a service that must complete,
    /// and fail on a stopped one that must be healthy. So starts and stops are worked out here.
    pub(super) fn predict(
        &self,
        mut events: Vec<Event>,
        holdings: &Holdings,
        active: &[&str],
    ) -> Vec<Event> {
        events.retain(Event::is_work);
        let is_touched =
            |name: &str| events.iter().any(|event| event.what == "container" && event.id == name);
        let mut later = Vec::new();
        for container in holdings.containers.iter().filter(|found| !is_touched(found.text("Name")))
        {
            let (name, service) = (container.text("Name"), container.text("Service"));
            let is_one_off =
                container.at("Labels").get("com.docker.compose.oneoff") == Some(&"True".into());
            let is_wanted = self.dependencies || self.names(service);
            match self.state {
                _ if is_one_off || !active.contains(&service) => {}
                State::Present if is_wanted && container.text("State") != "running" => {
                    later.push(Event::starting(name));
                }
                State::Stopped if self.names(service) && is_up(container) => {
                    later.push(Event::of_container(name, "Stopping"));
                }
                _ => {}
            }
        }
        let made =
            events.iter().filter(|event| event.makes_container() && self.state == State::Present);
        later.extend(made.map(|event| Event::starting(&event.id)));
        [events, later].concat()
    }
}

/// Whether a pull is known to leave the service's image as it is. One with no name is only ever built.
async fn is_current(task: &Task, project: &Project, service: &Value) -> Result<bool> {
    let Some(written) = service.at("image").as_str() else { return Ok(true) };
    let (name, platform) = (ImageName::new(written, "latest")?, service.at("platform").as_str());
    match project.docker.find(&task.host, name.object()).await? {
        Some(image) => project.docker.is_verified_current(task, &name, &image, platform).await,
        None => Ok(false),
    }
}
