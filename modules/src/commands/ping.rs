use converge_host::Command;
use converge_host::read::Probe;

use crate::prelude::*;

/// Checks that the host can be logged in to, and that its shell answers.
#[derive(Params)]
#[module(name = "ansible.builtin.ping", returns("ping"))]
#[module(only_reads)]
#[module(on_router = OnRouter::Itself)]
pub struct Ping {
    /// What to return. `crash` makes the task fail.
    #[param(default = "pong")]
    data: String,
}

impl Module for Ping {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let discovery = crate::facts::Discovery::new(task)?;
        let (output, pythons) =
            task.host.read((Probe(Command::script(":")), discovery.query())).await?;
        output.require("run a command")?;
        if self.data == "crash" {
            return Err(Failure::new("Task failed: Module failed: boom"));
        }
        let facts = discovery.facts(pythons);
        let is_news = !facts.is_empty() && task.fact("discovered_interpreter_python")?.is_none();
        let outcome = if is_news { Outcome::facts(facts) } else { Outcome::default() };
        Ok(outcome.with("ping", self.data).into())
    }
}
