//! Services that are scripts in `/etc/init.d`, under SysV init or OpenRC.

use converge_host::read::{Probe, ProbeQuery};
use converge_host::{Command, Output};
use converge_lang::shell;

use super::{State, unit_change};
use crate::prelude::*;

/// NAME RUNLEVEL. It starts no program.
const FIND: &str = r#"
[ -e "/etc/init.d/$1" ] || exit
for link in /etc/rc[2-5].d/S??"$1" "/etc/runlevels/$2/$1"; do [ ! -L "$link" ] || echo enabled; done
read -r first <"/etc/init.d/$1"
case $first in '#!'*openrc-run* | '#!'*/runscript*) echo openrc ;; esac"#;

// What `status` exits with under OpenRC.
const STOPPED: i32 = 3;
const STARTING: i32 = 8;
const INACTIVE: i32 = 16;
const CRASHED: i32 = 32;

/// NAME VERB RUNLEVEL
const ENABLE: &str = r#"
PATH=$PATH:/sbin:/usr/sbin
if command -v rc-update >/dev/null; then
    if [ "$2" = enable ]; then rc-update add "$1" "$3"; else rc-update delete "$1" "$3"; fi
elif command -v update-rc.d >/dev/null; then
    update-rc.d "$1" defaults && update-rc.d "$1" "$2"
elif [ "$2" = enable ]; then
    chkconfig --add "$1" && chkconfig "$1" on
else
    chkconfig "$1" off
fi"#;

/// The parameters of `service` that systemd has no use for.
#[derive(Params)]
pub struct Settings {
    /// More words for the init script.
    #[param(alias = "args")]
    arguments: Option<String>,
    /// Text in the output of `ps` that shows it to be running, for a script without `status`.
    pattern: Option<String>,
    /// The OpenRC runlevel to enable it in; `default` unless given.
    runlevel: Option<String>,
    /// Seconds between stopping and starting it, when it is restarted. OpenRC makes no pause.
    sleep: Option<u32>,
}

impl Settings {
    pub fn given(&self) -> impl Iterator<Item = &'static str> {
        let all = [
            ("pattern", self.pattern.is_some()),
            ("runlevel", self.runlevel.is_some()),
            ("sleep", self.sleep.is_some()),
            ("arguments", self.arguments.is_some()),
        ];
        all.into_iter().filter(|setting| setting.1).map(|setting| setting.0)
    }
}

/// The init script of this name, if there is one.
pub struct InitScript {
    name: String,
    /// Only OpenRC asks about one.
    runlevel: String,
}

impl InitScript {
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), runlevel: "default".into() }
    }
}

pub struct Script {
    pub is_enabled: bool,
    is_openrc: bool,
}

impl ProbeQuery for InitScript {
    type Answer = Option<Script>;

    fn command(&self) -> Command {
        Command::script(FIND).args([&self.name, &self.runlevel])
    }

    fn parse(&self, output: &Output) -> converge_host::Result<Option<Script>> {
        let says = |word| output.stdout_text().lines().any(|line| line == word);
        let script = Script { is_enabled: says("enabled"), is_openrc: says("openrc") };
        Ok(output.succeeded().then_some(script))
    }
}

pub async fn plan(
    task: &Task,
    name: &str,
    state: Option<State>,
    enabled: Option<bool>,
    settings: &Settings,
) -> Result<Plan> {
    if state.is_none() && enabled.is_none() {
        return Err(Failure::new("one of the following is required: state, enabled"));
    }
    let arguments = shell::split(settings.arguments.as_deref().unwrap_or_default())
        .map_err(|problem| Failure::new(format!("cannot read `arguments`: {problem}")))?;
    let script = |verb: &str| Command::new([&format!("/etc/init.d/{name}"), verb]).args(&arguments);
    let status = match settings.pattern {
        Some(_) => Command::script("ps -eo args 2>/dev/null || ps"),
        None => script("status"),
    };
    let runlevel = settings.runlevel.as_deref().unwrap_or("default");
    let query =
        (InitScript { name: name.into(), runlevel: runlevel.into() }, state.map(|_| Probe(status)));
    let (found, status) = task.host.read(query).await?;
    let Script { is_enabled, is_openrc } = found.ok_or_else(|| super::missing(name))?;

    let mut plan = Plan::new(Outcome::default().with("name", name));
    if let Some(enabled) = enabled {
        plan.predicted.values.set("enabled", enabled);
        if enabled != is_enabled {
            let words = [name, if enabled { "enable" } else { "disable" }, runlevel];
            plan.run(
                [unit_change(name, "enabled", is_enabled, enabled)],
                Command::script(ENABLE).args(words),
            );
        }
    }
    if let Some((state, status)) = state.zip(status) {
        plan.predicted.values.set("state", state.result());
        let is_running = is_running(&status, settings.pattern.as_deref());
        if is_openrc {
            let code = settings.pattern.is_none().then_some(status.status);
            let mut effect = Some(state.effect(name, is_running || state == State::Stopped));
            for verb in openrc_verbs(state, is_running, code) {
                plan.run(effect.take(), script(verb));
            }
            return Ok(plan);
        }
        let effect = [state.effect(name, is_running)];
        match (state.verb(is_running), settings.sleep) {
            (None, _) => {}
            // Not every script knows `restart`.
            (Some("restart"), pause) => {
                plan.run(effect, script("stop"));
                if let Some(seconds) = &pause {
                    plan.run([], Command::new(["sleep", &seconds.to_string()]))
                }
                plan.run([], script("start"));
            }
            (Some(verb), _) => plan.run(effect, script(verb)),
        }
    }
    Ok(plan)
}

/// Only `restart` brings back the services that need this one. `start` does nothing, and succeeds,
/// for one that is dead but still marked as started. `code` is that of `status`, if it was asked.
fn openrc_verbs(state: State, is_running: bool, code: Option<i32>) -> Vec<&'static str> {
    match (state, code) {
        _ if is_running => Vec::from_iter(state.verb(true)),
        (State::Stopped, None | Some(STOPPED)) => Vec::new(),
        (State::Stopped, _) => vec!["stop"],
        (_, Some(CRASHED)) => vec!["zap", "start"],
        (_, Some(STOPPED)) | (State::Started, Some(STARTING | INACTIVE)) => vec!["start"],
        _ => vec!["restart"],
    }
}

/// Some scripts exit with 0 whatever they have found, so their words count too.
fn is_running(status: &Output, pattern: Option<&str>) -> bool {
    let text = status.stdout_text();
    if let Some(pattern) = pattern {
        return text.contains(pattern);
    }
    let says_stopped = ["not running", "is stopped", "dead but"].iter().any(|w| text.contains(w));
    status.succeeded() && !(says_stopped && text.trim().lines().count() == 1)
}
