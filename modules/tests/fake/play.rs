//! Calling a case's modules, each first as check mode does and then for real.

use std::sync::Arc;

use converge_contract::{Effect, Outcome, Plan, Task};
use converge_fake::{Fake, Host, Moment, masked};
use converge_host::{Endpoint, Writer};
use converge_lang::template::{Engine, NoLookups, Templar};
use converge_lang::warnings::{LegacyForms, Warnings};
use converge_test_support::Result;
use tokio::sync::Mutex;

use crate::case::{Case, CaseTask};
use crate::project::{Project, ssh_options};
use crate::report::{self, Report};

/// How far the host's clock moves from task to task, in seconds.
const TICK: f64 = 60.0;

pub type Ending = converge_contract::Result<Outcome>;

pub struct Player {
    host: Writer,
    templar: Templar,
    project: Arc<Project>,
}

/// A task that is planned and checked, and not yet applied.
pub struct Planned {
    checked: Ending,
    /// The plan where nothing reads the result, for which a module may ask the host less.
    unread: converge_contract::Result<Plan>,
    task: Task,
    plan: converge_contract::Result<Plan>,
}

impl Player {
    pub fn new(case: &Case, host: Arc<Mutex<dyn Host>>) -> Result<Self> {
        let engine = Engine::new(Warnings::collected(LegacyForms::Refuse).0, Arc::default());
        Ok(Self {
            host: converge_fake::access(host, Endpoint::Ssh(ssh_options("target").into())),
            templar: Templar::new(engine, Arc::new(case.variables.clone()), Arc::new(NoLookups)),
            project: Project::new(&case.project)?.into(),
        })
    }

    pub async fn plan(&self, written: &CaseTask) -> Planned {
        let (dry, task) = (self.task(written, true), self.task(written, false));
        let checked = match plan(written, &dry).await {
            Ok(_) if written.module.about.no_check_mode => Ok(Outcome::default().skipped()),
            Ok(plan) => plan.predict(&dry.host).await,
            Err(failure) => Err(failure),
        };
        let unread =
            plan(written, &Task { wants_values: false, ..self.task(written, false) }).await;
        Planned { checked, unread, plan: plan(written, &task).await, task }
    }

    pub async fn apply(&self, Planned { checked, task, plan, .. }: Planned) -> Report {
        let mut effects: Vec<Effect> = plan.iter().flat_map(Plan::effects).cloned().collect();
        let mut applied = async { plan?.apply(&self.host).await }.await;
        if let Some(learned) = applied.as_mut().ok().and_then(|outcome| outcome.learned.take()) {
            effects = learned;
        }
        let warnings = task.warned.lock().clone();
        Report { checked, applied, effects, warnings }
    }

    fn task(&self, written: &CaseTask, is_dry_run: bool) -> Task {
        Task {
            host: (*self.host).clone(),
            host_name: "target".into(),
            delegate: None,
            templar: self.templar.clone(),
            controller: self.project.clone(),
            span: written.arguments.span.clone(),
            wants_diff: false,
            wants_values: true,
            verbosity: 0,
            is_hidden: false,
            is_dry_run,
            background: None,
            warned: Arc::default(),
            has_private_source: Arc::default(),
        }
    }
}

async fn plan(written: &CaseTask, task: &Task) -> converge_contract::Result<Plan> {
    let given = written.arguments.expect_map("a task's arguments")?;
    written.module.plan(written.module.arguments(&[&given], task)?, task).await
}

/// The text of the snapshot.
pub async fn on_fake(case: &Case) -> Result<String> {
    let fake = Arc::new(Mutex::new(case.fake()?));
    let (player, mut texts) = (Player::new(case, fake.clone())?, Vec::new());
    for (index, task) in case.tasks.iter().enumerate() {
        let (tree, project) = (begin(&mut *fake.lock().await, index + 1), player.project.files());
        let planned = player.plan(task).await;
        if has_acted(&*fake.lock().await) || player.project.files() != project {
            return Err(format!("planning or checking wrote something: {}", task.title).into());
        }
        let (read, unread) = (report::outline(&planned.plan), report::outline(&planned.unread));
        let report = player.apply(planned).await;
        let fake = fake.lock().await;
        if !fake.script.missed.is_empty() {
            let (number, missed) = (index + 1, &fake.script.missed);
            let advice = "With `lab` in the case, RECORD_HOSTS=1 records its commands";
            return Err(format!("not scripted for task {number}: {missed:#?}\n{advice}").into());
        }
        assert_eq!(read, unread, "the plan depends on `register`: {}", task.title);
        let changes = [
            report::commands(&fake.ran),
            report::tree_change(&tree, &fake.tree),
            report::project_change(&project, &player.project.files()),
        ];
        texts.push(format!("## {}\n{}{}", task.title, report.text(), changes.concat()));
    }
    Ok(masked(&texts.join("\n")))
}

/// Returns the tree that the task starts from.
fn begin(fake: &mut Fake, task: usize) -> converge_fake::Tree {
    (fake.ran, fake.writes, fake.script.now) = (Vec::new(), 0, Moment { task, after: 0 });
    fake.tree.now += TICK;
    fake.tree.clone()
}

fn has_acted(fake: &Fake) -> bool {
    fake.writes > 0 || !fake.ran.is_empty()
}
