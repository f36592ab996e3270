//! Runs a module that is not native on the host's Python.
//!
//! `serve.py` stays on the host for the whole run. [`request`] words what it is to do, [`session`]
//! talks to it, and [`result`] reads what the module printed.

mod interpreter;
mod request;
mod result;
mod session;

use std::sync::{Arc, LazyLock};

use converge_host::{Reader, Writer};
pub use interpreter::Interpreter;
pub use result::{find_json, outcome_of, warning_texts};
use session::Call;

use converge_contract::Described;
use converge_contract::background::{self, Launch};
use converge_contract::{
    Declaration, Domain, Effect, Failure, Module, Outcome, Plan, Result, Step, Task, declare,
};
use converge_derive::Params;
use converge_lang::Map;

/// A module's file, and the code that must go with it.
pub struct PythonModule {
    /// Its full name, once redirections are followed.
    pub name: String,
    pub style: Style,
    /// Where it lies among the bundles' files, such as `ansible/modules/expect.py`.
    pub path: String,
    /// The words of its `#!` line.
    pub interpreter: Vec<String>,
    /// Whether it can be told that nothing may change.
    pub knows_check_mode: bool,
    pub bundles: Vec<Arc<Bundle>>,
}

/// How a module takes its arguments.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// Through `module_utils`.
    Python,
    /// As JSON in place of [`JSON_PLACEHOLDER`] in its source.
    Placeholder,
    /// As JSON in a file, as binary modules and those that say `WANT_JSON` do.
    JsonFile,
    /// As `key=value` words in a file.
    Words,
}

pub const JSON_PLACEHOLDER: &str = "<<INCLUDE_ANSIBLE_MODULE_JSON_ARGS>>";

/// Files that a host is sent once.
pub struct Bundle {
    /// Made from the content.
    pub name: String,
    /// In the form that `unpack` in `serve.py` reads.
    pub packed: String,
}

/// Stands for all such modules where a declaration is wanted.
#[derive(Params)]
#[module(name = "python", domain = &Domain::UNKNOWN)]
struct Any {
    /// The module checks them itself.
    #[param(rest)]
    _parameters: Map,
}

impl Module for Any {
    async fn plan(self, _: &Task) -> Result<Plan> {
        Err(Failure::new(format!("`{}` is no module", Self::about().names.concat())))
    }
}

pub static DECLARATION: LazyLock<Declaration> = LazyLock::new(declare::<Any>);

impl PythonModule {
    /// Only running it shows what it does, so even its prediction is a step.
    pub async fn plan(self: &Arc<Self>, arguments: Map, task: &Task) -> Result<Plan> {
        let call = Arc::new(Call::new(self.clone(), arguments, task)?);
        let unsupported = format!("remote module ({}) does not support check mode", self.name);
        let mut plan = Plan::new(Outcome::default().with("msg", unsupported).skipped());
        if self.knows_check_mode {
            let call = call.clone();
            plan.predict_by(|host: Reader| async move { call.run(&host, true).await });
        }
        let job = call.clone();
        plan.launch =
            Some(Launch::of_module(|host: Writer| async move { job.as_command(&host).await }));
        let is_job = task.background.is_some();
        let effects = [Effect::unknown(format!("runs `{}` with Python", self.name))];
        let run = Step::opaque(move |host, _| async move {
            match is_job {
                true => call.conclude(&host.run(call.as_command(&host).await?).await?),
                false => call.run(&host, false).await,
            }
        });
        plan.add(effects, run);
        background::adapt(plan, task).await
    }
}
