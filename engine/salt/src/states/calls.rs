//! How a state calls a function, and a function a state.

use std::cell::Cell;

use converge_contract::{Effect, Failure, Plan, Result, Step as PlanStep};
use converge_lang::library::Arguments;
use converge_lang::{Diagnostic, Map, NodeMap, Value, map};

use super::{Verdict, Work, module};
use crate::functions;
use crate::render::Renderer;
use crate::tree::{self, Step};

impl Verdict {
    /// As a state function returns it.
    pub fn to_value(&self, name: &str) -> Value {
        map! { "name" => name, "changes" => self.changes.clone(), "result" => self.result, "comment" => &self.comment }.into()
    }
}

/// systemd reads a unit again if its files have changed, as before any of the `service` states.
pub fn read_changed_units(work: &Work, wish: &Map) -> Result<()> {
    let wish = map! { "name" => wish.get("name").cloned(), "state" => "started" };
    super::service::plan(work, wish).map(drop)
}

impl Work<'_> {
    /// For a function that is called from a template or the command line, and so within no state.
    pub fn outside<T>(renderer: &Renderer, function: &str, act: impl FnOnce(&Work) -> T) -> T {
        let (step, has_fresh_lists) = (
            Step::undeclared(module::RUN, function, NodeMap::new(), &renderer.env),
            Cell::default(),
        );
        act(&Work::new(&renderer.minion, &[], &step, false, Default::default(), &has_fresh_lists))
    }

    pub fn function(&self, name: &str, arguments: Arguments) -> Result<Value, Diagnostic> {
        self.in_earnest().map_err(|failure| self.minion.explain(&failure))?;
        functions::call_within(self, name, arguments)
    }

    /// Runs a state as part of this step. Arguments that are null are left out.
    pub fn state(&self, state: &str, name: &str, arguments: Map) -> Result<Verdict> {
        let salt = &self.minion.salt;
        let step = Step::undeclared(
            tree::find_state(salt, state)?,
            name,
            NodeMap::from_data(&arguments),
            &self.step.env,
        );
        let step = Step {
            id: self.step.id.clone(),
            sls: self.step.sls.clone(),
            span: self.step.span.clone(),
            ..step
        };
        match tree::check(&step, salt).into_iter().next() {
            Some(error) => Err(error.into()),
            None => crate::run::call(&self.with_step(&step), step.state.run),
        }
    }

    /// The same, where a state that fails is an error. Returns its changes.
    pub fn bring_about(&self, state: &str, name: &str, arguments: Map) -> Result<Map> {
        let verdict = self.state(state, name, arguments)?;
        if verdict.has_failed() { Err(Failure::new(verdict.comment)) } else { Ok(verdict.changes) }
    }

    /// Tells the report and the journal of a change that no plan has described.
    pub fn note_unplanned(&self, what: String) -> Result<()> {
        let plan = |_, mut plan: Plan| async {
            plan.add(
                [Effect::unknown(what)],
                PlanStep::opaque(|_, outcome| async { Ok(outcome.changed(true)) }),
            );
            Ok(plan)
        };
        self.carry_out(plan).map(drop)
    }
}
