//! Module calls for a caller that decides by itself what comes next, as Salt's states do.
//!
//! A call takes the same way as a playbook's task. The caller groups its calls into steps, and
//! each step is reported as one task. Each host has a thread, on which the methods here block.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use converge_contract::{Effect, Failure, privacy, registry};
use converge_host::ahead::{Foresight, Guesses, LookAhead};
use converge_host::read::{Query, Read, Replies};
use converge_host::{Command, HostError, Output, Writer};
use converge_lang::{Diagnostic, Map, Node, NodeMap, Result, Span, map};
use converge_project::HostName;
use converge_project::playbook::Step;
use futures::FutureExt;
use futures::future::BoxFuture;
use tokio::runtime::Handle;

use crate::runner::Interruption;
use crate::task::Site;
use crate::variables::PlayVariables;
use crate::{Event, Runner, TaskInfo, TaskResult};

/// One host of a run.
pub struct Direct {
    runner: Arc<Runner>,
    host: HostName,
    runtime: Handle,
    /// The host as the inventory's account has it.
    plain: Writer,
}

/// The circumstances of a call.
#[derive(Clone, Default)]
pub struct Manner {
    /// Plan only. A run in check mode does that whatever this says.
    pub check: bool,
    /// Another account than the inventory's.
    pub user: Option<String>,
    pub environment: Map,
    /// In seconds.
    pub timeout: Option<u64>,
}

impl Runner {
    /// Does `work` for each host, as many at once as `forks` allows, and ends with the recap.
    pub async fn run_direct<T: Send + 'static>(
        self: &Arc<Self>,
        title: &str,
        hosts: &[HostName],
        work: impl Fn(Direct) -> T + Send + Sync + 'static,
    ) -> Result<Vec<(HostName, T)>> {
        self.notify(Event::PlayStarted { name: title, span: &Span::default(), batch: 1, hosts });
        let mut all = Vec::new();
        for host in hosts {
            let site = self.site(&anonymous(), "ping", Map::new(), Map::new())?;
            let (runner, plain) = (self.clone(), site.writer(host)?);
            all.push(Direct { runner, host: host.clone(), runtime: Handle::current(), plain });
        }
        let (work, mut running) = (Arc::new(work), Vec::new());
        for direct in all {
            let (fork, work) = (self.forks.clone().acquire_owned().await, work.clone());
            running.push(tokio::task::spawn_blocking(move || {
                let _fork = fork;
                (direct.host.clone(), work(direct))
            }));
        }
        let crashed = |error| Diagnostic::invalid(format!("internal error: {error}"));
        let done = futures::future::join_all(running).await;
        self.notify(Event::PlaybookFinished { recap: &self.recap() });
        self.finish().await;
        done.into_iter().map(|done| done.map_err(crashed)).collect()
    }

    /// The task that a playbook would have for this call. All of it is data, and none is rendered.
    pub(crate) fn site(
        self: &Arc<Self>,
        info: &Arc<TaskInfo>,
        module: &str,
        arguments: Map,
        mut task: Map,
    ) -> Result<Arc<Site>> {
        let unknown = || Diagnostic::invalid(format!("there is no module `{module}`"));
        task.set(registry::find(module).ok_or_else(unknown)?.full_name(), arguments);
        let mut play = NodeMap::from_data(&map! { "hosts" => "all", "gather_facts" => false });
        play.set("tasks", Node::list([Node::data(task).at(&info.span)], &info.span));
        let folder = converge_project::paths::from_argument(".");
        let play = self.project.load_play(&Node::map(play, &info.span), &folder);
        let play = Arc::new(play.map_err(|mut errors| errors.pop().unwrap_or_else(unknown))?);
        let mut task = None;
        Step::for_each_task(&play.sections[1], &mut |only| task = Some(only.clone()));
        let task = task.ok_or_else(unknown)?;
        let variables = PlayVariables::new(self, &play, Arc::default()).at(&task.frame, module);
        Ok(Arc::new(Site::alone(self, &task, variables, info)))
    }
}

fn anonymous() -> Arc<TaskInfo> {
    let (name, action, span) = Default::default();
    Arc::new(TaskInfo { name, action, span, is_handler: false })
}

impl Direct {
    pub fn host(&self) -> &HostName {
        &self.host
    }

    pub fn is_interrupted(&self) -> bool {
        self.runner.is_interrupted()
    }

    /// Returns early, and false, if the run is interrupted.
    pub fn sleep(&self, time: Duration) -> bool {
        self.runtime.block_on(self.runner.sleep(time))
    }

    pub fn start(&self, task: &Arc<TaskInfo>) {
        self.runner.notify(Event::TaskStarted { task, hosts: std::slice::from_ref(&self.host) });
    }

    /// Counts and reports a step that was started.
    pub fn finish(&self, task: &Arc<TaskInfo>, result: &TaskResult) {
        self.runner.recap.lock().count(&self.host, result);
        self.runner.notify(Event::HostFinished { task, host: &self.host, result });
        self.runner.notify(Event::TaskFinished { task });
    }

    pub fn round_trips(&self) -> u64 {
        self.plain.round_trips()
    }

    /// Calls a native module, as part of the step `task` if it changes anything.
    pub fn call(
        &self,
        task: Option<&Arc<TaskInfo>>,
        module: &str,
        arguments: Map,
        manner: &Manner,
    ) -> TaskResult {
        let info = task.cloned().unwrap_or_else(anonymous);
        let site = self
            .keywords(manner)
            .and_then(|keywords| Ok(self.runner.site(&info, module, arguments, keywords)?));
        match site {
            Ok(site) => self.runtime.block_on(site.run(&self.host)).result,
            Err(failure) => failure.into(),
        }
    }

    pub fn refuses_diffs(&self) -> bool {
        self.runner.options.no_diff
    }

    /// Those of the files that `effects` write whose content may be shown unasked.
    pub fn public_files(&self, effects: &[Effect], sources: &[String]) -> BTreeSet<String> {
        let host = self.session(Coming::default());
        self.runtime.block_on(privacy::public_copies(&host, effects, sources))
    }

    /// Answers a query. The reads that `coming` steps will start with may travel with it.
    pub fn read<Q: Query>(&self, query: Q, coming: Coming) -> Result<Q::Answer, HostError> {
        self.runtime.block_on(self.session(coming).read(query))
    }

    /// It gives its shell back when it is dropped.
    fn session(&self, coming: Coming) -> Writer {
        let coming = if self.runner.options.looks_ahead { coming } else { Coming::default() };
        self.plain.looking_ahead(LookAhead {
            cache: self.runner.connections.cache(&self.host),
            foresight: Box::new(Expected(self.plain.clone(), coming)),
            rides: false,
        })
    }

    /// Runs a command whose answer decides something, in check mode too. It is not reported.
    pub fn ask(&self, command: Command, manner: &Manner) -> Result<Output, Failure> {
        let site = self.runner.site(&anonymous(), "ping", Map::new(), self.keywords(manner)?)?;
        let host = site.writer(&self.host)?;
        let limit = manner.timeout.map_or(Duration::MAX, Duration::from_secs);
        self.runtime.block_on(async {
            let reason = tokio::select! {
                output = tokio::time::timeout(limit, host.run(command)) => match output {
                    Ok(output) => return Ok(output?),
                    Err(_) => "the command timed out",
                },
                () = self.runner.interrupted(Interruption::Kill) => "the command was killed by an interrupt",
            };
            host.kill_request().await?;
            Err(Failure::new(reason))
        })
    }

    fn keywords(&self, manner: &Manner) -> Result<Map, Failure> {
        let check = manner.check || self.runner.options.check;
        let mut keywords =
            map! { "check_mode" => check, "environment" => manner.environment.clone() };
        keywords.extend(manner.timeout.map(|limit| ("timeout".into(), limit.into())));
        let Some(user) = &manner.user else { return Ok(keywords) };
        let login = self.runtime.block_on(self.session(Coming::default()).login())?;
        if login.user != *user {
            // Variables, since the inventory's would outrank keywords. Root needs no sudo.
            let mut variables = map! { "ansible_become" => true, "ansible_become_user" => user };
            if login.uid == 0 && !login.is_escalated {
                variables.set("ansible_become_method", "su");
                variables.set("ansible_become_flags", "-s /bin/sh");
            }
            keywords.set("vars", variables);
        }
        Ok(keywords)
    }
}

/// The first reads of all steps, and the places of those that are worth asking early.
#[derive(Clone, Default)]
pub struct Coming {
    pub reads: Arc<[Vec<Read>]>,
    pub next: Range<usize>,
}

struct Expected(Writer, Coming);

impl Foresight for Expected {
    fn foresee<'a>(&'a self, count: usize, guesses: &'a Guesses) -> BoxFuture<'a, ()> {
        let Self(access, Coming { reads, next }) = self;
        async move {
            for step in reads.iter().skip(next.start).take(count.min(next.len())) {
                access.rehearse(guesses, async |host| drop(host.read(Listed(step)).await)).await;
            }
        }
        .boxed()
    }
}

struct Listed<'a>(&'a [Read]);

impl Query for Listed<'_> {
    type Answer = ();

    fn list_reads(&self, reads: &mut Vec<Read>) {
        reads.extend_from_slice(self.0);
    }

    fn answer(&self, _: &Replies) -> Result<(), HostError> {
        Ok(())
    }
}
