//! Whether what a finished task managed has been changed since the run stopped.
//!
//! That the task would act again proves nothing, since it may not be idempotent, or a later one may
//! have built on it. So a file also has to be newer than the run's last step.

use std::path::Path;

use converge_host::journal::next_moment;
use converge_host::read::{Attempt, Probe, StatOf};
use converge_host::write::FileAction;
use converge_host::{Command, Reader};
use converge_lang::Value;
use converge_modules::Effect;
use converge_modules::contract::{StateChange, Subject};
use converge_project::HostName;

use super::Trail;
use super::earlier::Afterwards;
use crate::task::Visit;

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
            if self.has_changed(host, &visit.host, &path).await == Some(true) {
                return Some(format!("`{path}`"));
            }
        }
        None
    }

    /// How the trail names what an effect changes.
    pub fn touched_by(effect: &Effect) -> Option<String> {
        match effect {
            Effect::File(change) => Some(change.path.clone()),
            Effect::State(_) => Some(effect.summary().1.trim_end_matches(".service").to_owned()),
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

    async fn has_changed(&self, name: &HostName, host: &Reader, path: &str) -> Option<bool> {
        let Afterwards { at: stopped, is_touched, is_open } =
            self.afterwards(name, host, |later| Path::new(path).starts_with(later))?;
        let upwards = Path::new(path).ancestors().filter_map(Path::to_str);
        let upwards: Vec<_> = upwards.map(|path| Attempt(StatOf::path(path))).collect();
        let clock = Probe(Command::new(["date", "+%s.%N"]).in_its_turn());
        let (stats, clock) = host.read((upwards, clock)).await.ok()?;
        let elapsed = next_moment().saturating_sub(stopped) as f64 / 1e6;
        // Without fractions of a second the stop seems earlier, which errs on the safe side.
        let clock = clock.stdout_text();
        let now: f64 = clock
            .trim()
            .parse()
            .or_else(|_| clock.split('.').next().unwrap_or_default().parse())
            .ok()?;
        let (depth, nearest) =
            stats.into_iter().enumerate().find_map(|(depth, stat)| Some((depth, stat.ok()??)))?;
        // A folder's time also changes with what it holds.
        let is_explained = is_open || is_touched && (depth > 0 || nearest.is_directory());
        Some(!is_explained && nearest.changed > now - elapsed)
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
