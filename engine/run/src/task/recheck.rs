//! Goes over a task that the earlier run has done, and changes nothing: what would it use today,
//! and what would it find to do?

use std::sync::Arc;

use converge_contract::Arguments;
use converge_contract::{Declaration, Effect, Failure, Plan};
use converge_host::Writer;
use converge_lang::{NodeMap, Result, Value, warnings};
use converge_project::HostName;
use converge_project::playbook::{Action, Keyword};
use futures::FutureExt;

use super::choice::Choice;
use super::{Carried, Site, TaskContext};
use crate::resume::Marks;
use crate::secrets;

pub(crate) struct Recheck {
    pub marks: Marks,
    /// One for each item that would go to a host.
    pub visits: Vec<Visit>,
    pub is_skipped: bool,
    /// Whether all of it was planned, and found nothing to do.
    pub is_converged: bool,
}

pub(crate) struct Visit {
    /// The host's, or its delegate's.
    pub name: HostName,
    pub host: Writer,
    pub effects: Vec<Effect>,
    /// The host's files that it would take content from.
    pub sources: Vec<String>,
    /// The path that it works on, if planning failed.
    pub failed_at: Option<String>,
    /// The paths that it looks at for a later task, if that is all that it does.
    pub reads: Vec<String>,
    /// The path that it says it leaves, if planning cannot be relied on to tell.
    pub product: Option<Product>,
}

pub(crate) struct Product {
    pub path: String,
    /// Otherwise all that the task says is that it is there.
    pub is_written: bool,
}

impl Visit {
    pub fn to(name: HostName, host: Writer) -> Self {
        let (effects, sources, failed_at, reads, product) = Default::default();
        Self { name, host, effects, sources, failed_at, reads, product }
    }
}

impl Site {
    /// `earlier` say what to read besides. With `lacks_secret`, a task that only reads does so again.
    pub async fn recheck<'m>(
        self: &Arc<Self>,
        host: &HostName,
        earlier: impl IntoIterator<Item = &'m Marks>,
        lacks_secret: bool,
    ) -> Recheck {
        let (marks, visits) = Default::default();
        let mut found = Recheck { marks, visits, is_skipped: true, is_converged: true };
        let (Ok(templar), Some(footprint)) =
            (self.variables.templar(Some(host)), self.runner.checkpoint.footprint())
        else {
            return found;
        };
        let context = TaskContext::watched(self, host, templar, Some(footprint.clone()));
        for input in earlier.into_iter().flat_map(|marks| marks.inputs.keys()) {
            input.read(&footprint, &**context.templar.scope());
        }
        let mut work = context.recheck_all(&mut found, lacks_secret).boxed();
        // It has warned when it ran.
        std::future::poll_fn(move |context| warnings::muted(|| work.poll_unpin(context))).await;
        found.marks = footprint.take().compacted();
        found
    }
}

impl TaskContext<'_> {
    async fn recheck_all(&self, found: &mut Recheck, lacks_secret: bool) {
        let items = self.item_contexts();
        for context in items.as_deref().unwrap_or(std::slice::from_ref(self)) {
            context.recheck(found, lacks_secret).await;
        }
    }

    /// `None` if it has no loop, or that cannot be rendered.
    pub(super) fn item_contexts(&self) -> Option<Vec<Self>> {
        let items = self.items(self.site.task.repeat.as_ref()?).ok()?;
        let context = |index| self.item_context(&items, index, &Carried::default()).ok();
        (0..items.len()).map(context).collect()
    }

    /// It may fail for want of what an earlier item has set. What it has read so far still counts.
    async fn recheck(&self, found: &mut Recheck, lacks_secret: bool) {
        if matches!(self.site.skip_reason(&self.templar), Ok(Some(_))) {
            return;
        }
        found.is_skipped = false;
        let is_converged = self.visit(&mut found.visits, lacks_secret).await.unwrap_or(false);
        found.is_converged &= is_converged;
    }

    async fn visit(&self, visits: &mut Vec<Visit>, lacks_secret: bool) -> Result<bool> {
        let Action::Module(call) = &self.site.task.action else { return Ok(false) };
        let Choice { module, python, arguments } = self.choose(call)?;
        if self.is_hidden() {
            secrets::hide_arguments(&module.signature, &arguments, python.is_some());
        }
        if module.about.on_controller {
            return Ok(false);
        }
        let delegate = self.delegate()?;
        let host = self.access(module, delegate.as_ref())?;
        let name = delegate.unwrap_or_else(|| self.host.clone());
        let is_for_controller = self.is_for_controller(&name, &host);
        let is_registered = self.site.task.frame.own(Keyword::Register).is_some();
        let reads = if module.about.only_reads && is_registered {
            paths_in(&arguments)
        } else {
            Vec::new()
        };
        let mut visit = Visit { reads, ..Visit::to(name, host) };
        let about = &module.about;
        let is_opaque = about.one_command || about.no_check_mode || python.is_some();
        // Planning a download may fetch it again.
        let is_download = !about.can_be_planned_later() && arguments.contains("url");
        let can_plan = match about.only_reads {
            true => lacks_secret,
            false => !is_opaque && !is_download && !self.checks()?,
        };
        if !(can_plan && about.can_be_planned_later()) && python.is_none() && !self.checks()? {
            visit.product = product(module, &arguments);
        }
        let mut is_converged = false;
        if can_plan && !self.site.runner.is_silent(&visit) {
            match self.plan_again(module, &arguments, &visit.host).await {
                Ok(plan) => {
                    if self.is_hidden() && module.about.only_reads {
                        secrets::hide_result(&plan.predicted.values);
                    }
                    if !about.may_write_on_controller {
                        visit.effects = plan.effects().to_vec();
                    }
                    visit.sources.clone_from(&plan.sources);
                    is_converged = plan.effects().is_empty() && !plan.is_lacking();
                }
                // An archive, say, is often removed once it has been used.
                Err(failure)
                    if failure.unreachable || about.only_reads || !about.can_be_planned_later() => {
                }
                Err(_) => visit.failed_at = paths_in(&arguments).into_iter().next(),
            }
        }
        if !is_for_controller {
            visits.push(visit);
        }
        Ok(is_converged)
    }

    pub(super) async fn plan_again(
        &self,
        module: &'static Declaration,
        arguments: &NodeMap,
        host: &Writer,
    ) -> Result<Plan, Failure> {
        let host = match self.prefetching(module)? {
            Some(prefetching) => host.with_prefetching(prefetching),
            None => host.as_account(host.account().clone()),
        };
        let task = self.module_task(&host)?;
        let name = module.short_name();
        module
            .plan(Arguments::bind(&module.signature, name, arguments, task.warnings())?, &task)
            .await
    }
}

fn product(module: &Declaration, arguments: &NodeMap) -> Option<Product> {
    let given = |name| Some(arguments.get(name)?.as_str()?.to_owned());
    let is_plain = |path: &String| {
        !path.contains(['*', '?', '[', '~', '$'])
            && (path.starts_with('/') || given("chdir").is_none())
    };
    let has_dest = !module.about.may_write_on_controller;
    let created = given("creates").map(|path| Product { path, is_written: false });
    let written = given("dest").filter(|_| has_dest).map(|path| Product { path, is_written: true });
    created.or(written).filter(|product| is_plain(&product.path))
}

/// The first of the usual parameters for a path on the host.
fn paths_in(arguments: &NodeMap) -> Vec<String> {
    let given = ["path", "paths", "dest", "src"].iter().find_map(|name| arguments.get(name));
    given
        .map(|it| it.unrendered().one_or_many().iter().map(Value::to_string).collect())
        .unwrap_or_default()
}
