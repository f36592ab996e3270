mod rule;
mod saved;

use converge_host::read::Probe;
use converge_host::{Command, Output};

use self::rule::Rule;
use self::saved::{Firewall, Saved};
use crate::accounts::sbin;
use crate::prelude::*;
use converge_contract::Subject;

/// Manages the firewall through `ufw`: its state, then a default, a rule and logging.
#[derive(Params)]
#[module(name = "community.general.ufw", returns("commands", "msg"))]
#[module(prefetchable, has_source)]
#[params(one_of("state", "default", "rule", "logging"), exclusive("name", "proto", "logging"))]
#[params(exclusive("direction", "interface_in"), exclusive("direction", "interface_out"))]
#[module(repeatable)]
pub struct Ufw {
    /// `enabled` and `disabled` count now and at boot. `reset` disables it and drops every rule.
    state: Option<State>,
    /// What becomes of packets that match no rule.
    #[param(alias = "policy")]
    default: Option<Policy>,
    /// `incoming`, `outgoing` or `routed` for `default`; `in` or `out` for `rule`.
    direction: Option<Direction>,
    /// How much to log.
    logging: Option<Logging>,
    #[param(flatten)]
    rule: Rule,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum State {
    Enabled,
    Disabled,
    Reloaded,
    Reset,
}

#[derive(Choice, Clone, Copy)]
enum Policy {
    Allow,
    Deny,
    Reject,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum Direction {
    In,
    Incoming,
    Out,
    Outgoing,
    Routed,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum Logging {
    On,
    Off,
    Low,
    Medium,
    High,
    Full,
}

type Step = (Effect, Command);

impl Module for Ufw {
    async fn plan(self, task: &Task) -> Result<Plan> {
        self.objection().map_or(Ok(()), |problem| Err(Failure::new(problem)))?;
        let mut plan = Plan::new(Outcome::default());
        let Some(saved) = task.host.read(Firewall).await? else {
            plan.lacks(Failure::new("Failed to find required executable \"ufw\"; install it"));
            return Ok(plan);
        };
        // ufw is slow to start, so it is asked only about a rule that is not plainly there.
        let is_there = !self.resets() && self.rule.is_among(&saved, self.direction);
        let dry_run = self.rule.words(ufw(["--dry-run"]), self.direction, saved.counts());
        let dry_run = task.host.read(dry_run.filter(|_| !is_there).map(Probe)).await?;
        let rule = dry_run.map(|dry_run| self.rule_step(&saved, &dry_run)).transpose()?;
        let steps = [
            self.state_step(&saved),
            self.default_step(&saved),
            rule.flatten(),
            self.logging_step(&saved),
        ];

        let shown = |(_, command): &Step| command.to_string().replacen("(script) ", "", 1);
        plan.predicted.values.set("commands", steps.iter().flatten().map(shown).collect::<Value>());
        plan.predicted.values.set("msg", saved.status);
        for (effect, command) in steps.into_iter().flatten() {
            plan.run([effect], command);
        }
        if plan.predicted.changed {
            plan.report(|host, outcome| async move {
                Ok(outcome.with("msg", host.read(Firewall).await?.map(|saved| saved.status)))
            });
        }
        Ok(plan)
    }
}

impl Ufw {
    fn objection(&self) -> Option<&'static str> {
        if self.default.is_some() && matches!(self.direction, Some(Direction::In | Direction::Out))
        {
            return Some("the `direction` of a default is `incoming`, `outgoing` or `routed`");
        }
        self.rule.objection(self.direction)
    }

    /// After a reset, what was saved says nothing.
    fn resets(&self) -> bool {
        self.state == Some(State::Reset)
    }

    fn state_step(&self, saved: &Saved) -> Option<Step> {
        let now = match (saved.is_active(), saved.setting("ENABLED") == "yes") {
            (true, true) => "enabled",
            (false, false) => "disabled",
            (true, false) => "running, but not at boot",
            (false, true) => "stopped, but started at boot",
        };
        let verb = match self.state? {
            State::Enabled => "enable",
            State::Disabled => "disable",
            State::Reloaded => "reload",
            State::Reset => "reset",
        };
        let wanted = self.state?.to_string();
        (now != wanted).then(|| (change("state", now, &wanted), ufw(["--force", verb])))
    }

    fn default_step(&self, saved: &Saved) -> Option<Step> {
        let (wanted, direction) =
            (self.default?.to_string(), self.direction.unwrap_or(Direction::Incoming));
        let target = saved.setting(match direction {
            Direction::In | Direction::Incoming => "DEFAULT_INPUT_POLICY",
            Direction::Out | Direction::Outgoing => "DEFAULT_OUTPUT_POLICY",
            Direction::Routed => "DEFAULT_FORWARD_POLICY",
        });
        let (now, direction) =
            (target.replace("accept", "allow").replace("drop", "deny"), direction.to_string());
        (now != wanted || self.resets())
            .then(|| (change(&direction, &now, &wanted), ufw(["default", &wanted, &direction])))
    }

    fn logging_step(&self, saved: &Saved) -> Option<Step> {
        let (wanted, now) = (self.logging?.to_string(), saved.setting("LOGLEVEL"));
        let is_so = now == wanted || (self.logging == Some(Logging::On) && now != "off");
        (!is_so || self.resets())
            .then(|| (change("logging", &now, &wanted), ufw(["logging", &wanted])))
    }

    fn rule_step(&self, saved: &Saved, dry_run: &Output) -> Result<Option<Step>> {
        if !dry_run.succeeded() {
            return Err(Failure::new(dry_run.complaint()).with_output(dry_run));
        }
        let after = saved.rules_after(&dry_run.stdout_text());
        if after == saved.rules && !self.resets() {
            return Ok(None);
        }
        let [before, after] = [&saved.rules, &after].map(|rules| rules.concat().join("\n"));
        let counts = if self.resets() { [0, 0] } else { saved.counts() };
        let effect = change("rules", &format!("\n{before}"), &format!("\n{after}"));
        Ok(self.rule.words(ufw([]), self.direction, counts).map(|command| (effect, command)))
    }
}

fn ufw<const N: usize>(words: [&str; N]) -> Command {
    sbin("ufw").args(words)
}

fn change(property: &str, before: &str, after: &str) -> Effect {
    let [before, after] = [before, after].map(|value| Some(map! { property => value }));
    Effect::state(Subject::Other("firewall"), "ufw", before, after)
}
