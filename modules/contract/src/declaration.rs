//! A module, declared once: validation, `converge doc` and the reference page all read this.

use converge_lang::{Map, NodeMap};
use futures::FutureExt;
use futures::future::BoxFuture;

use crate::{About, Arguments, Params, Plan, Result, Signature, Task, background, host_path};

pub trait Module: Params + Described + Send + 'static {
    /// Looks at the host, in one round trip if nothing is to change, and says what would happen.
    fn plan(self, task: &Task) -> impl Future<Output = Result<Plan>> + Send;
}

/// Derived from `#[module(...)]` and the struct's doc comment.
pub trait Described {
    fn about() -> About;
}

type Planner = for<'a> fn(Arguments, &'a Task) -> BoxFuture<'a, Result<Plan>>;

pub struct Declaration {
    pub about: About,
    pub signature: Signature,
    planner: Planner,
}

pub fn declare<M: Module>() -> Declaration {
    let planner: Planner =
        |mut arguments, task| async move { M::take(&mut arguments)?.plan(task).await }.boxed();
    Declaration { about: M::about(), signature: M::signature(), planner }
}

impl Declaration {
    pub fn full_name(&self) -> &'static str {
        self.about.full_name()
    }

    pub fn short_name(&self) -> &'static str {
        self.about.short_name()
    }

    /// Every name that a task may call it by. Ansible redirects `ansible.builtin.NAME` too.
    pub fn spellings(&self) -> impl Iterator<Item = String> {
        self.about.names.iter().flat_map(|full| {
            let short = full.rsplit('.').next().unwrap_or(full);
            let others = ["", "ansible.builtin.", "ansible.legacy."].map(|p| format!("{p}{short}"));
            others.into_iter().chain([(*full).to_owned()])
        })
    }

    /// Renders and checks what a task wrote. `layers` are lowest first: defaults, then its own.
    pub fn arguments(&self, layers: &[&NodeMap], task: &Task) -> Result<Arguments> {
        let rendered = Arguments::render(&self.signature, layers, &task.templar)?;
        Arguments::bind(&self.signature, self.short_name(), &rendered, task.warnings())
    }

    pub fn plan<'a>(&'a self, arguments: Arguments, task: &'a Task) -> BoxFuture<'a, Result<Plan>> {
        async move { background::adapt(self.plan_in_foreground(arguments, task).await?, task).await }.boxed()
    }

    async fn plan_in_foreground(&self, mut arguments: Arguments, task: &Task) -> Result<Plan> {
        host_path::expand_all(&self.signature, &mut arguments, &task.host).await?;
        let mut plan = (self.planner)(arguments.clone(), task).await?;
        if !plan.effects.is_empty() {
            let (planner, task) = (self.planner, task.clone());
            plan.replan = Some(Box::new(move || {
                let (arguments, task) = (arguments.clone(), task.clone());
                async move { planner(arguments, &task).await }.boxed()
            }));
        }
        Ok(plan)
    }

    /// Plans this module on behalf of another, as `package` does with `apt`.
    pub async fn plan_with(&self, given: &Map, task: &Task) -> Result<Plan> {
        let defaults = task.controller.module_defaults(self)?;
        let arguments = self.arguments(&[&defaults, &NodeMap::from_data(given)], task)?;
        self.plan_in_foreground(arguments, task).await
    }
}
