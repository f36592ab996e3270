//! Whether what a finished task managed has been changed since the run stopped.
//!
//! That the task would act again proves nothing, since it may not be idempotent, or a later one may
//! have built on it. So a file also has to be newer than the run's last step.

use std::path::Path;

use converge_contract::Effect;
use converge_contract::{StateChange, Subject};
use converge_host::journal::next_moment;
use converge_host::read::{Attempt, Clock, Stat, StatOf};
use converge_host::write::FileAction;
use converge_host::{Endpoint, Reader};
use converge_lang::{Result, Value, secrets};
use converge_project::HostName;

use super::earlier::Afterwards;
use super::{Trail, doubt};
use crate::task::{Finished, Visit};

struct Change {
    /// What is at the path.
    now: Option<Stat>,
    /// Otherwise it came so close to the run's end that it may be the run's own.
    is_sure: bool,
}

impl Trail {
    /// Names the first thing that has.
    pub(super) async fn drift(&self, host: &HostName, visit: &Visit) -> Option<String> {
        let mut paths = Vec::from_iter(visit.failed_at.clone());
        for effect in &visit.effects {
            match effect {
                Effect::File(change) if !matches!(change.action, FileAction::SetTimes { .. }) => {
                    paths.push(change.path.clone());
                }
                Effect::State(change) if is_settled_once(change) => {
                    let name = Self::touched_by(effect)?;
                    if !self.afterwards(host, &visit.host, |it| it == name)?.is_touched {
                        return Some(format!("the {name}"));
                    }
                }
                _ => {}
            }
        }
        for path in paths {
            if self.change_to(host, &visit.host, &path).await.is_some() {
                return Some(format!("`{path}`"));
            }
        }
        let product = visit.product.as_ref()?;
        let now = self.change_to(host, &visit.host, &product.path).await?.now;
        now.is_none_or(|now| product.is_written && now.is_file())
            .then(|| format!("`{}`", product.path))
    }

    /// Whether a task that only reads would find something else now. Fails if that may be the run's own doing.
    pub(super) async fn is_outdated(
        &self,
        host: &HostName,
        visits: &[Visit],
        finished: &Finished,
    ) -> Result<bool> {
        let registered = Value::from(finished.registered.unrendered());
        for visit in visits {
            for path in &visit.reads {
                let Some(Change { now, is_sure }) = self.change_to(host, &visit.host, path).await
                else {
                    continue;
                };
                let then = description(&registered, path);
                let was_folder = then.and_then(|it| it.get("isdir")).is_some_and(Value::is_truthy);
                match now {
                    Some(now) if now.is_directory() && was_folder => {}
                    Some(_) if is_sure => return Ok(true),
                    Some(_) => {
                        let name = &visit.name;
                        return Err(doubt(format!(
                            "`{path}` on {name} changed just as the run ended"
                        )));
                    }
                    None if then.is_none() => {}
                    None => {
                        return Err(doubt(format!(
                            "`{path}` on {} is gone since it was read",
                            visit.name
                        )));
                    }
                }
            }
        }
        Ok(false)
    }

    /// How the trail names what an effect changes.
    pub fn touched_by(effect: &Effect) -> Option<String> {
        match effect {
            Effect::File(change) => Some(secrets::redact(&change.path)),
            Effect::State(_) => {
                Some(secrets::redact(effect.summary().1.trim_end_matches(".service")))
            }
            _ => None,
        }
    }

    fn afterwards(
        &self,
        name: &str,
        host: &Reader,
        is_it: impl Fn(&str) -> bool,
    ) -> Option<Afterwards> {
        self.state.lock().earlier.afterwards(name, &host.endpoint().address(), is_it)
    }

    /// `Some` if the path may have been changed since the run stopped.
    async fn change_to(&self, name: &HostName, host: &Reader, path: &str) -> Option<Change> {
        let as_kept = secrets::redact(path);
        let Afterwards { at: stopped, is_touched, is_open } =
            self.afterwards(name, host, |later| Path::new(&as_kept).starts_with(later))?;
        let upwards = Path::new(path).ancestors().filter_map(Path::to_str);
        let upwards = upwards.map(|path| if path.is_empty() { "." } else { path });
        let upwards: Vec<_> = upwards.map(|path| Attempt(StatOf::path(path))).collect();
        let stats = host.read(upwards).await.ok()?;
        let (depth, nearest) =
            stats.into_iter().enumerate().find_map(|(depth, stat)| Some((depth, stat.ok()??)))?;
        // A folder's time also changes with what it holds.
        let is_explained = is_open || is_touched && (depth > 0 || nearest.is_directory());
        if is_explained {
            return None;
        }
        let (earliest, latest) = by_clock_of(host, stopped).await?;
        let is_sure = nearest.changed > latest;
        (nearest.changed > earliest)
            .then(|| Change { now: (depth == 0).then_some(nearest), is_sure })
    }
}

/// The bounds of a moment of the run on the host's clock.
async fn by_clock_of(host: &Reader, moment: u64) -> Option<(f64, f64)> {
    if matches!(host.endpoint(), Endpoint::Local(_)) {
        return Some((moment as f64 / 1e6, moment as f64 / 1e6));
    }
    let elapsed = || next_moment().saturating_sub(moment) as f64 / 1e6;
    let (before, now) = (elapsed(), host.read(Clock).await.ok()?);
    Some((now - elapsed(), now - before))
}

/// The part of a result that says that the path was there: `stat`'s or `slurp`'s.
fn description<'a>(value: &'a Value, path: &str) -> Option<&'a Value> {
    let is_named = |key| value.get(key).and_then(Value::as_str) == Some(path);
    match value {
        Value::Map(_) if is_named("path") && value.get("isdir").is_some() || is_named("source") => {
            Some(value)
        }
        Value::Map(map) => map.values().find_map(|member| description(member, path)),
        Value::List(items) => items.iter().find_map(|item| description(item, path)),
        _ => None,
    }
}

/// Unlike a restart or an upgrade, it would not be planned again on a host that was left alone.
fn is_settled_once(StateChange { subject, before, after, .. }: &StateChange) -> bool {
    match subject {
        Subject::Unit => {
            let state = after.as_ref().and_then(|after| after.get("state")).and_then(Value::as_str);
            !matches!(state, Some("restarted" | "reloaded"))
        }
        Subject::Package | Subject::User | Subject::Group => before.is_some() != after.is_some(),
        Subject::Other(_) => false,
    }
}
