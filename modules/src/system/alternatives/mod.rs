mod group;

use std::collections::BTreeMap;

use converge_host::Command;
use converge_host::read::{Probe, StatOf};

use self::group::{Group, Member};
use crate::accounts::sbin;
use crate::prelude::*;
use converge_contract::Subject;

const USUAL_PRIORITY: i64 = 50;

/// Registers, selects or removes one of the programs that can stand behind a common name.
#[derive(Params)]
#[module(name = "community.general.alternatives", returns("msg"))]
#[module(stand_in = "Red Hat's `alternatives`, and so `family`, is untested")]
#[module(prefetchable)]
#[params(one_of("path", "family"))]
pub struct Alternatives {
    /// The common name, such as `editor`.
    name: String,
    /// The real program.
    path: Option<HostPath>,
    /// On Red Hat, the family of programs to select, or that `path` belongs to.
    family: Option<String>,
    /// The link that leads to the selected program. Needed for a new name, and on Red Hat.
    link: Option<HostPath>,
    /// Its rank when the choice is automatic. A new one has 50 unless given.
    priority: Option<i64>,
    /// `present` registers it, `selected` also selects it, and `auto` lets the ranks decide.
    #[param(default = "selected")]
    state: State,
    /// Links that change along with this one, such as its manual page.
    #[param(alias = "slaves")]
    subcommands: Option<Vec<Subcommand>>,
}

#[derive(Params)]
struct Subcommand {
    /// Its common name.
    name: String,
    /// The link.
    link: HostPath,
    /// The real file.
    path: HostPath,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum State {
    Present,
    Selected,
    Auto,
    Absent,
}

/// One call of `update-alternatives`.
struct Step {
    command: Command,
    effect: Effect,
    message: String,
}

impl Module for Alternatives {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let query = (Probe(self.command("--display")), self.path.as_deref().map(StatOf::target));
        let (shown, program) = task.host.read(query).await?;
        // Debian says so when it does not know the name, and Red Hat says nothing.
        if !shown.stderr.is_empty() && !shown.stderr_text().contains("no alternatives for") {
            shown.require("read the alternatives")?;
        }
        let group = Group::parse(&self.name, &shown.stdout_text());
        let steps = match (self.state, self.path.as_deref()) {
            (State::Absent, Some(path)) => [group.member(path).map(|old| self.remove(old)), None],
            (State::Absent, None) => return Err(Failure::new("`state: absent` needs `path`")),
            (_, Some(path)) if program.flatten().is_none() => {
                return Err(Failure::new(format!("Specified path {path} does not exist")));
            }
            _ => [self.install(&group)?, self.select(&group)],
        };
        let messages: Vec<_> = steps.iter().flatten().map(|step| &*step.message).collect();
        let mut plan = Plan::new(Outcome::default().with("msg", messages.join(" ")));
        for step in steps.into_iter().flatten() {
            plan.run([step.effect], step.command);
        }
        Ok(plan)
    }
}

impl Alternatives {
    fn command(&self, verb: &str) -> Command {
        sbin("update-alternatives").args([verb, &self.name])
    }

    fn effect(&self, before: Option<Map>, after: Option<Map>) -> Effect {
        Effect::state(Subject::Other("alternative for"), &self.name, before, after)
    }

    fn wanted(&self, path: &str, old: Option<&Member>) -> Member {
        let followers = self.subcommands.iter().flatten();
        Member {
            path: path.into(),
            priority: self.priority.or(old.map(|old| old.priority)).unwrap_or(USUAL_PRIORITY),
            family: self.family.clone(),
            followers: followers.map(|one| (one.name.clone(), one.path.0.clone())).collect(),
        }
    }

    fn is_registered(&self, old: &Member, new: &Member, links: &BTreeMap<String, String>) -> bool {
        let is_linked =
            |one: &Subcommand| links.get(&one.name).is_none_or(|link| *link == *one.link);
        old.priority == new.priority
            && (new.family.is_none() || old.family == new.family)
            && self
                .subcommands
                .as_ref()
                .is_none_or(|all| old.followers == new.followers && all.iter().all(is_linked))
    }

    fn install(&self, group: &Group) -> Result<Option<Step>> {
        let Some(path) = self.path.as_deref() else { return Ok(None) };
        let (name, old) = (&self.name, group.member(path));
        let (new, link) = (self.wanted(path, old), self.link.as_deref().or(group.link.as_deref()));
        let keeps_link = group.link.as_deref().is_none_or(|own| Some(own) == link);
        if keeps_link && old.is_some_and(|old| self.is_registered(old, &new, &group.follower_links))
        {
            return Ok(None);
        }
        let link = link.ok_or_else(|| {
            Failure::new(format!("`link` is needed to register {path} as `{name}`"))
        })?;
        let followers = self.subcommands.iter().flatten();
        let command = sbin("update-alternatives")
            .args(["--install", link, name, path, &new.priority.to_string()])
            .option("--family", self.family.as_ref())
            .args(followers.flat_map(|one| ["--slave", &one.link, &one.name, &one.path]));
        let effect = self.effect(old.map(properties), Some(properties(&new)));
        Ok(Some(Step {
            command,
            effect,
            message: format!("Install alternative '{path}' for '{name}'."),
        }))
    }

    fn select(&self, group: &Group) -> Option<Step> {
        let (name, choice) = (&self.name, self.path.as_deref().or(self.family.as_deref())?);
        let current = group.current.as_deref().and_then(|path| group.member(path));
        let is_selected = current.is_some_and(|current| {
            let may_lose =
                !group.is_manual && self.priority.is_some_and(|new| new < current.priority);
            !may_lose && (current.path == choice || current.family.as_deref() == Some(choice))
        });
        let (command, after, message) = match self.state {
            State::Selected if !is_selected => (
                self.command("--set").arg(choice),
                choice,
                format!("Set alternative '{choice}' for '{name}'."),
            ),
            State::Auto if group.is_manual => (
                self.command("--auto"),
                "by priority",
                format!("Set alternative to auto for '{name}'."),
            ),
            _ => return None,
        };
        let before = group.current.as_ref().map(|path| map! { "selected" => path });
        Some(Step {
            command,
            effect: self.effect(before, Some(map! { "selected" => after })),
            message,
        })
    }

    fn remove(&self, old: &Member) -> Step {
        Step {
            command: self.command("--remove").arg(&old.path),
            effect: self.effect(Some(properties(old)), None),
            message: format!("Remove alternative '{}' from '{}'.", old.path, self.name),
        }
    }
}

fn properties(member: &Member) -> Map {
    let mut properties = map! { "path" => &member.path, "priority" => member.priority };
    if let Some(family) = &member.family {
        properties.set("family", family);
    }
    for (name, path) in &member.followers {
        properties.set(format!("with {name}"), path);
    }
    properties
}
