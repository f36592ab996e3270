//! Takes a run back across hosts: chooses it, works all of it out, and then goes at the run's own pace.

mod choice;
mod waves;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use choice::History;
use converge_lang::{Map, Span, Value, map};
use converge_project::HostName;
use futures::{StreamExt, stream};
use waves::Share;

use crate::resume::Store;
use crate::runner::{Flow, Loss};
use crate::{Ending, Event, Runner, Status, TaskInfo, TaskResult};

const HISTORY: &str = "converge.journal.converge_history";
const UNDO: &str = "converge.journal.converge_undo";

pub struct UndoRequest {
    /// `None` for the last run that is not undone.
    pub id: Option<String>,
    pub partial: bool,
    pub force: bool,
    pub reboot: bool,
}

/// What is about to be undone.
pub struct UndoPreview {
    pub id: String,
    pub command: String,
    pub by: String,
    /// What would be done on each host, in words.
    pub hosts: Vec<(HostName, String)>,
}

struct Undoing<'a> {
    runner: &'a Arc<Runner>,
    request: &'a UndoRequest,
    info: Arc<TaskInfo>,
    id: String,
    /// For each host, the others that its tasks changed and that are not being undone.
    delegates: HashMap<String, BTreeSet<String>>,
}

impl Runner {
    /// No host is changed unless all can be, and `approve` agrees.
    pub async fn undo(
        self: &Arc<Self>,
        hosts: &[HostName],
        request: &UndoRequest,
        approve: impl AsyncFnOnce(UndoPreview) -> bool,
    ) -> Flow<Ending> {
        self.notify(Event::PlayStarted {
            name: "undo",
            span: &Span::default(),
            variables: None,
            batch: 1,
            hosts,
        });
        let histories = self.read_histories(hosts, request.force).await;
        if let Some(first) = hosts.first().filter(|_| self.ending() == Ending::Succeeded) {
            let info = task_info("Undo", UNDO);
            self.notify(Event::TaskStarted { task: &info, hosts });
            match choice::choose(request.id.as_deref(), &histories, self.options.ledger.as_deref())
            {
                Ok(id) => {
                    let ledger = self.options.ledger.as_deref();
                    let delegates = choice::delegates_left_out(&id, &histories, ledger);
                    let undoing =
                        Undoing { runner: self, request, info: info.clone(), id, delegates };
                    undoing.run(&histories, approve).await;
                }
                Err(failure) => self.report(&info, first, &failure.into()),
            }
            self.notify(Event::TaskFinished { task: &info });
        }
        self.notify(Event::PlaybookFinished { recap: &self.recap() });
        self.finish().await;
        Ok(self.ending())
    }

    async fn read_histories(self: &Arc<Self>, hosts: &[HostName], is_forced: bool) -> Vec<History> {
        let info = &task_info("History", HISTORY);
        self.notify(Event::TaskStarted { task: info, hosts });
        let read = async |host: &HostName| {
            let result = self.call(info, host, Map::new(), false).await;
            self.report(info, host, &result);
            let runs = result.values.get("runs")?.one_or_many().to_vec();
            let site = self.site(info, HISTORY, Map::new(), Map::new()).ok()?;
            let machine = site.writer(host).ok()?.machine().await.ok();
            Some(History { host: host.clone(), machine, runs, is_forced })
        };
        let histories = stream::iter(hosts).map(read).buffered(self.options.forks.max(1));
        let histories: Vec<_> = histories.collect().await;
        self.notify(Event::TaskFinished { task: info });
        histories.into_iter().flatten().collect()
    }

    async fn call(
        self: &Arc<Self>,
        info: &Arc<TaskInfo>,
        host: &HostName,
        arguments: Map,
        check: bool,
    ) -> TaskResult {
        match self.site(info, &info.action, arguments, map! { "check_mode" => check }) {
            Ok(site) => site.run(host).await.result,
            Err(error) => error.into(),
        }
    }

    fn report(&self, task: &Arc<TaskInfo>, host: &HostName, result: &TaskResult) {
        self.recap.lock().count(host, result);
        let loss = match result.status() {
            Status::Failed => Some(Loss::Failed),
            Status::Unreachable => Some(Loss::Unreachable),
            _ => None,
        };
        self.lost.lock().extend(loss.map(|loss| (host.clone(), loss)));
        self.notify(Event::HostFinished { task, host, result });
    }
}

impl Undoing<'_> {
    async fn run(&self, histories: &[History], approve: impl AsyncFnOnce(UndoPreview) -> bool) {
        let (shares, idle) = waves::share_out(&self.id, histories);
        for (host, reason) in idle {
            self.say(&host, format!("{} {reason}", self.id), false);
        }
        let plans = self.call_all(&shares, true).await;
        let is_refused = |plan: &TaskResult| plan.failed || plan.unreachable;
        if self.runner.options.check || plans.iter().any(is_refused) {
            for (share, plan) in shares.iter().zip(&plans) {
                match self.runner.options.check || is_refused(plan) {
                    true => self.runner.report(&self.info, &share.host, plan),
                    false => self.leave(share),
                }
            }
        } else if shares.is_empty() || approve(self.preview(&shares, &plans)).await {
            self.carry_out(shares).await;
        } else {
            self.runner.interrupt();
        }
    }

    async fn carry_out(&self, shares: Vec<Share>) {
        let mut undone = Vec::new();
        for wave in waves::of(shares, self.runner.options.forks) {
            if self.runner.ending() != Ending::Succeeded {
                for share in &wave {
                    self.leave(share);
                }
                continue;
            }
            for (share, result) in wave.iter().zip(self.call_all(&wave, false).await) {
                self.runner.report(&self.info, &share.host, &result);
                if !result.failed && !result.unreachable {
                    undone.extend(share.names.iter().cloned());
                }
            }
        }
        if let Some(Err(error)) = Store::here().map(|it| it.forget_handlers(&self.id, &undone)) {
            self.runner.project.warnings().warn(error);
        }
    }

    async fn call_all(&self, shares: &[Share], check: bool) -> Vec<TaskResult> {
        let UndoRequest { partial, force, reboot, .. } = *self.request;
        let call = async |share: &Share| {
            let arguments = map! {
                "run" => &self.id, "parts" => share.parts.clone(),
                "partial" => partial, "force" => force, "reboot" => reboot,
            };
            let mut result = self.runner.call(&self.info, &share.host, arguments, check).await;
            self.add_delegates(&share.names, &mut result);
            result
        };
        stream::iter(shares).map(call).buffered(self.runner.options.forks.max(1)).collect().await
    }

    fn add_delegates(&self, names: &[HostName], result: &mut TaskResult) {
        let Some(listed) = result.values.get("irreversible") else { return };
        let mut listed = listed.one_or_many().to_vec();
        let mut message = result.values.get("msg").map(Value::to_string).unwrap_or_default();
        for delegate in names.iter().filter_map(|name| self.delegates.get(&**name)).flatten() {
            let line = format!("what its tasks changed on {delegate} is not part of this undo");
            message += &format!("\nAlso: {line}");
            listed.push(line.into());
        }
        result.values.extend(map! { "msg" => message, "irreversible" => listed });
    }

    fn preview(&self, shares: &[Share], plans: &[TaskResult]) -> UndoPreview {
        let about = |key| shares[0].run.get(key).map(Value::to_string).unwrap_or_default();
        let describe = |(share, plan): (&Share, &TaskResult)| {
            let message = plan.values.get("msg").map(Value::to_string).unwrap_or_default();
            let changes = message.strip_prefix(&self.id).unwrap_or(&message);
            (share.host.clone(), changes.trim_start_matches('\n').to_owned())
        };
        let hosts = shares.iter().zip(plans).map(describe).collect();
        UndoPreview { id: self.id.clone(), command: about("command"), by: about("by"), hosts }
    }

    fn leave(&self, share: &Share) {
        self.say(&share.host, "left as it is, since undoing has stopped".into(), true);
    }

    fn say(&self, host: &HostName, message: String, skipped: bool) {
        let values = map! { "msg" => message };
        let result = TaskResult { skipped, values, is_message: true, ..TaskResult::default() };
        self.runner.report(&self.info, host, &result);
    }
}

fn task_info(name: &str, module: &str) -> Arc<TaskInfo> {
    let (name, action) = (name.into(), module.into());
    Arc::new(TaskInfo { name, action, span: Span::default(), is_handler: false, written: None })
}
