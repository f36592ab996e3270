use std::collections::HashMap;

use converge_host::read::ProbeQuery;
use converge_host::{Command, Output};

use crate::files::{FileContent, ManagedFile};
use crate::prelude::*;
use converge_contract::Subject;

/// ZONE: `name: value` lines, from timedatectl if that works and from the files otherwise.
const LOOK: &str = r#"
[ ! -f "/usr/share/zoneinfo/$1" ] || echo 'known: yes'
timedatectl status 2>/dev/null && exit
if [ -f /etc/timezone ]; then echo "file: $(cat /etc/timezone)"
elif command -v dpkg-reconfigure >/dev/null; then echo 'file:'; fi
[ ! -f /etc/sysconfig/clock ] || sed -n 's/^\(TIME\)\{0,1\}ZONE="\{0,1\}\([^"]*\).*/clock: \2/p' /etc/sysconfig/clock
echo "link: $(readlink /etc/localtime)"
! cmp -s /etc/localtime "/usr/share/zoneinfo/$1" || echo 'same: yes'
! grep -qsx LOCAL /etc/adjtime || echo 'RTC in local TZ: yes'"#;

/// ZONE: Debian's tzdata keeps its own record, which it would otherwise restore on an upgrade.
const SET_BY_HAND: &str = r#"
ln -sfn "/usr/share/zoneinfo/$1" /etc/localtime || exit
[ ! -f /etc/sysconfig/clock ] || sed -i "s|^\(\(TIME\)\{0,1\}ZONE=\).*|\1\"$1\"|" /etc/sysconfig/clock
! command -v dpkg-reconfigure >/dev/null || dpkg-reconfigure --frontend noninteractive tzdata"#;

/// Sets the time zone, and whether the hardware clock keeps UTC.
///
/// Running programs, such as cron, may keep the old zone until they are restarted.
#[derive(Params)]
#[module(name = "community.general.timezone", returns("diff", "msg"))]
#[module(prefetchable)]
#[params(one_of("hwclock", "name"))]
pub struct Timezone {
    /// The zone, such as `Europe/Paris`.
    name: Option<String>,
    /// The time that the hardware clock keeps.
    #[param(alias = "rtc")]
    hwclock: Option<HardwareClock>,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum HardwareClock {
    Local,
    #[choice("UTC")]
    Utc,
}

impl Module for Timezone {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let clock = task.host.read(ClockSettings(self.name.clone().unwrap_or_default())).await?;
        let mut plan = Plan::new(Outcome::default());
        let (mut before, mut after) = (Map::new(), Map::new());
        if let Some(name) = &self.name {
            if clock.get("known").is_none() || name.contains("..") {
                let message = format!("Error message:\ngiven timezone \"{name}\" is not available");
                return Err(Failure::new(message));
            }
            before.set("name", clock.zone(name));
            after.set("name", name);
            if clock.zone(name) != name {
                clock.plan_zone(task, &mut plan, name).await?;
            }
        }
        if let Some(wanted) = self.hwclock {
            before.set("hwclock", clock.hardware().to_string());
            after.set("hwclock", wanted.to_string());
            if clock.hardware() != wanted {
                clock.plan_hardware(&mut plan, wanted);
            }
        }
        plan.predicted.values.set("diff", map! { "after" => after, "before" => before });
        Ok(plan)
    }
}

/// The clock's settings, and whether the host knows this zone.
struct ClockSettings(String);

struct Clock(HashMap<String, String>);

impl ProbeQuery for ClockSettings {
    type Answer = Clock;

    fn command(&self) -> Command {
        Command::script(LOOK).arg(&self.0)
    }

    fn parse(&self, output: &Output) -> converge_host::Result<Clock> {
        let text = output.stdout_text();
        let pairs = text.lines().filter_map(|line| line.split_once(':'));
        Ok(Clock(pairs.map(|(name, value)| (name.trim().into(), value.trim().into())).collect()))
    }
}

impl Clock {
    fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    fn has_timedatectl(&self) -> bool {
        self.get("Time zone").is_some()
    }

    /// Where the files disagree, it is the zone of one that is not as `wanted`.
    fn zone<'a>(&'a self, wanted: &'a str) -> &'a str {
        if let Some(line) = self.get("Time zone") {
            return line.split(' ').next().unwrap_or(line);
        }
        let recorded = self.get("file").or(self.get("clock")).filter(|zone| *zone != wanted);
        let linked = self.get("link").and_then(|link| Some(link.split_once("zoneinfo/")?.1));
        let zone = recorded.or(linked).or(self.get("same").map(|_| wanted));
        zone.filter(|zone| !zone.is_empty()).unwrap_or("n/a")
    }

    fn hardware(&self) -> HardwareClock {
        if self.get("RTC in local TZ") == Some("yes") {
            HardwareClock::Local
        } else {
            HardwareClock::Utc
        }
    }

    async fn plan_zone(&self, task: &Task, plan: &mut Plan, name: &str) -> Result<()> {
        let effect = change("name", self.zone(name), name);
        if self.has_timedatectl() {
            timedatectl(plan, effect, "set-timezone", name);
            return Ok(());
        }
        if self.get("file").is_some() {
            let content = FileContent::text(&format!("{name}\n"));
            ManagedFile::new("/etc/timezone").ensure(task, plan, content).await?;
        }
        plan.run([effect], Command::script(SET_BY_HAND).arg(name));
        Ok(())
    }

    fn plan_hardware(&self, plan: &mut Plan, wanted: HardwareClock) {
        let effect = change("hwclock", &self.hardware().to_string(), &wanted.to_string());
        let is_local = wanted == HardwareClock::Local;
        if self.has_timedatectl() {
            timedatectl(plan, effect, "set-local-rtc", if is_local { "yes" } else { "no" });
        } else {
            let mode = if is_local { "--localtime" } else { "--utc" };
            plan.run([effect], Command::new(["hwclock", "--systohc", mode]));
        }
    }
}

fn change(property: &str, before: &str, after: &str) -> Effect {
    let (before, after) = (map! { property => before }, map! { property => after });
    Effect::state(Subject::Other("time"), "zone", Some(before), Some(after))
}

fn timedatectl(plan: &mut Plan, effect: Effect, verb: &str, value: &str) {
    let command = Command::new(["timedatectl", verb, value]);
    let message = format!("executed `{command}`");
    plan.run([effect], command);
    crate::files::describe::once_applied(plan, "msg", Some(message));
}
