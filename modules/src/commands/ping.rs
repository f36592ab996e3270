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
        task.host.read(Probe(Command::script(":"))).await?.require("run a command")?;
        if self.data == "crash" {
            return Err(Failure::new("Task failed: Module failed: boom"));
        }
        Ok(Outcome::default().with("ping", self.data).into())
    }
}
