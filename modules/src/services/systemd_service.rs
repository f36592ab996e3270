use converge_host::Command;

use super::init_scripts::{InitScript, Script};
use super::units::{Enablement, Shown, UnitAt};
use super::{State, unit_change};
use crate::prelude::*;
use converge_contract::{Defect, Subject};

/// Starts, stops, enables and masks systemd's units.
#[derive(Params, Clone)]
#[module(
    name = "ansible.builtin.systemd_service",
    name = "ansible.builtin.systemd",
    returns("enabled", "name", "state", "status")
)]
#[module(prefetchable)]
#[module(domain = &domains::SERVICES, repeatable)]
pub struct SystemdService {
    /// The unit. Without a suffix it is a service.
    #[param(alias = "service", alias = "unit")]
    name: Option<String>,
    /// `restarted` and `reloaded` always act, and start a unit that is not running.
    state: Option<State>,
    /// Whether it starts at boot.
    enabled: Option<bool>,
    /// Whether it is barred from starting at all.
    masked: Option<bool>,
    /// Have systemd read its unit files again first. This is not counted as a change.
    #[param(alias = "daemon-reload")]
    daemon_reload: bool,
    /// Have systemd start itself anew first. This is not counted as a change.
    #[param(alias = "daemon-reexec")]
    daemon_reexec: bool,
    /// Replace links that are in the way.
    force: bool,
    /// Do not wait for the unit to start or stop.
    no_block: bool,
    /// Whose units: the system's, this user's, or those of all users.
    #[param(default = "system")]
    scope: Scope,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum Scope {
    System,
    User,
    Global,
}

impl Module for SystemdService {
    async fn plan(self, task: &Task) -> Result<Plan> {
        self.check()?;
        let systemctl = self.systemctl(task).await?;
        let by_old_files = self.plan_unit(task, &systemctl).await;
        let verbs = [("daemon-reload", self.daemon_reload), ("daemon-reexec", self.daemon_reexec)];
        if !verbs.iter().any(|verb| verb.1) {
            return by_old_files;
        }
        let task = task.clone();
        let fallback = self.outcome(Map::new()).changed(true);
        let verbs = verbs.into_iter().filter(|(_, is_wanted)| *is_wanted);
        let mut steps: Vec<_> = verbs.map(|(verb, _)| tell_manager(&systemctl, verb)).collect();
        steps.push(Step::deferred(|_, _| async move { self.plan_unit(&task, &systemctl).await }));
        Plan::guessed(by_old_files, fallback, [], steps)
    }
}

fn tell_manager(systemctl: &Command, verb: &'static str) -> Step {
    Step::from(Run::new(systemctl.clone().arg(verb), move |output, outcome| {
        if output.succeeded() {
            return Ok(outcome);
        }
        let (status, stderr) = (output.status, output.stderr_text());
        Err(Failure::new(format!("failure {status} during {verb}: {stderr}")))
    }))
}

impl SystemdService {
    fn check(&self) -> Result<()> {
        let wishes = [
            ("state", self.state.is_some()),
            ("enabled", self.enabled.is_some()),
            ("masked", self.masked.is_some()),
        ];
        let problem = match &self.name {
            None => (wishes.iter().find(|wish| wish.1))
                .map(|(wish, _)| format!("missing parameter(s) required by '{wish}': name")),
            Some(name) => name.matches(['*', '?', '[']).next().map(|sign| {
                format!("This module does not currently support using glob patterns, found '{sign}' in service name: {name}")
            }),
        };
        problem.map_or(Ok(()), |problem| Err(Failure::new(problem)))
    }

    async fn systemctl(&self, task: &Task) -> Result<Command> {
        let command = Command::new(["systemctl"])
            .flag("--user", self.scope == Scope::User)
            .flag("--global", self.scope == Scope::Global);
        // sudo does not pass on the way to a user's own systemd.
        if self.scope == Scope::User && task.host.variable("XDG_RUNTIME_DIR").await?.is_none() {
            let uid = task.host.login().await?.uid;
            return Ok(command.env("XDG_RUNTIME_DIR", format!("/run/user/{uid}")));
        }
        Ok(command)
    }

    fn outcome(&self, status: Map) -> Outcome {
        let mut values = Map::from_iter(self.enabled.map(|enabled| ("enabled", enabled)));
        values.set("name", self.name.clone());
        if let Some(state) = &self.state {
            values.set("state", state.result());
        }
        Outcome::new(values).with("status", status)
    }

    async fn plan_unit(&self, task: &Task, systemctl: &Command) -> Result<Plan> {
        let Some(name) = self.name.as_deref().filter(|name| !name.is_empty()) else {
            return Ok(self.outcome(Map::new()).into());
        };
        // Enabling a unit by its path links it, and from then on it goes by its file's name.
        let (written, name) =
            (name, if name.starts_with('/') { crate::files::paths::name(name) } else { name });
        let unit = self.read(task, systemctl, name).await?;
        let is_to_be_linked = written != name && self.enabled == Some(true);
        if !unit.exists
            && !is_to_be_linked
            && self.masked != Some(true)
            && (self.state.is_some() || self.enabled.is_some())
        {
            return Err(super::missing(name));
        }
        let mut plan = Plan::new(self.outcome(unit.properties.clone()));
        let acting =
            systemctl.clone().flag("--no-block", self.no_block).flag("--force", self.force);
        let mut act = |verb, mut effect: Option<Effect>| {
            if let Some(Effect::State(change)) =
                effect.as_mut().filter(|_| self.scope != Scope::System)
            {
                change.subject = Subject::Other("user unit");
            }
            act(&mut plan, &acting, verb, if verb == "enable" { written } else { name }, effect);
        };
        let new_mask = self.masked.filter(|masked| *masked != unit.is_masked);
        if let Some(masked) = new_mask {
            act(
                if masked { "mask" } else { "unmask" },
                Some(unit_change(name, "masked", !masked, masked)),
            );
        }
        // A mask hides whether the unit is enabled.
        if let Some(enabled) = self.enabled.filter(|e| *e != unit.is_enabled || new_mask.is_some())
        {
            let effect = (enabled != unit.is_enabled)
                .then(|| unit_change(name, "enabled", !enabled, enabled));
            act(if enabled { "enable" } else { "disable" }, effect);
        }
        if let Some(state) = self.state
            && let Some(is_running) = unit.is_running(task, state)?
            && let Some(verb) = state.verb(is_running)
        {
            act(verb, Some(state.effect(name, is_running)));
        }
        Ok(plan)
    }

    async fn read(&self, task: &Task, systemctl: &Command, name: &str) -> Result<Unit> {
        let asks_about_files = self.enabled.is_some() || self.masked.is_some();
        let is_system = self.scope == Scope::System;
        let unit = UnitAt { systemctl, name, is_system };
        let (properties, file_state) = (unit.properties(task.wants_values), || unit.file_state());
        let (shown, mut files) =
            task.host.read((properties, asks_about_files.then(file_state))).await?;
        if files.is_none() && matches!(shown, Shown::Refused(_)) {
            files = Some(task.host.read(file_state()).await?);
        }
        let is_settled = shown.is_loaded() && files.as_ref().is_none_or(Enablement::is_final);
        let script =
            task.host.read((is_system && !is_settled).then(|| InitScript::named(name))).await?;
        Ok(Unit::new(name, shown, files, script.flatten())?.apply_planned(name, task))
    }
}

fn act(
    plan: &mut Plan,
    systemctl: &Command,
    verb: &'static str,
    name: &str,
    effect: Option<Effect>,
) {
    let (command, name) = (systemctl.clone().args([verb, "--", name]), name.to_owned());
    plan.predicted.changed = true;
    let run = Run::new(command, move |output, outcome| {
        if output.succeeded() {
            return Ok(outcome);
        }
        let (stdout, stderr) = (output.stdout_text(), output.stderr_text());
        Err(Failure::new(format!("Unable to {verb} service {name}: {stdout}{stderr}")))
    });
    plan.add(effect, run);
}

struct Unit {
    properties: Map,
    exists: bool,
    is_enabled: bool,
    is_masked: bool,
    /// Why systemd says nothing about it.
    refusal: Option<String>,
}

impl Unit {
    fn new(
        name: &str,
        shown: Shown,
        files: Option<Enablement>,
        script: Option<Script>,
    ) -> Result<Self> {
        let word = files.as_ref().map_or("", |files| &files.word);
        let (properties, refusal) = match shown {
            Shown::Properties(properties) => (properties, None),
            Shown::Refused(output)
                if word.is_empty() && script.is_none() && !name.contains('@') =>
            {
                return Err(Failure::new(output.complaint()).with_output(&output));
            }
            Shown::Refused(output) => (Map::new(), Some(output.complaint())),
        };
        let load_state = properties.get("LoadState").and_then(Value::as_str);
        let is_loadable = !matches!(load_state, Some("not-found" | "masked"));
        if let Some(error) =
            properties.get("LoadError").filter(|error| is_loadable && error.is_truthy())
        {
            let message = format!("Error loading unit file '{name}': {error}");
            return Err(Failure::new(message).because(Defect::Malformed));
        }
        let is_known = match load_state {
            Some(state) => state != "not-found",
            None => !word.is_empty() || (files.is_none() && refusal.is_none()),
        };
        let script_starts =
            word != "disabled" && script.as_ref().is_some_and(|script| script.is_enabled);
        Ok(Self {
            exists: is_known || script.is_some(),
            is_enabled: files.as_ref().is_some_and(|files| files.is_enabled)
                || (script_starts && word != "enabled-runtime"),
            is_masked: word == "masked",
            properties,
            refusal,
        })
    }

    /// As the earlier tasks of a dry run would have left it.
    fn apply_planned(mut self, name: &str, task: &Task) -> Self {
        let Some(overlay) = task.host.overlay() else { return self };
        let bare = name.trim_end_matches(".service");
        let spellings = [bare.to_owned(), format!("{bare}.service")];
        if !self.exists {
            let file = |name: &str| {
                name.split_once('@')
                    .zip(name.rsplit_once('.'))
                    .map_or(name.to_owned(), |((stem, _), (_, kind))| format!("{stem}@.{kind}"))
            };
            self.exists = spellings
                .iter()
                .any(|name| name.contains('.') && overlay.has_file_named(&file(name)));
        }
        if !self.exists {
            task.host.note_missing(name);
            self.exists = overlay.things.things("package").iter().any(|(_, state)| state.is_some());
        }
        for planned in spellings.iter().filter_map(|name| overlay.things.properties("unit", name)) {
            self.is_enabled = planned.get("enabled").map_or(self.is_enabled, Value::is_truthy);
            self.is_masked = planned.get("masked").map_or(self.is_masked, Value::is_truthy);
            let activity = planned
                .get("state")
                .map(|state| if state.as_str() == Some("stopped") { "inactive" } else { "active" });
            if let Some(activity) = activity {
                self.properties.set("ActiveState", activity);
            }
        }
        self
    }

    /// `None` in a chroot. A unit that is on its way down still has to be stopped.
    fn is_running(&self, task: &Task, goal: State) -> Result<Option<bool>> {
        match (self.properties.get("ActiveState").and_then(Value::as_str), &self.refusal) {
            (Some("active" | "activating" | "reloading" | "refreshing"), _) => Ok(Some(true)),
            (Some(state), _) => Ok(Some(state == "deactivating" && goal == State::Stopped)),
            (None, Some(refusal)) => Err(Failure::new("Service is in unknown state")
                .with("status", Map::new())
                .with("stderr", refusal)),
            (None, None) => {
                task.warn("`state` has no effect, since systemd is offline or this is a chroot");
                Ok(None)
            }
        }
    }
}
