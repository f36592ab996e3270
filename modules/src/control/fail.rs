use crate::prelude::*;

/// Fails the host, usually under a `when`.
#[derive(Params)]
#[module(name = "ansible.builtin.fail", on_controller, returns("msg"))]
pub struct Fail {
    /// The reason to give.
    #[param(default = "Failed as requested from task")]
    msg: Value,
}

impl Module for Fail {
    async fn plan(self, _: &Task) -> Result<Plan> {
        Err(Failure::new(self.msg.to_string()).with("msg", self.msg))
    }
}
