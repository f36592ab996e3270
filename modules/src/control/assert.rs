use converge_lang::Node;

use crate::prelude::*;

/// Fails the host unless every condition holds.
#[derive(Params)]
#[module(
    name = "ansible.builtin.assert",
    on_controller,
    returns("assertion", "evaluated_to", "msg")
)]
#[module(prefetchable)]
#[module(asserts)]
pub struct Assert {
    /// A condition or a list of them, written as for `when`.
    #[param(conditions)]
    that: Node,
    /// The message when one does not hold.
    #[param(alias = "msg", default = "Assertion failed")]
    fail_msg: Value,
    /// The message when all hold.
    #[param(default = "All assertions passed")]
    success_msg: Value,
    /// Do not print the message on success.
    quiet: bool,
}

impl Module for Assert {
    async fn plan(self, task: &Task) -> Result<Plan> {
        for condition in task.templar.assertions(&self.that)?.iter() {
            if !task.templar.condition(condition)? {
                return Err(Failure::new(self.fail_msg.to_string())
                    .with("assertion", condition.unrendered())
                    .with("evaluated_to", false)
                    .with("msg", self.fail_msg));
            }
        }
        let outcome = Outcome::default().with("msg", self.success_msg);
        Ok(Outcome { is_message: !self.quiet, ..outcome }.into())
    }
}
