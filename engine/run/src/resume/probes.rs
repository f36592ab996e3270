//! Asks again what finished tasks have asked of a host, and holds other tasks against the answers.

use std::sync::Arc;

use converge_lang::{Result, Value};
use converge_project::HostName;
use converge_project::playbook::Keyword;

use super::footprint::Input;
use super::readings::{self, Cause, Key};
use super::record::Role;
use super::{Checkpoint, Done, doubt};
use crate::Status;
use crate::task::{Answer, Finished, Site};

/// What the earlier run made of a task.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Past {
    Due,
    /// It is done, and has changed nothing.
    Idle,
    Acted,
    /// It is done, and could only print, fail or set variables.
    Aside,
}

impl Checkpoint {
    /// Returns the new result if that is sure to be the one that an unbroken run would get.
    pub(super) async fn probe_again(
        &self,
        site: &Arc<Site>,
        host: &HostName,
        then: &Finished,
        is_guarded: bool,
    ) -> Option<Finished> {
        let mut changed = readings::set_by(then, owner(site, host));
        let Answer::Given(now) = self.answer(site, host, is_guarded).await? else {
            let text = format!("`{}` may give another answer on {host} by now", site.info.name);
            let cause = Cause { text: text.into(), is_sure: false };
            for (key, (then, is_fact)) in changed {
                self.add_reading(key, [&then, &Value::Null], is_fact, &cause);
            }
            return None;
        };
        let now = now.into_finished();
        let fresh = readings::set_by(&now, owner(site, host));
        changed.retain(|key, (value, _)| {
            fresh.get(key).is_some_and(|(now, _)| !readings::is_alike(&key.1, value, now))
        });
        if changed.is_empty() {
            return None;
        }
        let is_plain = now.result.status() == Status::Ok
            && !now.result.hidden
            && site.task.frame.own(Keyword::Until).is_none()
            && changed.values().all(|(_, is_fact)| !is_fact);
        if is_plain && self.has_led_to_nothing(changed.keys()) {
            return Some(now);
        }
        let seen_later = self.facts_gathered_later(host, owner(site, host));
        let text = format!("`{}` gives another answer on {host} than it did", site.info.name);
        let cause = Cause { text: text.into(), is_sure: true };
        for (key, (then, is_fact)) in changed {
            let now = &fresh[&key].0;
            let is_it =
                |(other, seen): &(Key, _)| *other == key && readings::is_alike(&key.1, seen, now);
            // Then it changed while the run was still going.
            if !seen_later.iter().any(is_it) {
                self.add_reading(key, [&then, now], is_fact, &cause);
            }
        }
        None
    }

    fn add_reading(&self, key: Key, values: [&Value; 2], is_fact: bool, cause: &Cause) {
        Arc::make_mut(&mut self.state.lock().readings).add(key, values, is_fact, cause);
    }

    /// The host is asked once, before any is changed.
    async fn answer(&self, site: &Arc<Site>, host: &HostName, is_guarded: bool) -> Option<Answer> {
        let key = (host.clone(), self.with_track(host, |track| track.taken)?);
        if let Some(known) = self.state.lock().answers.get(&key) {
            return known.clone();
        }
        let answer = site.ask_again(host, is_guarded).await;
        self.state.lock().answers.insert(key, answer.clone());
        answer
    }

    /// Whether the run has changed no host from here on, and no task has relied on these variables.
    fn has_led_to_nothing<'a>(&self, keys: impl Iterator<Item = &'a Key>) -> bool {
        let inputs: Vec<_> = keys.map(|(_, name)| Input::Variable(name.clone())).collect();
        self.state.lock().earlier.tracks.values().all(|track| {
            let mut firm = track.steps.iter().filter(|step| step.role != Role::Aside);
            track.items.is_empty()
                && track.open.is_empty()
                && !firm.any(|step| {
                    step.changed || inputs.iter().any(|it| step.marks.inputs.contains_key(it))
                })
        })
    }

    fn facts_gathered_later(&self, host: &HostName, owner: Option<&HostName>) -> Vec<(Key, Value)> {
        let later = self.with_track(host, |track| {
            Vec::from_iter(track.steps.iter().filter_map(|step| step.done.value(&self.secrets)))
        });
        let set_by = |done| readings::set_by(&Done(done).into_finished(), owner);
        let all = later.into_iter().flatten().flat_map(set_by);
        all.filter(|(_, (_, is_fact))| *is_fact).map(|(key, (value, _))| (key, value)).collect()
    }

    /// Fails if it matters to the task whether it gets the old answers or the new ones.
    pub(super) async fn weigh_answers(
        &self,
        site: &Arc<Site>,
        host: &HostName,
        past: Past,
    ) -> Result<()> {
        let readings = self.state.lock().readings.clone();
        if readings.is_empty() {
            return Ok(());
        }
        let (now, causes) = site.trial(host, readings).await;
        let Some(cause) = causes.iter().max_by_key(|cause| cause.is_sure) else { return Ok(()) };
        let (then, _) = site.trial(host, Arc::default()).await;
        let sets_more = now.variables.keys().any(|name| then.variables.get(name).is_none());
        let is_harmless = match past {
            Past::Due => {
                then.calls == now.calls && !sets_more && (cause.is_sure || then.calls.is_empty())
            }
            _ if !cause.is_sure => true,
            Past::Idle | Past::Acted => now.calls.iter().all(|call| then.calls.contains(call)),
            Past::Aside => !sets_more,
        };
        if !is_harmless {
            return Err(doubt(format!("{}, and `{}` depends on that", cause.text, site.info.name)));
        }
        // The old answer called for this work, and the new one says that it is done.
        if past == Past::Acted && cause.is_sure && now.calls.len() < then.calls.len() {
            Arc::make_mut(&mut self.state.lock().readings).forget(&causes);
        }
        for (name, then) in &then.variables {
            let now = now.variables.get(name).cloned().unwrap_or_default();
            if now != *then {
                let key = (owner(site, host).cloned(), name.to_string());
                self.add_reading(key, [then, &now], false, cause);
            }
        }
        Ok(())
    }
}

/// The host that gets the task's variables, unless several may.
fn owner<'a>(site: &Site, host: &'a HostName) -> Option<&'a HostName> {
    site.task.frame.nearest_first(Keyword::RunOnce).next().is_none().then_some(host)
}
