//! `docker_image`.

mod build;
mod spread;

use converge_host::read::StatOf;
use converge_host::{Command, Output, Reader};

use self::build::Build;
use self::spread::Spread;
use super::engine::{ApiConnection, Docker, ImageName, Json, Request};
use super::{Presence, lacking};
use crate::prelude::*;
use converge_contract::Subject;

/// Pulls, builds, loads or removes a Docker image, and tags, pushes or archives it.
#[derive(Params)]
#[module(name = "community.docker.docker_image", group = "community.docker.docker")]
#[module(returns("actions", "image", "stdout"))]
#[module(domain = &domains::CONTAINERS)]
#[module(prefetchable, has_source)]
pub struct Image {
    /// The image, perhaps with `:tag`. An id serves unless it is to be pulled, built or pushed.
    name: String,
    /// The tag, if the name has none.
    #[param(default = "latest")]
    tag: String,
    /// Whether it should exist.
    #[param(default = "present")]
    state: Presence,
    /// Where a missing image comes from. With `local` it must be there.
    source: Option<Source>,
    /// Pull, build or load it even if it is there.
    force_source: bool,
    /// Remove it even if a stopped container or another tag refers to it.
    force_absent: bool,
    /// How to pull it.
    pull: Option<Pull>,
    /// How to build it.
    build: Option<Build>,
    /// The tar file on the host to load it from.
    load_path: Option<HostPath>,
    #[param(flatten)]
    spread: Spread,
    #[param(flatten)]
    connection: ApiConnection,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum Source {
    Build,
    Load,
    Pull,
    Local,
}

#[derive(Params)]
struct Pull {
    /// The platform to ask for. It does not decide whether the image is pulled.
    platform: Option<String>,
}

/// How an image is to be had.
struct Supply {
    source: Source,
    command: Command,
    /// Its entry in the result's `actions`.
    action: String,
    /// What must be on the host.
    path: Option<String>,
}

impl Module for Image {
    async fn plan(mut self, task: &Task) -> Result<Plan> {
        let (name, docker) =
            (ImageName::new(&self.name, &self.tag)?, self.connection.open(task).await?);
        if self.state == Presence::Absent {
            return self.plan_removal(task, &docker, &name).await;
        }
        if let Some(build) = &mut self.build {
            build.path = HostPath::expand(&task.host, &build.path).await?;
        }
        let supply = self.supply(&docker, &name)?;
        let spread = self.spread.aim(&docker, &name, &self.tag)?;
        let seen = spread.look(task).await?;
        let before = seen.image().cloned();
        let is_due = match &before {
            Some(image) if self.force_source && self.source == Some(Source::Pull) => {
                !docker.is_verified_current(task, &name, image, self.platform()).await?
            }
            _ => before.is_none() || self.force_source,
        };
        let Some(supply) = supply.filter(|_| is_due) else {
            let problem =
                || Failure::new(format!("Docker has no image {name}, and `source` is `local`"));
            return Ok(spread.plan(task, outcome(before.ok_or_else(problem)?, []), &seen));
        };
        if let Some(path) = &supply.path
            && task.host.read(StatOf::target(path)).await?.is_none()
        {
            return Err(Failure::new(format!(
                "cannot {} {name}: {path} does not exist",
                supply.source
            )));
        }
        let predicted = outcome(Map::new(), [&supply.action]).changed(before.is_none());
        let mut guess = spread.plan(task, predicted, &seen);
        guess.guess_change(task);
        let (effect, task) =
            (name.arrival(&format!("{}s", supply.source), before.as_ref()), task.clone());
        let fetch = Run::followed_by(supply.command.clone(), |host, output, _| async move {
            let outcome = supply.outcome(&host, &output, &docker, &name, before).await?;
            Ok(spread.plan(&task, outcome, &spread.look(&task).await?))
        });
        Plan::guessed(Ok(guess), Outcome::default(), [effect], fetch)
    }
}

fn outcome<const N: usize>(image: impl Into<Value>, actions: [&String; N]) -> Outcome {
    Outcome::new(map! { "actions" => actions.to_vec(), "image" => image.into() })
}

impl Image {
    fn platform(&self) -> Option<&str> {
        self.pull.as_ref()?.platform.as_deref()
    }

    fn supply(&self, docker: &Docker, name: &ImageName) -> Result<Option<Supply>> {
        let source = self.source.ok_or_else(|| lacking("state is present", "source"))?;
        let (command, action, path) = match source {
            Source::Local => return Ok(None),
            Source::Pull => {
                name.parts("pulled")?;
                (
                    docker.pull_command(name, self.platform()),
                    format!("Pulled image {}", name.in_actions()),
                    None,
                )
            }
            Source::Build => {
                name.parts("built")?;
                let build =
                    self.build.as_ref().ok_or_else(|| lacking("source is build", "build"))?;
                let action = format!("Built image {name} from {}", build.path);
                (build.command(docker, name)?, action, Some(build.path.to_string()))
            }
            Source::Load => {
                let path = self
                    .load_path
                    .as_ref()
                    .ok_or_else(|| lacking("source is load", "load_path"))?;
                let command = docker.command(["load", "--quiet", "--input", path]);
                (command, format!("Loaded image {name} from {path}"), Some(path.to_string()))
            }
        };
        Ok(Some(Supply { source, command, action, path }))
    }

    async fn plan_removal(&self, task: &Task, docker: &Docker, name: &ImageName) -> Result<Plan> {
        let Some(found) = docker.find(&task.host, name.object()).await? else {
            return Ok(outcome(Map::new(), []).into());
        };
        let mut plan =
            Plan::new(outcome(map! { "state" => "Deleted" }, [&format!("Removed image {name}")]));
        let before = map! { "id" => found.text("Id") };
        let effect = Effect::state(Subject::Other("image"), name.to_string(), Some(before), None);
        let request =
            Request::delete(format!("/images/{name}")).query("force", Some(self.force_absent));
        docker.plan_call(&mut plan, [effect], request, format!("remove the image {name}"));
        Ok(plan)
    }
}

impl Supply {
    async fn outcome(
        self,
        host: &Reader,
        output: &Output,
        docker: &Docker,
        name: &ImageName,
        before: Option<Value>,
    ) -> Result<Outcome> {
        Docker::require(output, &format!("{} {name}", self.source))?;
        let printed = output.stdout_text();
        let is_loaded =
            || printed.lines().any(|line| line.ends_with(&format!(": {}", name.familiar())));
        if self.source == Source::Load && !matches!(name, ImageName::Id(_)) && !is_loaded() {
            return Err(Failure::new(format!(
                "the archive has no image {name}. {}",
                printed.trim()
            )));
        }
        let after = docker.image(host, name).await?;
        let changed = before.is_none_or(|before| before.at("Id") != after.at("Id"));
        let outcome = outcome(after, [&self.action]).changed(changed);
        Ok(if self.source == Source::Build { outcome.with("stdout", &*printed) } else { outcome })
    }
}
