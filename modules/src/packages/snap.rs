use converge_host::Command;
use converge_host::read::Probe;
use converge_lang::json;

use crate::prelude::*;
use converge_contract::Subject;

/// The name under which snapd keeps its own settings.
const SYSTEM: &str = "system";

/// Installs, removes, enables and configures snaps.
#[derive(Params)]
#[module(
    name = "community.general.snap",
    returns(
        "channel",
        "classic",
        "options_changed",
        "revision",
        "snaps_disabled",
        "snaps_enabled",
        "snaps_installed",
        "snaps_removed",
        "version"
    ),
    stand_in = "tested against a script in place of snap"
)]
#[params(exclusive("channel", "revision"))]
#[module(domain = &domains::PACKAGES)]
pub struct Snap {
    /// Snaps, or the paths of `.snap` files. `system` stands for snapd's own settings.
    #[param(required)]
    name: Vec<String>,
    /// What should become of them.
    #[param(default = "present")]
    state: State,
    /// The channel to follow, such as `edge` or `1.28/stable`.
    channel: Option<String>,
    /// The revision to install and hold.
    revision: Option<u64>,
    /// Accept a snap that is not confined.
    classic: bool,
    /// Accept a file that is not signed.
    dangerous: bool,
    /// Install it with its confinement turned off.
    devmode: bool,
    /// Settings, as `key=value` for every snap or `snap:key=value` for one.
    options: Vec<String>,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum State {
    Absent,
    Disabled,
    Enabled,
    Present,
}

/// A line of `snap list`.
struct Listed<'a> {
    revision: &'a str,
    channel: &'a str,
    is_enabled: bool,
}

fn find<'a>(listing: &'a str, wanted: &str) -> Option<Listed<'a>> {
    listing.lines().skip(1).find_map(|line| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [name, _, revision, channel, .., notes] if name == wanted => {
            Some(Listed { revision, channel, is_enabled: !notes.contains("disabled") })
        }
        _ => None,
    })
}

fn snap<'a>(words: impl IntoIterator<Item = &'a str>) -> Command {
    Command::new(["snap"]).args(words)
}

/// Adds a name to one of the result's lists.
fn note(plan: &mut Plan, key: &str, item: &str) {
    let earlier = plan.predicted.values.get(key).and_then(Value::as_list).unwrap_or_default();
    let all = [earlier, &[item.into()]].concat();
    plan.predicted.values.set(key, all);
}

impl Module for Snap {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let about = |name: &String| {
            let settings = (!self.options.is_empty()).then(|| Probe(snap(["get", "-d", name])));
            (name.ends_with(".snap").then(|| Probe(snap(["info", name]))), settings)
        };
        let query = (
            Probe(snap(["version"])),
            Probe(snap(["list"])),
            Vec::from_iter(self.name.iter().map(about)),
        );
        let (version, listing, details) = task.host.read(query).await?;
        let (version, listing) =
            (version.stdout_text(), listing.require("list the snaps")?.stdout_text());
        let version: Map = version
            .lines()
            .filter_map(|line| line.split_once(' '))
            .map(|(part, v)| (part, v.trim()))
            .collect();
        let mut plan = Plan::new(Outcome::new(map! {
            "channel" => self.channel.clone(), "classic" => self.classic, "version" => version,
        }));
        plan.predicted
            .values
            .extend(self.revision.map(|revision| ("revision".into(), revision.into())));
        for (given, (file, settings)) in self.name.iter().zip(details) {
            let file = file.map(|output| output.stdout_text().into_owned()).unwrap_or_default();
            let name = file
                .lines()
                .find_map(|line| line.strip_prefix("name:"))
                .map_or(given.as_str(), str::trim);
            if name != SYSTEM {
                self.plan_snap(&mut plan, given, name, find(&listing, name));
            }
            if let Some(output) = settings.filter(|_| self.state == State::Present) {
                self.plan_settings(
                    &mut plan,
                    name,
                    &json::parse(&output.stdout_text()).unwrap_or_default(),
                )?;
            }
        }
        Ok(plan)
    }
}

impl Snap {
    fn plan_snap(&self, plan: &mut Plan, given: &str, name: &str, now: Option<Listed>) {
        let change = |before, after| [Effect::state(Subject::Other("snap"), name, before, after)];
        let enabled = |enabled: bool| Some(map! { "enabled" => enabled });
        let before =
            now.as_ref().map(|now| map! { "channel" => now.channel, "revision" => now.revision });
        match (self.state, now) {
            (State::Absent, None) => {}
            (State::Absent, Some(_)) => {
                plan.run(change(before, None), snap(["remove", name]));
                note(plan, "snaps_removed", given);
            }
            (State::Present, Some(now)) if self.is_met_by(&now) => {}
            (State::Present, now) => {
                let command = (snap([if now.is_some() { "refresh" } else { "install" }]))
                    .flag("--classic", self.classic)
                    .flag("--dangerous", self.dangerous)
                    .flag("--devmode", self.devmode)
                    .option("--channel", self.channel.as_ref())
                    .option("--revision", self.revision);
                let mut after =
                    map! { "channel" => self.channel.clone(), "revision" => self.revision };
                after.retain(|_, value| !value.is_null());
                plan.run(change(before, Some(after)), command.arg(given));
                if self.revision.is_some() {
                    plan.run([], snap(["refresh", "--hold", name]));
                }
                note(plan, "snaps_installed", given);
            }
            (_, None) => plan.lacks(Failure::new(format!("the snap `{name}` is not installed"))),
            (_, Some(now)) if now.is_enabled == (self.state == State::Enabled) => {}
            (_, Some(now)) => {
                let verb = if now.is_enabled { "disable" } else { "enable" };
                plan.run(
                    change(enabled(now.is_enabled), enabled(!now.is_enabled)),
                    snap([verb, name]),
                );
                note(plan, &format!("snaps_{verb}d"), given);
            }
        }
    }

    /// A channel may leave out its track, or its risk.
    fn is_met_by(&self, now: &Listed) -> bool {
        let follows = |wanted: &String| {
            [wanted.clone(), format!("latest/{wanted}"), format!("{wanted}/stable")]
                .iter()
                .any(|full| full == now.channel)
        };
        self.channel.as_ref().is_none_or(follows)
            && self.revision.is_none_or(|wanted| wanted.to_string() == now.revision)
    }

    fn plan_settings(&self, plan: &mut Plan, name: &str, settings: &Value) -> Result<()> {
        for option in &self.options {
            let wrong = || Failure::new(format!("Cannot parse set option '{option}'"));
            let (key, value) = option.split_once('=').ok_or_else(wrong)?;
            let (owner, key) = key.split_once(':').unwrap_or((name, key));
            let now = key.split('.').try_fold(settings, |settings, part| settings.get(part));
            let is_set = |now: &Value| {
                now.as_str() == Some(value) || json::parse(value).is_ok_and(|value| value == *now)
            };
            if owner == name && !now.is_some_and(is_set) {
                let (before, after) =
                    (now.map(|now| map! { key => now.clone() }), map! { key => value });
                let effect = Effect::state(
                    Subject::Other("snap"),
                    name,
                    Some(before.unwrap_or_default()),
                    Some(after),
                );
                plan.run([effect], snap(["set", name, &format!("{key}={value}")]));
                note(plan, "options_changed", &format!("{name}:{key}={value}"));
            }
        }
        Ok(())
    }
}
