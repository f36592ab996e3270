//! One play: its hosts, their batches, and the strategy that takes each batch through it.

mod batch;
mod dispatch;
mod flow;
mod handlers;
mod holding;
mod hosts;
mod includes;
mod meta;
mod prompts;
mod slicing;

use std::sync::Arc;

use batch::Batch;
use converge_lang::template::Templar;
use converge_lang::{Diagnostic, Node, Result, secrets};
use converge_project::HostName;
use converge_project::playbook::{Keyword, Play, Step, Strategy};
use futures::future::join_all;
use slicing::Share;
use tokio::sync::Semaphore;

use crate::runner::Flow;
use crate::task::Keywords;
use crate::variables::PlayVariables;
use crate::{Event, Runner};

/// What ends early, besides the batch itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stop {
    Play,
    Playbook,
}

pub struct Preview {
    pub name: String,
    pub patterns: Vec<String>,
    pub hosts: Vec<HostName>,
    /// False if `--target` leaves it no host but a localhost that was spared.
    pub is_targeted: bool,
    /// Whether it has hosts that `--slice` leaves to other controllers, and whether they are spread over several.
    pub has_hosts_elsewhere: bool,
    is_sliced: bool,
    share: Option<Share>,
    pub templar: Templar,
}

pub(crate) fn preview(variables: &Arc<PlayVariables>) -> Result<Preview> {
    let (play, templar) = (&variables.play, variables.templar()?);
    let patterns =
        variables.render_choice("hosts", &templar, |templar| hosts::patterns(play, templar))?;
    let runner = &variables.runner;
    let (mut hosts, is_targeted) = hosts::select(runner, &patterns)?;
    let is_sliced =
        runner.options.slice.is_some_and(|slice| slice.divides(&hosts, &runner.elsewhere));
    let share = runner.options.slice.map(|slice| Share::of(play, &hosts, slice, runner));
    let is_elsewhere =
        |host: &mut HostName| share != Some(Share::Guard) && runner.elsewhere.contains(host);
    let has_hosts_elsewhere = hosts.extract_if(.., is_elsewhere).count() > 0;
    let name = match play.frame.own(Keyword::Name) {
        Some(name) => render_name(name, &templar),
        None => patterns.join(","),
    };
    Ok(Preview {
        name,
        patterns,
        hosts,
        is_targeted,
        has_hosts_elsewhere,
        is_sliced,
        share,
        templar,
    })
}

pub(crate) fn uses_target(variables: &Arc<PlayVariables>) -> bool {
    variables.templar().is_ok_and(|templar| hosts::uses_target(&variables.play, &templar))
}

pub(crate) async fn run(runner: &Arc<Runner>, play: &Arc<Play>) -> Flow<Option<Stop>> {
    runner.connections.begin_play();
    runner.unknowns.forget_exits();
    let prompted = prompts::ask(runner, play).await?;
    let preview = preview(&PlayVariables::new(runner, play, prompted.clone()))?;
    let broken = preview.broken_by_slices(play);
    if !broken.is_empty() {
        return Err(broken);
    }
    let Preview { name, patterns, hosts, is_sliced, templar, .. } = preview;
    // Only now is it known whether earlier plays made the groups that the patterns name.
    runner.inventory.read().select_any(&patterns)?;
    let keywords = Keywords::new(&play.frame, &templar);
    let strategy = strategy(runner, play, &keywords)?;
    let (name, span, variables) = (&name, &play.span, play.frame.play_vars().map(Arc::as_ref));
    if hosts.is_empty() {
        runner.notify(Event::PlayStarted { name, span, variables, batch: 1, hosts: &[] });
        runner.notify(Event::NoHostsMatched);
    }
    let ordered = hosts::ordered(hosts.clone(), &keywords)?;
    let batches = hosts::batches(&ordered, keywords.value(Keyword::Serial)?, play)?;
    for (batch, members) in (1..).zip(batches) {
        runner.notify(Event::PlayStarted { name, span, variables, batch, hosts: members });
        if !contains_start(runner, play) {
            continue;
        }
        let batch = Batch::new(
            PlayVariables::new(runner, play, prompted.clone()),
            &hosts,
            members,
            &keywords,
            is_sliced,
        )?;
        let flow = run_batch(&batch, strategy).await;
        batch.close(flow.is_ok());
        flow?;
        match batch.stop() {
            None if !runner.is_interrupted() => {}
            stop => return Ok(stop),
        }
    }
    Ok(None)
}

async fn run_batch(batch: &Arc<Batch>, strategy: Strategy) -> Flow {
    if strategy == Strategy::Linear {
        // On one of the runtime's own threads, a task is handed to its hosts without waking another.
        let batch = batch.clone();
        let play = tokio::spawn(async move { batch.run_play(batch.hosts.clone()).await });
        return play.await.map_err(crashed)?;
    }
    let limit =
        if strategy == Strategy::HostPinned { batch.runner().options.forks } else { usize::MAX };
    let places = Arc::new(Semaphore::new(limit.clamp(1, Semaphore::MAX_PERMITS)));
    let alone = |host: &HostName| {
        let (batch, host, places) = (batch.clone(), host.clone(), places.clone());
        tokio::spawn(async move {
            let _place = places.acquire().await;
            batch.run_play(vec![host]).await
        })
    };
    join_all(batch.hosts.iter().map(alone))
        .await
        .into_iter()
        .try_for_each(|flow| flow.map_err(crashed)?)
}

fn crashed(error: tokio::task::JoinError) -> Vec<Diagnostic> {
    Diagnostic::invalid(format!("internal error: {error}")).hint("this is a bug in converge").into()
}

fn strategy(runner: &Runner, play: &Play, keywords: &Keywords) -> Result<Strategy> {
    let name = keywords
        .text(Keyword::Strategy)?
        .unwrap_or_else(|| runner.project.settings.strategy.clone());
    let span = play.frame.own(Keyword::Strategy).map(|node| node.span.clone()).unwrap_or_default();
    Strategy::named(&name, &span, runner.project.warnings())
}

/// False while `--start-at-task` waits for a task that is not in this play.
fn contains_start(runner: &Runner, play: &Play) -> bool {
    let Some(wanted) = runner.start_at.lock().clone() else { return true };
    let mut is_found = flow::is_named(&play.gather_facts, &wanted);
    for section in &play.sections {
        Step::for_each_task(section, &mut |task| is_found |= flow::is_named(task, &wanted));
    }
    is_found
}

/// The text of a name, or the template itself if it cannot be rendered yet.
fn render_name(name: &Node, templar: &Templar) -> String {
    secrets::mask(&templar.render(name).unwrap_or_else(|_| name.unrendered()).to_string())
        .into_owned()
}
