mod rule;

use converge_host::read::Probe;
use converge_host::{Command, Output};

use self::rule::Rule;
use crate::accounts::sbin;
use crate::files::Presence;
use crate::prelude::*;
use converge_contract::Subject;

/// iptables' statuses for "no such rule or chain", and for words that it does not understand.
const NOT_FOUND: i32 = 1;
const BAD_WORDS: i32 = 2;

/// Manages one rule, chain or policy in the running kernel's packet filter. Nothing is saved for the next boot.
#[derive(Params)]
#[module(name = "ansible.builtin.iptables")]
#[module(returns(
    "chain",
    "chain_management",
    "flush",
    "ip_version",
    "rule",
    "state",
    "table",
    "wait"
))]
#[module(prefetchable, has_source)]
#[params(exclusive("flush", "policy"))]
pub struct Iptables {
    /// The table.
    #[param(default = "filter")]
    table: Table,
    /// The chain, such as `INPUT`. Only `flush` does without.
    chain: Option<String>,
    /// Whether the rule should be there.
    #[param(default = "present")]
    state: Presence,
    /// Whether a new rule goes last or first.
    #[param(default = "append")]
    action: Action,
    /// The place of a new rule with `action: insert`, from 1.
    rule_num: Option<String>,
    /// The packets that it is about.
    #[param(default = "ipv4")]
    ip_version: Family,
    /// Make the chain if it is missing. With `state: absent` and no rule, remove it.
    chain_management: bool,
    /// Remove every rule of the chain, or else of the table. Always a change.
    flush: bool,
    /// What becomes of packets that reach the end of a built-in chain.
    policy: Option<Policy>,
    /// The seconds to wait for another program's lock.
    wait: Option<String>,
    /// Changes nothing, since addresses are never looked up.
    _numeric: bool,
    #[param(flatten)]
    rule: Rule,
}

#[derive(Choice, Clone, Copy)]
enum Table {
    Filter,
    Nat,
    Mangle,
    Raw,
    Security,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum Action {
    Append,
    Insert,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum Family {
    Ipv4,
    Ipv6,
    Both,
}

#[derive(Choice, Clone, Copy)]
enum Policy {
    #[choice("ACCEPT")]
    Accept,
    #[choice("DROP")]
    Drop,
    #[choice("QUEUE")]
    Queue,
    #[choice("RETURN")]
    Return,
}

impl Module for Iptables {
    async fn plan(self, task: &Task) -> Result<Plan> {
        if self.chain.is_none() && !self.flush {
            return Err(Failure::new("Either chain or flush parameter must be specified."));
        }
        self.rule.objection().map_or(Ok(()), |problem| Err(Failure::new(problem)))?;
        let has_rule = !self.rule.words(self.ip_version).is_empty();
        if has_rule && (self.flush || self.policy.is_some()) {
            task.warn("with `flush` or `policy`, the parameters of a rule have no effect");
        } else if self.rule_num.is_some() && self.action == Action::Append {
            task.warn("`rule_num` has no effect without `action: insert`");
        }
        let families = [Family::Ipv4, Family::Ipv6].into_iter();
        let families = families.filter(|family| [*family, Family::Both].contains(&self.ip_version));
        let filters: Vec<_> = families.map(|family| Filter { wish: &self, family }).collect();
        let found = task.host.read(filters.iter().map(Filter::query).collect::<Vec<_>>()).await?;
        let mut plan = Plan::new(self.outcome());
        for (filter, (listed, checked)) in filters.iter().zip(found) {
            filter.plan(task, &mut plan, &listed, checked)?;
        }
        Ok(plan)
    }
}

impl Iptables {
    fn outcome(&self) -> Outcome {
        Outcome::new(map! {
            "chain" => self.chain.clone(),
            "chain_management" => self.chain_management,
            "flush" => self.flush,
            "ip_version" => self.ip_version.to_string(),
            "rule" => self.rule.words(self.ip_version).join(" "),
            "state" => self.state.to_string(),
            "table" => self.table.to_string(),
            "wait" => self.wait.clone(),
        })
    }
}

/// The task, for one of `iptables` and `ip6tables`.
struct Filter<'a> {
    wish: &'a Iptables,
    family: Family,
}

impl Filter<'_> {
    fn program(&self) -> &'static str {
        if self.family == Family::Ipv6 { "ip6tables" } else { "iptables" }
    }

    fn chain(&self) -> &str {
        self.wish.chain.as_deref().unwrap_or_default()
    }

    fn command(&self, verb: &str) -> Command {
        sbin(self.program())
            .option("-w", self.wish.wait.as_ref().filter(|seconds| !seconds.is_empty()))
            .args(["-t", &self.wish.table.to_string(), verb])
            .args(&self.wish.chain)
    }

    fn words(&self) -> Vec<String> {
        self.wish.rule.words(self.family)
    }

    fn query(&self) -> (Probe, Option<Probe>) {
        let is_about_rule =
            !self.wish.flush && self.wish.policy.is_none() && !self.words().is_empty();
        (
            Probe(self.command("-S")),
            is_about_rule.then(|| Probe(self.command("-C").args(self.words()))),
        )
    }

    fn effect(&self, before: Option<Map>, after: Option<Map>) -> Effect {
        let name = format!("{} {}", self.wish.table, self.chain());
        Effect::state(Subject::Other(self.program()), name.trim_end(), before, after)
    }

    fn plan(
        &self,
        task: &Task,
        plan: &mut Plan,
        listed: &Output,
        checked: Option<Output>,
    ) -> Result<()> {
        // Without the right to look, nothing can be said to be absent.
        for output in checked.iter().chain([listed]).filter(|output| output.status > BAD_WORDS) {
            output.require(format_args!("ask {}", self.program()))?;
        }
        let (listing, has_chain) = (listed.stdout_text(), listed.status != NOT_FOUND);
        match (self.wish.policy, checked) {
            _ if self.wish.flush => {
                let rules = listing.lines().filter(|line| line.starts_with("-A"));
                let before =
                    (1..).zip(rules).map(|(number, rule)| (format!("rule {number}"), rule));
                plan.run(
                    [self.effect(Some(before.collect()), Some(Map::new()))],
                    self.command("-F"),
                );
            }
            (Some(policy), _) => self.plan_policy(plan, &listing, &policy.to_string())?,
            (None, Some(checked)) => self.plan_rule(task, plan, has_chain, &checked),
            (None, None) => self.plan_chain(plan, has_chain)?,
        }
        Ok(())
    }

    fn plan_policy(&self, plan: &mut Plan, listing: &str, wanted: &str) -> Result<()> {
        let start = format!("-P {} ", self.chain());
        let now = listing.lines().find_map(|line| line.strip_prefix(&start)).ok_or_else(|| {
            Failure::new(format!("`{}` is no built-in chain, so it has no policy", self.chain()))
        })?;
        if now != wanted {
            let [before, after] = [now, wanted].map(|policy| Some(map! { "policy" => policy }));
            plan.run([self.effect(before, after)], self.command("-P").arg(wanted));
        }
        Ok(())
    }

    fn plan_chain(&self, plan: &mut Plan, exists: bool) -> Result<()> {
        if exists == (self.wish.state == Presence::Present) {
            return Ok(());
        }
        if !self.wish.chain_management {
            let message =
                "there is no rule; `chain_management: true` makes or removes the chain itself";
            return Err(Failure::new(message));
        }
        let effect = self.effect(exists.then(Map::new), (!exists).then(Map::new));
        plan.run([effect], self.command(if exists { "-X" } else { "-N" }));
        Ok(())
    }

    fn plan_rule(&self, task: &Task, plan: &mut Plan, has_chain: bool, checked: &Output) {
        let rule = || Some(map! { "rule" => self.words().join(" ") });
        match (self.wish.state, checked.succeeded()) {
            (Presence::Absent, true) => {
                plan.run([self.effect(rule(), None)], self.command("-D").args(self.words()));
            }
            (Presence::Absent, false) if checked.status == BAD_WORDS => {
                task.warn(format!("no rule can be like this: {}", checked.complaint()));
            }
            (Presence::Present, false) => {
                if self.wish.chain_management && !has_chain {
                    plan.run([self.effect(None, Some(Map::new()))], self.command("-N"));
                }
                let add = match self.wish.action {
                    Action::Append => self.command("-A"),
                    Action::Insert => self.command("-I").args(&self.wish.rule_num),
                };
                plan.run(
                    [self.effect(None, rule())],
                    add.args(self.words()).args(self.wish.rule.counters()),
                );
            }
            _ => {}
        }
    }
}
