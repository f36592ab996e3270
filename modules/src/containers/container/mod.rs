//! `docker_container`.

mod compare;
mod decide;
mod drift;
mod forms;
mod mounts;
mod networks;
mod ports;
mod steps;
mod table;
mod wanted;

use converge_host::read::Content;

use self::compare::Rules;
use self::decide::{Decision, Situation};
use self::networks::Endpoint;
use self::steps::{Act, Manners, Worker};
use self::table::Settings;
use super::engine::{Answers, ApiConnection, Docker, ImageName, Json, Object};
use crate::prelude::*;

/// Creates, starts, stops or removes a Docker container.
///
/// Only the settings that the task gives are compared. Limits, the restart policy and networks
/// change in place. Any other difference makes a new container, which has only those settings.
#[derive(Params)]
#[module(name = "community.docker.docker_container", group = "community.docker.docker")]
#[module(returns("container", "status"))]
#[module(domain = &domains::CONTAINERS, repeatable)]
#[module(prefetchable, has_source)]
pub struct Container {
    /// The container's name, or the long or short id of one that exists.
    name: String,
    /// What it should be. `present` does not start or stop it, and `healthy` starts it and waits.
    #[param(default = "started")]
    state: State,
    /// The image's name or id.
    image: Option<String>,
    /// When to pull the image. `true` is `always`, and `false` is `missing`.
    #[param(default = "missing")]
    pull: Pull,
    /// Whether check mode takes `pull: always` to bring a new image.
    #[param(default = "image_not_present")]
    pull_check_mode_behavior: PullCheckMode,
    /// The image's platform, such as `linux/arm64`.
    platform: Option<String>,
    /// Make a new container even if nothing differs.
    recreate: bool,
    /// Restart a running container.
    restart: bool,
    /// Whether a started container is paused.
    paused: Option<bool>,
    /// For a setting's name, or `*` for all: `strict`, `ignore` or `allow_more_present`. The last is
    /// the default for mappings, and for lists whose order does not matter.
    comparisons: Map,
    /// Whose variables, labels, ports and volumes the container is expected to have inherited.
    #[param(default = "desired-image")]
    image_comparison: ImageToCompare,
    /// What a strict comparison of `labels` does about the image's own.
    #[param(default = "ignore")]
    image_label_mismatch: LabelMismatch,
    /// What to do when the container has the right image by another name.
    #[param(default = "recreate")]
    image_name_mismatch: NameMismatch,
    /// A file on the host with `NAME=value` lines, beneath `env`.
    env_file: Option<HostPath>,
    /// The networks that it is in. It leaves others only with `networks: strict` in `comparisons`.
    networks: Option<Vec<Endpoint>>,
    /// With `false`, it is in the default network as well as in `networks`.
    #[param(default = "true")]
    networks_cli_compatible: bool,
    /// The address for published ports that name none. Empty is all, of IPv6 too. By default that
    /// of a bridge among `networks`, or else `0.0.0.0`.
    default_host_ip: Option<String>,
    /// `compatibility` joins a list in `command` or `entrypoint`, and splits it again.
    #[param(default = "correct")]
    command_handling: Handling,
    /// With `compatibility`, `detach` is on unless given, and `auto_remove`, `init`, `interactive`,
    /// `memory`, `paused`, `privileged`, `read_only` and `tty` are off.
    #[param(default = "no_defaults")]
    container_default_behavior: Defaults,
    #[param(flatten)]
    settings: Settings,
    #[param(flatten)]
    manners: Manners,
    #[param(flatten)]
    connection: ApiConnection,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum State {
    Absent,
    Present,
    Healthy,
    Stopped,
    Started,
}

#[derive(Choice, PartialEq, Eq)]
enum Pull {
    Never,
    #[choice("missing", "false", "False", "no")]
    Missing,
    #[choice("always", "true", "True", "yes")]
    Always,
}

#[derive(Choice, PartialEq, Eq)]
enum PullCheckMode {
    ImageNotPresent,
    Always,
}

#[derive(Choice, PartialEq, Eq)]
enum ImageToCompare {
    #[choice("desired-image")]
    DesiredImage,
    #[choice("current-image")]
    CurrentImage,
}

#[derive(Choice, PartialEq, Eq)]
enum LabelMismatch {
    Ignore,
    Fail,
}

#[derive(Choice, PartialEq, Eq)]
enum NameMismatch {
    Recreate,
    Ignore,
}

#[derive(Choice, PartialEq, Eq)]
enum Handling {
    Compatibility,
    Correct,
}

#[derive(Choice, PartialEq, Eq)]
enum Defaults {
    Compatibility,
    NoDefaults,
}

/// What one read tells.
struct Seen {
    answers: Answers,
    env_file: Option<String>,
}

impl Module for Container {
    async fn plan(mut self, task: &Task) -> Result<Plan> {
        if self.state == State::Present && self.image.is_none() {
            return Err(super::lacking("state is present", "image"));
        }
        self.image.take_if(|name| name.is_empty());
        let docker = self.connection.open(task).await?;
        if self.state == State::Absent {
            Rules::new(&self.comparisons)?;
            let found = docker.find(&task.host, self.object()).await?;
            let removal = found.as_ref().map(|found| Decision::removal(&self.name, found));
            return Ok(self.carry_out(&docker, found.as_ref(), removal.unwrap_or_default()));
        }
        let seen = self.look(task, &docker).await?;
        let guess = self.plan_from(task, &docker, &seen).await?;
        let Some(name) = self.image_name()? else { return Ok(guess) };
        let before = seen.answers.of(&name.object()).cloned();
        let can_pull = self.pull != Pull::Never && !matches!(name, ImageName::Id(_));
        match before {
            None if !can_pull => {
                Err(Failure::new(format!("Docker has no image {name}, and it is not to be pulled")))
            }
            Some(_) if !can_pull || self.pull != Pull::Always => Ok(guess),
            Some(ref image)
                if docker
                    .is_verified_current(task, &name, image, self.platform.as_deref())
                    .await? =>
            {
                Ok(guess)
            }
            _ => self.pull_first(task.clone(), docker, (name, before), guess),
        }
    }
}

impl Container {
    fn object(&self) -> Object {
        Object::Container(self.name.clone())
    }

    fn image_name(&self) -> Result<Option<ImageName>> {
        self.image.as_ref().map(|name| ImageName::new(name, "latest")).transpose()
    }

    async fn look(&self, task: &Task, docker: &Docker) -> Result<Seen> {
        let image = self.image_name()?.map(|name| name.object());
        let objects =
            [self.object(), Object::Version].into_iter().chain(image).chain(self.references());
        let file = self.env_file.as_ref().map(|path| Content(path.to_string()));
        let (answers, content) = task.host.read((docker.describe(objects), file)).await?;
        if let (Some(path), Some(None)) = (&self.env_file, &content) {
            return Err(Failure::new(format!("the `env_file` {path} does not exist on the host")));
        }
        let env_file = content.flatten().map(String::from_utf8).transpose();
        let env_file = env_file.map_err(|_| Failure::new("the `env_file` is not UTF-8"))?;
        Ok(Seen { answers, env_file })
    }

    fn pull_first(
        self,
        task: Task,
        docker: Docker,
        image: (ImageName, Option<Value>),
        mut guess: Plan,
    ) -> Result<Plan> {
        let (name, before) = image;
        guess.predicted.changed |= before.is_none();
        if self.pull_check_mode_behavior == PullCheckMode::Always {
            guess.guess_change(&task);
        }
        let (effect, this) = (name.arrival("pulls", before.as_ref()), self);
        let pull = docker.pull(&name, this.platform.as_deref());
        let replan = Step::deferred(|host, _| async move {
            let after = docker.image(&host, &name).await?;
            let mut plan =
                this.plan_from(&task, &docker, &this.look(&task, &docker).await?).await?;
            plan.predicted.changed |= before.is_none_or(|before| before.at("Id") != after.at("Id"));
            Ok(plan)
        });
        Plan::guessed(Ok(guess), Outcome::default(), [effect], vec![pull.into(), replan])
    }

    async fn plan_from(&self, task: &Task, docker: &Docker, seen: &Seen) -> Result<Plan> {
        let (answers, rules) = (&seen.answers, Rules::new(&self.comparisons)?);
        let wanted = self.wanted(task, answers, seen.env_file.as_deref()).await?;
        let container = answers.of(&self.object());
        let image = self.image_name()?.and_then(|name| answers.of(&name.object()));
        let inherits = drift::INHERITED.iter().any(|name| wanted.settings.contains_key(*name));
        let from_own =
            self.image.is_none() || self.image_comparison == ImageToCompare::CurrentImage;
        let own_id = container
            .map(|found| found.text("Image"))
            .filter(|_| self.platform.is_some() || (inherits && from_own));
        let current_image = match own_id {
            Some(id) if image.is_some_and(|image| image.text("Id") == id) => image.cloned(),
            Some(id) => docker.find(&task.host, Object::Image(id.into())).await?,
            None => None,
        };
        let (current_image, version) = (current_image.as_ref(), answers.of(&Object::Version));
        let api_minor = docker.api_minor(version);
        let situation = Situation {
            asked: self,
            wanted,
            rules,
            container,
            image,
            current_image,
            version,
            api_minor,
        };
        let decision = situation.decide()?;

        // Found out later, this would cost the container that is being replaced.
        let is_replaced = decision.steps.iter().any(|step| matches!(step, Act::Remove));
        let is_missing = |network: &&Endpoint| {
            network.name != "default"
                && answers.of(&Object::Network(network.name.clone())).is_none()
        };
        let missing = self.networks.iter().flatten().find(is_missing).filter(|_| is_replaced);
        let mut plan = self.carry_out(docker, container, decision);
        if let Some(Endpoint { name, .. }) = missing {
            plan.lacks(Failure::new(format!(
                "Docker has no network {name}; make it with `docker_network`"
            )));
        }
        Ok(plan)
    }

    fn carry_out(&self, docker: &Docker, found: Option<&Value>, decision: Decision) -> Plan {
        let mut plan = Plan::new(Outcome::default().changed(!decision.effects.is_empty()));
        if let Some(found) = found.filter(|_| self.state != State::Absent) {
            plan.predicted.values.set("container", found.clone());
        }
        if !decision.steps.is_empty() {
            let (docker, manners) = (docker.clone(), self.manners.clone());
            let stop_timeout = self.settings.0.get("stop_timeout").cloned();
            let id = found.map(|found| found.text("Id").to_owned()).unwrap_or_default();
            let work = Step::opaque(|host, outcome| {
                Worker { host, docker, manners, stop_timeout, id }.perform(decision.steps, outcome)
            });
            plan.add(decision.effects, work);
        }
        plan
    }
}
