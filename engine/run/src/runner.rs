//! A whole run: the plays in order, and the state that outlives each.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use converge_contract::Prompt;
use converge_host::{Coordinator, Network};
use converge_lang::{Diagnostic, Result};
use converge_project::playbook::{Play, Playbook, Project};
use converge_project::{HostName, Inventory};
use parking_lot::{Mutex, RwLock};
use tokio::sync::{Semaphore, watch};

use crate::acceptance::Acceptance;
use crate::endings::Endings;
use crate::play::{self, Stop};
use crate::resume::Checkpoint;
use crate::task::{Connections, Provenance};
use crate::unknowns::Unknowns;
use crate::variables::{Memory, PlayVariables};
use crate::{Event, Observer, Options, Recap, UnknownPolicy};

/// An error that ends the run at once, without a recap.
pub(crate) type Flow<T = ()> = Result<T, Vec<Diagnostic>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Succeeded,
    /// `verify` found something to change.
    Drifted,
    /// It found nothing, but could not judge every task that may change a host.
    Undecided,
    HostsFailed,
    HostsUnreachable,
    Interrupted,
}

/// Why a host takes no part in later plays.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Loss {
    Failed,
    Unreachable,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Interruption {
    None,
    StartNothing,
    Kill,
}

type ChangedTasks = indexmap::IndexMap<String, (Arc<crate::TaskInfo>, Vec<HostName>)>;

pub struct Runner {
    pub(crate) project: Arc<Project>,
    pub(crate) options: Options,
    pub(crate) inventory: RwLock<Inventory>,
    /// The hosts that `--slice` leaves to other controllers.
    pub(crate) elsewhere: HashSet<HostName>,
    pub(crate) memory: Memory,
    pub(crate) connections: Connections,
    pub(crate) recap: Mutex<Recap>,
    pub(crate) endings: Endings,
    pub(crate) unknowns: Unknowns,
    /// `None` unless the run is `verify`.
    acceptance: Option<Mutex<Acceptance>>,
    pub(crate) checkpoint: Checkpoint,
    pub(crate) provenance: Arc<Provenance>,
    pub(crate) saved_plan: OnceLock<crate::saved_plan::Role>,
    /// In the second pass of `--twice`, the tasks that changed something, with their hosts.
    pub(crate) changed_again: Mutex<Option<ChangedTasks>>,
    pub(crate) lost: Mutex<HashMap<HostName, Loss>>,
    /// The name that `--start-at-task` is still waiting for.
    pub(crate) start_at: Mutex<Option<String>>,
    pub(crate) stepping: AtomicBool,
    /// Whether `--target` leaves the plays for localhost alone.
    pub(crate) spares_localhost: AtomicBool,
    pub(crate) forks: Arc<Semaphore>,
    observer: Arc<dyn Observer>,
    interruption: watch::Sender<Interruption>,
}

impl Runner {
    pub fn new(
        project: Arc<Project>,
        inventory: Inventory,
        options: Options,
        observer: Arc<dyn Observer>,
    ) -> Result<Arc<Self>> {
        let acceptance =
            options.verifies.then(|| Acceptance::new(&project.settings.accepted, &inventory));
        Ok(Arc::new(Self {
            acceptance: acceptance.transpose()?.map(Mutex::new),
            memory: Memory::new(&project, options.flush_cache)?,
            elsewhere: options.slice.map(|slice| slice.others(&inventory)).unwrap_or_default(),
            inventory: RwLock::new(inventory),
            connections: Connections::new(coordinator(&project, &options, &observer)),
            recap: Mutex::default(),
            endings: Endings::default(),
            unknowns: Unknowns::default(),
            checkpoint: Checkpoint::new(project.warnings().clone()),
            provenance: Arc::default(),
            saved_plan: OnceLock::new(),
            changed_again: Mutex::default(),
            lost: Mutex::default(),
            start_at: Mutex::new(options.start_at_task.clone()),
            stepping: AtomicBool::new(options.step),
            spares_localhost: AtomicBool::new(false),
            forks: Arc::new(Semaphore::new(options.forks.clamp(1, Semaphore::MAX_PERMITS))),
            interruption: watch::Sender::new(Interruption::None),
            project,
            options,
            observer,
        }))
    }

    pub async fn run(self: &Arc<Self>, playbooks: &[Playbook]) -> Flow<Ending> {
        let mut ending = match self.check_before_resuming(playbooks).await {
            Ok(()) => self.run_once(playbooks).await.inspect_err(|_| self.recap_if_resuming()),
            Err(errors) => Err(errors),
        };
        if matches!(ending, Ok(Ending::Succeeded)) {
            ending = self.checkpoint.check_all_taken().map_err(Vec::from).and(ending);
        }
        if self.options.twice && matches!(ending, Ok(Ending::Succeeded)) {
            ending = self.run_again(playbooks).await;
        }
        self.endings.note_stop(ending.is_err());
        self.finish().await;
        self.observer.finish();
        ending
    }

    /// A refusal may come after hosts have been changed.
    fn recap_if_resuming(&self) {
        if self.checkpoint.is_resuming() {
            self.notify(Event::PlaybookFinished { recap: &self.recap() });
        }
    }

    /// Before going through the plays once more.
    pub(crate) fn start_over(&self) {
        *self.recap.lock() = Recap::default();
        *self.start_at.lock() = self.options.start_at_task.clone();
        self.lost.lock().clear();
    }

    /// Closes what the run has kept about its changes.
    pub(crate) async fn finish(&self) {
        self.finish_journals().await;
        self.connections.log_round_trips();
        if let Some(Err(error)) = self.options.ledger.as_ref().map(|ledger| ledger.finish()) {
            self.project.warnings().warn(error);
        }
    }

    /// As a new run would, but over the same connections.
    async fn run_again(self: &Arc<Self>, playbooks: &[Playbook]) -> Flow<Ending> {
        self.memory.forget();
        if let Some(server) = converge_contract::registry::secret_server() {
            server.forget();
        }
        self.drop_checkpoint();
        self.start_over();
        *self.changed_again.lock() = Some(ChangedTasks::new());
        let ending = self.run_once(playbooks).await?;
        let complain = |(task, hosts): (Arc<crate::TaskInfo>, Vec<HostName>)| {
            let message =
                format!("`{}` is not idempotent: it changed {} again", task.name, hosts.join(", "));
            Diagnostic::invalid(message)
                .at(&task.span)
                .hint("for a command, add `creates` or `changed_when`")
        };
        let errors: Vec<_> = self
            .changed_again
            .lock()
            .take()
            .unwrap_or_default()
            .into_values()
            .map(complain)
            .collect();
        if errors.is_empty() || ending != Ending::Succeeded { Ok(ending) } else { Err(errors) }
    }

    /// Runs the playbooks in order, and stops after the first in which a host was lost.
    async fn run_once(self: &Arc<Self>, playbooks: &[Playbook]) -> Flow<Ending> {
        for (number, playbook) in (1..).zip(playbooks) {
            self.notify(Event::PlaybookStarted {
                name: &playbook.name,
                plays: playbook.plays.len(),
            });
            for play in &playbook.plays {
                if self.is_interrupted() || play::run(self, play).await? == Some(Stop::Playbook) {
                    self.endings.note_stop(true);
                    break;
                }
            }
            let (ending, recap) = (self.ending(), self.recap());
            let is_last = number == playbooks.len() || ending != Ending::Succeeded;
            if is_last && ending == Ending::Succeeded {
                self.warn_of_stale_entries(&recap);
            }
            let ending = self.verdict(ending, &recap);
            if is_last && self.options.verifies {
                self.notify(Event::Verified { ending, recap: &recap });
            }
            self.notify(Event::PlaybookFinished { recap: &recap });
            if is_last {
                self.endings.note_stop(number < playbooks.len());
                return Ok(ending);
            }
        }
        Ok(self.ending())
    }

    fn warn_of_stale_entries(&self, recap: &Recap) {
        let Options { tags, start_at_task, limits, target, slice, .. } = &self.options;
        let Some(acceptance) =
            self.acceptance.as_ref().filter(|_| tags.is_everything() && start_at_task.is_none())
        else {
            return;
        };
        let is_limited = !limits.is_empty() || target.is_some() || slice.is_some();
        for warning in acceptance.lock().stale(recap, is_limited) {
            self.project.warnings().warn(warning);
        }
    }

    /// Tells the ways apart in which `verify` can get to its end.
    fn verdict(&self, ending: Ending, recap: &Recap) -> Ending {
        match self.options.unknowns {
            _ if !self.options.verifies || ending != Ending::Succeeded => ending,
            _ if recap.has_changes() => Ending::Drifted,
            UnknownPolicy::Drift if recap.has_unknowns() => Ending::Drifted,
            UnknownPolicy::Reported if recap.has_unjudged() => Ending::Undecided,
            _ => ending,
        }
    }

    /// Starts nothing new. Running tasks end, and the recap is given.
    pub fn interrupt(&self) {
        self.interruption.send_replace(Interruption::StartNothing);
    }

    /// Also kills what the running tasks are doing on their hosts.
    pub fn kill(&self) {
        self.observer.kill();
        self.interruption.send_replace(Interruption::Kill);
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    pub fn recap(&self) -> Recap {
        let mut recap = self.recap.lock().clone();
        if let Some(acceptance) = &self.acceptance {
            acceptance.lock().add_to(&mut recap);
        }
        recap
    }

    /// Playbooks that choose their hosts by `target` keep their plays for localhost, as with `-e target=`.
    pub fn aim(self: &Arc<Self>, playbooks: &[Playbook]) {
        let uses_target = |play| play::uses_target(&PlayVariables::new(self, play, Arc::default()));
        let mut plays = playbooks.iter().flat_map(|playbook| &playbook.plays);
        let spares = self.options.target.is_some() && plays.any(uses_target);
        self.spares_localhost.store(spares, Ordering::Relaxed);
    }

    /// A play as it would start now: its name, its pattern, its hosts and the variables it has
    /// without a host. Nothing is contacted.
    pub fn preview(self: &Arc<Self>, play: &Arc<Play>) -> Result<play::Preview> {
        play::preview(&PlayVariables::new(self, play, Arc::default()))
    }

    /// Reads the `group_vars` and `host_vars` that a play would, to find their mistakes early.
    pub fn check_variables(&self, play: &Play, hosts: &[HostName]) -> Vec<Diagnostic> {
        let (inventory, folders) = (self.inventory.read(), [play.frame.playbook_dir().to_owned()]);
        hosts.iter().filter_map(|host| inventory.layers(host, &folders).err()).collect()
    }

    pub(crate) fn is_interrupted(&self) -> bool {
        *self.interruption.borrow() != Interruption::None
    }

    pub(crate) async fn interrupted(&self, at_least: Interruption) {
        _ = self.interruption.subscribe().wait_for(|now| *now >= at_least).await;
    }

    /// Returns early, and false, if the run is interrupted.
    pub(crate) async fn sleep(&self, time: Duration) -> bool {
        let _wait = self.connections.changes().begin();
        tokio::time::timeout(time, self.interrupted(Interruption::StartNothing)).await.is_err()
    }

    pub(crate) fn notify(&self, event: Event<'_>) {
        if let Some(acceptance) = &self.acceptance {
            acceptance.lock().note(&event);
        }
        if let Some(recorder) = self.recorder() {
            recorder.note_event(&event);
        }
        if !self.checkpoint.is_checking() {
            self.observer.notify(event);
        }
    }

    pub(crate) fn is_attended(&self) -> bool {
        self.observer.is_attended()
    }

    pub(crate) async fn ask(&self, prompt: Prompt) -> Option<String> {
        let _wait = self.connections.changes().begin();
        let observer = self.observer.clone();
        tokio::task::spawn_blocking(move || observer.ask(&prompt)).await.ok().flatten()
    }

    pub(crate) fn ending(&self) -> Ending {
        let lost = self.lost.lock();
        if self.is_interrupted() {
            Ending::Interrupted
        } else if lost.values().any(|loss| *loss == Loss::Unreachable) {
            Ending::HostsUnreachable
        } else if lost.is_empty() {
            Ending::Succeeded
        } else {
            Ending::HostsFailed
        }
    }
}

fn coordinator(project: &Project, options: &Options, observer: &Arc<dyn Observer>) -> Coordinator {
    let (mut network, observer) = (Network::new(project.warnings().clone()), observer.clone());
    if observer.is_attended() {
        network = network.attended(move |prompt| observer.ask(prompt));
    }
    let coordinator = Coordinator::new(network);
    if options.locks { coordinator.locking() } else { coordinator }
}
