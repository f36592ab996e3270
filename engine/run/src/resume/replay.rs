//! Takes a task's result from the earlier run, if that still stands.

use std::sync::Arc;

use converge_lang::{Diagnostic, Result, Value};
use converge_project::HostName;
use converge_project::playbook::{Keyword, Task};

use super::earlier::Track;
use super::footprint::Input;
use super::probes::Past;
use super::record::{Attempt, Item, Role, Step, Wording};
use super::{Checkpoint, Digest, Done, Marks, Outcome, doubt, refusal};
use crate::Status;
use crate::task::{Finished, Recheck, Site};

pub(crate) enum Replay {
    Done(Box<Finished>),
    Due,
}

impl Checkpoint {
    pub fn is_resuming(&self) -> bool {
        !self.state.lock().earlier.tracks.is_empty()
    }

    /// The one of the hosts that is to run a task for all: the one that did before, if any. A task
    /// that is new must come before no host's steps.
    pub fn single<'a>(&self, hosts: &'a [HostName], site: &Site) -> &'a [HostName] {
        let state = &mut *self.state.lock();
        if state.earlier.tracks.is_empty() {
            return &hosts[..1];
        }
        let wording = state.wording(&site.task);
        let track = |host: &HostName| state.earlier.tracks.get(&**host);
        let has_run =
            |host: &HostName| track(host).is_some_and(|it| it.place_of(&wording).is_some());
        let has_begun = |host: &HostName| {
            track(host).is_some_and(|it| it.open.iter().any(|(open, _)| open.task == wording.text))
        };
        let is_ahead = |host: &HostName| track(host).is_some_and(|it| it.next_firm().is_some());
        let place = (hosts.iter().position(has_run))
            .or_else(|| hosts.iter().position(has_begun))
            .or_else(|| hosts.iter().position(is_ahead));
        std::slice::from_ref(&hosts[place.unwrap_or(0)])
    }

    /// With `is_guarded`, results have decided that the run came to the task.
    pub async fn replay(
        &self,
        site: &Arc<Site>,
        host: &HostName,
        is_guarded: bool,
    ) -> Result<Replay> {
        let role = Role::of(site);
        let step = role.map(|role| self.next_step(site, host, role)).transpose()?.flatten();
        let replay = match role.zip(step) {
            Some((role, step)) => self.check_step(site, host, role, step, is_guarded).await,
            None => self.check_due(site, host, role).await.map(|()| Replay::Due),
        };
        replay.map_err(|error| error.at(&site.task.span))
    }

    async fn check_due(&self, site: &Arc<Site>, host: &HostName, role: Option<Role>) -> Result<()> {
        let is_ahead = self.with_track(host, |track| track.next_firm().is_some()) == Some(true);
        let past = match role {
            // An include, say, which is no step but has led to some.
            None if is_ahead => Past::Acted,
            _ if is_ahead => Past::Aside,
            _ => Past::Due,
        };
        self.weigh_answers(site, host, past).await?;
        if role.is_none_or(|role| role == Role::Aside) {
            return Ok(());
        }
        if !self.is_forced() {
            site.runner.check_way_in(site, host).await?;
        }
        self.check_items(site, host).await
    }

    fn next_step(&self, site: &Site, host: &HostName, role: Role) -> Result<Option<Step>> {
        let state = &mut *self.state.lock();
        let wording = state.wording(&site.task);
        state.met.insert(host.clone());
        let Some(track) = state.earlier.tracks.get_mut(&**host) else { return Ok(None) };
        if let Some(place) = track.place_of(&wording) {
            state.replaying.insert(host.clone());
            track.taken += place + 1;
            return Ok(track.steps.drain(..=place).next_back());
        }
        match track.next_firm() {
            Some(_) if role == Role::Aside => {}
            Some(next) => {
                let what = format!("{host} ran `{}` at this place", next.name);
                return Err(edited(&what).at(&site.task.span));
            }
            None if role == Role::Aside && !track.steps.is_empty() => {}
            None => {
                track.steps.clear();
                if role != Role::Aside
                    && let Some(name) = track.skipped_other_than(site, &wording)
                {
                    let reason = format!(
                        "`{name}` was to be taken as done, and is not the next task of {host}"
                    );
                    return Err(
                        refusal(reason).hint("take the edit back, or pass `--repeat-unknown`")
                    );
                }
                state.replaying.remove(host);
            }
        }
        Ok(None)
    }

    async fn check_step(
        &self,
        site: &Arc<Site>,
        host: &HostName,
        role: Role,
        step: Step,
        is_guarded: bool,
    ) -> Result<Replay> {
        if !self.state.lock().wording(&site.task).has_meaning_of(&step.wording) {
            return match role {
                Role::Aside => Ok(self.redo(host)),
                _ => Err(edited(&format!("{host} ran `{}` with other arguments", step.name))),
            };
        }
        let past = match role {
            Role::Aside => Past::Aside,
            _ if step.changed => Past::Acted,
            _ => Past::Idle,
        };
        self.weigh_answers(site, host, past).await?;
        let lacks_secret = step.done.value(&self.secrets).is_none();
        let now = site.recheck(host, [&step.marks], lacks_secret).await;
        let finished = step.done.value(&self.secrets).map(|done| Done(done).into_finished());
        let difference = self.difference(site, &step.wording, &step.marks, &now);
        let name = &step.name;
        let finished = match (finished, difference) {
            (None, _) if role == Role::Aside => return Ok(self.redo(host)),
            (_, Some(_)) if role == Role::Aside && !self.is_forced() => return Ok(self.redo(host)),
            (None, _) => return Err(lost_secret(name)),
            (Some(finished), _) if finished.result.skipped && now.is_skipped => finished,
            (Some(_), Some(what)) if !self.is_forced() => {
                return Err(doubt(format!("{what} has changed since `{name}` used it on {host}")));
            }
            (Some(finished), _) => finished,
        };
        // A failure that was ignored or rescued has left nothing to hold the host to.
        if matches!(finished.result.status(), Status::Ok | Status::Changed) {
            self.check_host(site, host, &step.marks, &now).await?;
        }
        if !self.is_forced() && self.is_outdated(host, &now.visits, &finished).await? {
            return Ok(self.redo(host));
        }
        let is_heard = !now.visits.iter().any(|visit| site.runner.is_silent(visit));
        if !self.is_forced()
            && is_heard
            && !finished.result.skipped
            && let Some(fresh) = Box::pin(self.probe_again(site, host, &finished, is_guarded)).await
        {
            self.redo(host);
            return Ok(Replay::Done(Finished { marks: step.marks, ..fresh }.into()));
        }
        note_provenance(site, &finished);
        Ok(Replay::Done(finished.into()))
    }

    /// The step that was just taken from the checkpoint changes nothing, and is to give a fresh result.
    fn redo(&self, host: &HostName) -> Replay {
        let place = self.with_track(host, |track| track.taken.saturating_sub(1));
        self.state.lock().redoing.extend(place.map(|place| (host.clone(), place)));
        Replay::Due
    }

    /// Whether the host is known to have run this task next, as it may have gathered facts that are cached by now.
    pub fn expects(&self, host: &HostName, task: &Arc<Task>) -> bool {
        let state = &mut *self.state.lock();
        let next = state.earlier.tracks.get(&**host).and_then(|track| track.steps.front());
        next.map(|step| step.wording.text).is_some_and(|next| next == state.wording(task).text)
    }

    /// Of the items that the loop got done, keeps those that still stand.
    async fn check_items(&self, site: &Arc<Site>, host: &HostName) -> Result<()> {
        let take = |track: &mut Track| std::mem::take(&mut track.items);
        let is_loop = site.task.repeat.is_some();
        let items = is_loop.then(|| self.with_track(host, take)).flatten().unwrap_or_default();
        if items.is_empty() {
            return Ok(());
        }
        let lacks_secret = items.iter().any(|item| item.done.value(&self.secrets).is_none());
        let now = site.recheck(host, items.iter().map(|item| &item.marks), lacks_secret).await;
        let (call, name) = (self.state.lock().wording(&site.task).call, &site.info.name);
        let (mut standing, mut redone) = (Vec::new(), Vec::<Item>::new());
        for item in items {
            let difference = match item.wording.call == call {
                true => self.difference(site, &item.wording, &item.marks, &now),
                false => Some("the task".into()),
            };
            let is_lost = item.done.value(&self.secrets).is_none();
            match difference {
                // An item that declares a state can simply be planned again.
                _ if !item.marks.is_command && (is_lost || difference.is_some()) => {
                    redone.extend(item.changed.then_some(item));
                }
                _ if is_lost => return Err(lost_secret(name)),
                Some(_) if !item.changed => {}
                Some(what) if !self.is_forced() => {
                    let reason =
                        format!("{what} has changed since items of `{name}` ran on {host}");
                    return Err(doubt(reason));
                }
                _ => standing.push(item),
            }
        }
        if !self.is_forced() {
            for visit in &now.visits {
                site.runner.check_machine(visit, false).await?;
            }
        }
        let task = self.state.lock().wording(&site.task).text;
        let reopen = |Item { value, marks, .. }| {
            (
                Attempt {
                    task,
                    call,
                    name: name.clone(),
                    item: Some(value),
                    address: String::new(),
                    marks,
                },
                Outcome::Due,
            )
        };
        self.with_track(host, |track| {
            track.items = standing;
            track.open.extend(redone.into_iter().map(reopen));
        });
        Ok(())
    }

    async fn check_host(
        &self,
        site: &Site,
        host: &HostName,
        marks: &Marks,
        now: &Recheck,
    ) -> Result<()> {
        if self.is_forced() {
            return Ok(());
        }
        for visit in &now.visits {
            // Of several machines, it is not known which was changed.
            let is_journaled =
                marks.is_journaled && now.visits.iter().all(|it| it.name == visit.name);
            site.runner.check_machine(visit, is_journaled).await?;
            if let Some(what) = self.drift(host, visit, marks).await {
                let (task, name) = (&site.info.name, &visit.name);
                let reason = format!("{what} on {name} is no longer as `{task}` left it");
                return Err(doubt(reason));
            }
        }
        Ok(())
    }

    /// Names the first thing that the task used and that is not as it was.
    fn difference(
        &self,
        site: &Site,
        was: &Wording,
        marks: &Marks,
        now: &Recheck,
    ) -> Option<String> {
        if !self.state.lock().wording(&site.task).has_keywords_of(was) {
            return Some("a keyword around the task".into());
        }
        // A fresh checkout gives a folder's files new times.
        let is_excused = |input: &Input| matches!(input, Input::File(_)) && now.is_converged;
        let has_changed = |(input, digest): &(&Input, &Digest)| {
            now.marks.inputs.get(input).is_some_and(|now| now != *digest) && !is_excused(input)
        };
        marks.inputs.iter().find(has_changed).map(|(input, _)| input.to_string())
    }

    /// What an item of the loop that failed gave, with what it used.
    pub fn earlier_item(&self, host: &HostName, value: Digest) -> Option<Finished> {
        let item = self.with_track(host, |track| {
            Some(track.items.remove(track.items.iter().position(|item| item.value == value)?))
        })??;
        let finished = Done(item.done.value(&self.secrets)?).into_finished();
        Some(Finished { marks: item.marks, ..finished })
    }

    /// `Some` if the earlier run had begun this task or item, and not ended it well.
    pub fn take_open(
        &self,
        site: &Site,
        host: &HostName,
        item: Option<Digest>,
    ) -> Option<(Outcome, Marks)> {
        let state = &mut *self.state.lock();
        state.earlier.tracks.get(&**host).filter(|track| !track.open.is_empty())?;
        let wording = state.wording(&site.task);
        let open = &mut state.earlier.tracks.get_mut(&**host)?.open;
        let is_it = |(attempt, _): &(Attempt, _)| {
            attempt.item == item && is_same_task(attempt, site, &wording)
        };
        let place = open.iter().position(is_it)?;
        let (attempt, outcome) = open.remove(place);
        Some((outcome, attempt.marks))
    }

    /// Fails if a host had taken a step that this run never came to.
    pub fn check_all_taken(&self) -> Result<()> {
        let state = self.state.lock();
        for (host, track) in &state.earlier.tracks {
            if let Some(step) = track.next_firm().filter(|_| state.met.contains(&**host)) {
                return Err(edited(&format!("{host} ran `{}`, which is gone", step.name)));
            }
        }
        Ok(())
    }

    pub(super) fn with_track<T>(
        &self,
        host: &str,
        work: impl FnOnce(&mut Track) -> T,
    ) -> Option<T> {
        self.state.lock().earlier.tracks.get_mut(host).map(work)
    }

    fn is_forced(&self) -> bool {
        self.state.lock().is_forced
    }
}

impl Track {
    /// The next step that cannot be passed over.
    fn next_firm(&self) -> Option<&Step> {
        self.steps.iter().find(|step| step.role != Role::Aside)
    }

    /// The name of another command than this task, which the user has said is done.
    fn skipped_other_than(&self, site: &Site, wording: &Wording) -> Option<&str> {
        let mut skipped = self.open.iter().filter(|(_, outcome)| *outcome == Outcome::Skipped);
        Some(&skipped.find(|(attempt, _)| !is_same_task(attempt, site, wording))?.0.name)
    }

    /// Where this task is among the steps that may come next.
    fn place_of(&self, wording: &Wording) -> Option<usize> {
        let asides = self.steps.iter().take_while(|step| step.role == Role::Aside).count();
        self.steps.iter().take(asides + 1).position(|step| step.wording.text == wording.text)
    }
}

/// Content that the earlier run took from a host may be written by this one.
fn note_provenance(site: &Site, finished: &Finished) {
    let provenance = &site.runner.provenance;
    provenance.add_earlier(&finished.result.values, false);
    for result in finished.registered.unrendered().values().filter_map(Value::as_map) {
        provenance.add_earlier(result, true);
    }
}

/// The task may have been edited, and then its arguments or a name of its own tell.
fn is_same_task(attempt: &Attempt, site: &Site, wording: &Wording) -> bool {
    attempt.is_of(wording)
        || site.task.frame.own(Keyword::Name).is_some() && attempt.name == site.info.name
}

fn edited(what: &str) -> Diagnostic {
    refusal(format!("an earlier task has been edited, added or removed: {what}")).hint(
        "only tasks that no host has finished may change; take the edit back, or start a new run",
    )
}

fn lost_secret(task: &str) -> Diagnostic {
    refusal(format!("the result of `{task}` held a secret that cannot be read again"))
        .hint("secrets are not saved: give the run the same ones as before, or start a new run")
}
