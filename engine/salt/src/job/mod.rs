//! One call from the command line, on one host.

mod call;
mod states;

use std::sync::Arc;

pub use call::Call;
pub(crate) use call::names;
use converge_lang::{Diagnostic, Map, Result, Span, Value, map};
use converge_run::{Direct, TaskInfo, TaskResult};
pub(crate) use states::names as state_functions;

use crate::config::BASE;
use crate::minion::Minion;
use crate::render::Renderer;
use crate::tree::pillar;
use crate::{Fleet, Salt, Target, functions};

/// Salt shows this for every value of a pillar, unless it is asked to `unmask`.
const MASK: &str = "**********";

type Outcome<T> = Result<T, Vec<Diagnostic>>;

pub enum Return {
    /// Each state's result under Salt's key for it, in the order in which they ran.
    States(Map),
    Data(Value),
    /// No state ran.
    Errors(Vec<Diagnostic>),
}

pub struct Reply {
    pub value: Return,
    pub has_failed: bool,
    pub is_unreachable: bool,
    pub was_interrupted: bool,
}

impl Call {
    /// `None` if the host turns out not to be one of the target's.
    pub fn perform(
        &self,
        salt: &Arc<Salt>,
        host: Arc<Direct>,
        fleet: &Arc<Fleet>,
        target: &Target,
    ) -> Option<Reply> {
        let mut minion = Minion::new(salt.clone(), host);
        (minion.is_test, minion.fleet) = (self.is_test && !self.acts(salt), Some(fleet.clone()));
        let outcome = match self.acquaint(&mut minion, fleet, target) {
            Ok(false) => return None,
            Ok(true) if minion.host.is_interrupted() => {
                Err(Diagnostic::invalid("the run was interrupted").into())
            }
            Ok(true) => self.dispatch(&minion),
            Err(error) => Err(error.into()),
        };
        let (value, has_failed) = outcome.unwrap_or_else(|errors| (Return::Errors(errors), true));
        let (is_unreachable, was_interrupted) =
            (minion.is_unreachable(), minion.host.is_interrupted());
        let reply = Reply { value, has_failed, is_unreachable, was_interrupted };
        self.report(&minion, &reply);
        Some(reply)
    }

    /// Whether the target takes in the host. One that cannot tell is counted in, and fails in its turn.
    pub fn is_for(
        &self,
        salt: &Arc<Salt>,
        host: Direct,
        fleet: &Arc<Fleet>,
        target: &Target,
    ) -> bool {
        let mut minion = Minion::new(salt.clone(), host.into());
        minion.fleet = Some(fleet.clone());
        self.acquaint(&mut minion, fleet, target).unwrap_or(true)
    }

    /// Learns what the call and the target need, and tells whether the target takes in the host.
    fn acquaint(&self, minion: &mut Minion, fleet: &Fleet, target: &Target) -> Result<bool> {
        if self.function == "test.ping" && !target.needs_host() {
            return Ok(true);
        }
        minion.load_grains(&fleet.identity(minion.host.host()))?;
        let has_pillar =
            !["grains.", "cmd.", "test."].iter().any(|module| self.function.starts_with(module));
        let asks_pillar = target.matcher.starts_with("pillar")
            || target.matcher == "nodegroup"
            || target.expression.contains('@');
        if has_pillar || asks_pillar {
            let env = self.pillar_env.clone().or(minion.salt.settings.text("pillarenv"));
            minion.pillar = pillar::compile(minion, env.as_deref(), &self.pillar)?;
        }
        Ok(!target.needs_host() || minion.matches(&target.matcher, &target.expression)?)
    }

    /// States report themselves. Anything else is one task.
    fn report(&self, minion: &Minion, reply: &Reply) {
        let message = match &reply.value {
            Return::States(_) => return,
            Return::Data(value) if reply.has_failed => value.to_string(),
            Return::Data(_) => String::new(),
            Return::Errors(errors) => {
                Vec::from_iter(errors.iter().map(ToString::to_string)).join("\n")
            }
        };
        let unreachable = reply.is_unreachable;
        let result = TaskResult {
            changed: self.acts(&minion.salt) && !unreachable,
            failed: reply.has_failed && !unreachable,
            unreachable,
            values: map! { "msg" => message },
            ..TaskResult::default()
        };
        states::report(minion, &task(&self.function, &self.function), &result);
    }

    /// What the call returns, and whether that means failure.
    fn dispatch(&self, minion: &Minion) -> Outcome<(Return, bool)> {
        let env = minion.salt.settings.text("saltenv");
        if let Some(returned) = self.on_states(minion, env.as_deref()).transpose()? {
            let is_bad = |state: &Value| state.get("result") == Some(&false.into());
            let has_failed = match &returned {
                Return::States(all) => all.is_empty() || all.values().any(is_bad),
                Return::Data(found) => self.function == "state.sls_exists" && !found.is_truthy(),
                Return::Errors(_) => true,
            };
            return Ok((returned, has_failed));
        }
        let (name, mut arguments) = (&*self.function, self.arguments.clone());
        if ["cmd.run", "cmd.shell"].contains(&name) {
            let output = functions::run_command(minion, arguments, true, true)?;
            return Ok((Return::Data(output.stdout_text().trim_end().into()), !output.succeeded()));
        }
        let is_masked = name.starts_with("pillar.") && !arguments.keyword("unmask").flag(false);
        let value = functions::call(
            &Renderer::new(minion, env.as_deref().unwrap_or(BASE)),
            name,
            arguments,
        )?;
        let has_failed = self.acts(&minion.salt) && value.get("result") == Some(&false.into());
        Ok((Return::Data(if is_masked { masked(&value) } else { value }), has_failed))
    }
}

fn task(name: &str, action: &str) -> Arc<TaskInfo> {
    let (name, action) = (name.into(), action.into());
    Arc::new(TaskInfo { name, action, span: Span::default(), is_handler: false, written: None })
}

fn masked(value: &Value) -> Value {
    match value {
        Value::List(items) => items.iter().map(masked).collect(),
        Value::Map(map) => {
            Map::from_iter(map.iter().map(|(key, value)| (key.clone(), masked(value)))).into()
        }
        _ if !value.is_truthy() => value.clone(),
        _ => MASK.into(),
    }
}
