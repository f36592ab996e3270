//! `docker_compose_v2`.

mod dry_run;
mod events;
mod model;
mod project;

use converge_host::read::Probe;
use converge_host::{Command, Output, Writer};

use self::events::Event;
use self::model::Model;
use self::project::{Holdings, Project, ProjectOptions};
use super::engine::Json;
use crate::prelude::*;

/// Brings a Docker Compose project up, stops it, restarts it or takes it down.
///
/// It needs Compose 2.21 or later. Check mode uses Compose's own dry run, which sees missing,
/// stopped and outdated containers, and takes every pull to bring a new image; `verify` asks the registry instead.
/// A project with a `provider` or `models` is not run dry, since Compose would really run those.
#[derive(Params)]
#[module(name = "community.docker.docker_compose_v2", group = "community.docker.docker")]
#[module(returns("actions", "containers", "images", "stderr", "stdout"))]
#[module(domain = &domains::CONTAINERS, repeatable)]
pub struct Compose {
    /// What Compose does: `up`, `down`, `stop` (once the containers exist) or `restart`.
    #[param(default = "present")]
    state: State,
    /// Only these services.
    services: Vec<String>,
    /// Take in the services that those depend on.
    #[param(default = "true")]
    dependencies: bool,
    /// When to pull images. `policy` leaves it to each service's `pull_policy`.
    #[param(default = "policy")]
    pull: Pull,
    /// When to build images. `policy` leaves it to the Compose file.
    #[param(default = "policy")]
    build: Build,
    /// A build that leads to no new container is no change.
    #[param(default = "true")]
    ignore_build_events: bool,
    /// When to make containers anew. `auto` does so if their configuration or image differs.
    #[param(default = "auto")]
    recreate: Recreate,
    /// Give a container that is made anew fresh anonymous volumes.
    renew_anon_volumes: bool,
    /// The number of containers for each of these services.
    scale: Map,
    /// Remove the containers of services that the project no longer has.
    remove_orphans: bool,
    /// With `absent`, remove all of the services' images, or only those that were built unnamed.
    remove_images: Option<Images>,
    /// With `absent`, remove the volumes too.
    remove_volumes: bool,
    /// For how many seconds a container may take to stop.
    timeout: Option<i64>,
    /// Wait until the services are running, or healthy if they have a check.
    wait: bool,
    /// For how many seconds to `wait`.
    wait_timeout: Option<u32>,
    /// Agree to Compose's questions, such as whether to make a changed volume anew. Needs Compose 2.32.
    assume_yes: bool,
    #[param(flatten)]
    project: ProjectOptions,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum State {
    Absent,
    Stopped,
    Restarted,
    Present,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum Pull {
    Always,
    Missing,
    Never,
    Policy,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum Build {
    Always,
    Never,
    Policy,
}

#[derive(Choice, PartialEq, Eq)]
enum Recreate {
    Always,
    Never,
    Auto,
}

#[derive(Choice, Clone, Copy)]
enum Images {
    All,
    Local,
}

impl Module for Compose {
    async fn plan(self, task: &Task) -> Result<Plan> {
        self.check_scale()?;
        let project = self.project.clone().open(task).await?;
        let query = (project.files(), project.survey(), Probe(self.config(&project)));
        let ((), holdings, config) = task.host.read(query).await?;
        if self.brings_up() {
            config.require("read the Compose project")?;
        }
        // Only once the model is known is it safe to start Compose's dry run.
        let model = Model::parse(&config);
        let dry_run = match model.as_ref().filter(|model| !model.has_plugins()) {
            Some(model) => Some(task.host.read(Probe(self.dry_run(task, &project, model))).await?),
            None => None,
        };

        let services: Vec<_> = model.iter().flat_map(Model::services).collect();
        let names: Vec<_> = services.iter().map(|(name, _)| *name).collect();
        let work = match &dry_run {
            Some(dry_run) => events::parse(&dry_run.stderr_text()),
            None => self.evident_work(&holdings, &services),
        };
        let events = self.predict(work, &holdings, &names);
        let mut effects: Vec<_> =
            events.iter().map(|event| event.effect(holdings.state_of(&event.id))).collect();
        let mut plan = Plan::new(self.outcome(task, &events, &Vec::from_iter(&dry_run)));
        plan.predicted.values.extend(holdings.values());
        match &dry_run {
            None => effects.push(Effect::unknown("runs Compose, whose dry run would have effects")),
            Some(dry_run) if !dry_run.succeeded() => {
                // An earlier task may yet bring the network, image or login that is missing.
                let reason = dry_run.complaint();
                effects.push(Effect::unknown(format!("may fail, as it would now: {reason}")));
                plan.predicted.changed |= !self.evident_work(&holdings, &services).is_empty();
                plan.guess_change(task);
            }
            Some(_) => {}
        }
        if task.verifies() && self.brings_up() && !plan.predicted.changed {
            effects.extend(self.unknown_effects(task, &project, &holdings, &services).await?);
        }
        let is_idle = effects.is_empty()
            && dry_run.is_some_and(|dry_run| events::is_idle(&dry_run.stderr_text()));
        if !is_idle || self.has_unpredicted_work(&holdings) {
            let task = task.clone();
            let work =
                Step::opaque(|host, _| async move { self.apply(&host, &task, &project).await });
            plan.add(effects, work);
        }
        Ok(plan)
    }
}

impl Compose {
    fn check_scale(&self) -> Result<()> {
        let is_bad = |count: &Value| count.to_whole_number().is_none_or(|count| count < 0);
        match self.scale.iter().find(|(_, count)| is_bad(count)) {
            Some((service, count)) => Err(Failure::new(format!(
                "the `scale` of {service} must be a whole number, 0 or more, not `{count}`"
            ))),
            None => Ok(()),
        }
    }

    fn brings_up(&self) -> bool {
        matches!(self.state, State::Present | State::Stopped)
    }

    /// `starting` says how `up` deals with starting.
    fn first_command(&self, compose: Command, supply: (Pull, Build), starting: &[&str]) -> Command {
        let command = match self.state {
            State::Absent => (compose.arg("down"))
                .flag("--remove-orphans", self.remove_orphans)
                .option("--rmi", self.remove_images)
                .flag("--volumes", self.remove_volumes),
            State::Restarted => compose.arg("restart").flag("--no-deps", !self.dependencies),
            State::Present | State::Stopped => {
                self.up(compose, supply).args(starting.iter().copied())
            }
        };
        self.for_services(command)
    }

    fn up(&self, compose: Command, (pull, build): (Pull, Build)) -> Command {
        (compose.args(["up", "--detach", "--no-color", "--quiet-pull"]))
            .option("--pull", Some(pull).filter(|pull| *pull != Pull::Policy))
            .flag("--build", build == Build::Always)
            .flag("--no-build", build == Build::Never)
            .flag("--force-recreate", self.recreate == Recreate::Always)
            .flag("--no-recreate", self.recreate == Recreate::Never)
            .flag("--renew-anon-volumes", self.renew_anon_volumes)
            .flag("--remove-orphans", self.remove_orphans)
            .flag("--no-deps", !self.dependencies)
            .flag("--yes", self.assume_yes)
            .args(self.scale.iter().map(|(service, count)| format!("--scale={service}={count}")))
    }

    fn names(&self, service: &str) -> bool {
        self.services.is_empty() || self.services.iter().any(|named| named == service)
    }

    fn for_services(&self, command: Command) -> Command {
        command.option("--timeout", self.timeout).arg("--").args(&self.services)
    }

    /// Whether Compose must run even though its dry run found nothing to do.
    fn has_unpredicted_work(&self, holdings: &Holdings) -> bool {
        match self.state {
            State::Present | State::Stopped => {
                self.build == Build::Always
                    || self.pull == Pull::Always
                    || holdings.containers.iter().any(is_unwell)
            }
            State::Absent | State::Restarted => false,
        }
    }

    async fn apply(&self, host: &Writer, task: &Task, project: &Project) -> Result<Outcome> {
        let limit = self.wait_timeout.map(|seconds| format!("--wait-timeout={seconds}"));
        let starting = match self.state {
            State::Stopped => vec!["--no-start"],
            _ if self.wait => ["--wait"].into_iter().chain(limit.as_deref()).collect(),
            _ => Vec::new(),
        };
        let mut command =
            self.first_command(project.command::<&str>([]), (self.pull, self.build), &starting);
        let mut outputs = vec![host.run(command.clone()).await?];
        let mut holdings = host.read(project.survey()).await?;
        let is_named = |found: &&Value| self.names(found.text("Service"));
        let has_to_stop =
            self.state == State::Stopped && holdings.containers.iter().filter(is_named).any(is_up);
        if has_to_stop && outputs.iter().all(Output::succeeded) {
            command = self.for_services(project.command(["stop"]));
            outputs.push(host.run(command.clone()).await?);
            holdings = host.read(project.survey()).await?;
        }
        let events: Vec<_> =
            outputs.iter().flat_map(|output| events::parse(&output.stderr_text())).collect();
        let mut outcome = self.outcome(task, &events, &outputs.iter().collect::<Vec<_>>());
        outcome.values.extend(holdings.values());
        let Some(failed) = outputs.iter().find(|output| !output.succeeded()) else {
            return Ok(outcome);
        };
        let failure = Failure::new(events::reason(&failed.complaint())).with_outcome(outcome);
        Err(failure.with("cmd", command.to_string()).with("rc", failed.status))
    }

    fn outcome(&self, task: &Task, events: &[Event], outputs: &[&Output]) -> Outcome {
        let actions = events.iter().filter(|event| event.is_work()).map(Event::action);
        let changed = events.iter().any(|event| event.is_change(self.ignore_build_events));
        let mut outcome =
            Outcome::new(map! { "actions" => Value::from_iter(actions) }).changed(changed);
        let stdout: String = outputs.iter().map(|output| output.stdout_text()).collect();
        let stderr: String = outputs.iter().map(|output| output.stderr_text()).collect();
        for warning in events::warnings(&stderr) {
            task.warn(format!("Compose: {warning}"));
        }
        for (key, text) in [("stdout", stdout), ("stderr", stderr)] {
            if !text.is_empty() {
                outcome.values.set(key, text);
            }
        }
        outcome
    }
}

fn is_up(container: &Value) -> bool {
    !["created", "exited", "dead"].contains(&container.text("State"))
}

fn is_unwell(container: &Value) -> bool {
    !["", "healthy"].contains(&container.text("Health"))
}
