use converge_lang::{Kind, Node};

use crate::prelude::*;

/// Prints a message or the value of an expression.
#[derive(Params)]
#[module(name = "ansible.builtin.debug", on_controller, returns("msg"))]
#[module(prefetchable, only_reads)]
#[params(exclusive("msg", "var"))]
#[module(prints)]
pub struct Debug {
    /// What to print.
    msg: Option<Node>,
    /// An expression to print, written without braces.
    #[param(expression)]
    var: Option<Node>,
    /// Print only with at least this many `-v`.
    #[param(default = "0")]
    verbosity: i64,
}

impl Module for Debug {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let message = self.msg.map(|msg| task.templar.render_or_omit(&msg)).transpose()?.flatten();
        if self.verbosity > task.verbosity.into() {
            let reason = map! { "skipped_reason" => "Verbosity threshold not met." };
            return Ok(Outcome::new(reason).skipped().into());
        }
        let values = match self.var.filter(|var| !var.is_null()) {
            Some(expression) => evaluate(&expression, task)?,
            None if message.as_ref().is_some_and(Value::is_null) => Map::new(),
            None => map! { "msg" => message.unwrap_or_else(|| "Hello world!".into()) },
        };
        Ok(Outcome { is_message: true, ..Outcome::new(values) }.into())
    }
}

fn evaluate(expression: &Node, task: &Task) -> Result<Map> {
    let label = task.templar.render(expression).unwrap_or_else(|_| expression.unrendered());
    let value = match task.templar.evaluate_or_omit(expression) {
        Ok(Some(value)) => value,
        Ok(None) => {
            task.warn("`var` gave `omit`, and could not be omitted");
            "<<Omit>>".into()
        }
        Err(error) if error.kind == Kind::Undefined => {
            let placeholder = format!("<< error 1 - {} >>", error.message.replace('`', "'"));
            task.warn_of(error);
            placeholder.into()
        }
        Err(error) => return Err(error.into()),
    };
    Ok(map! { label.to_string() => value })
}
