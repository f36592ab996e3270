//! Whether what a finished task managed has been changed since the run stopped.
//!
//! That the task would act again proves nothing, since it may not be idempotent, or a later one may
//! have built on it. So a file also has to be newer than the run's last step, or older than its first.

use std::path::Path;
use std::time::UNIX_EPOCH;

use converge_contract::{Effect, StateChange, Subject, paths};
use converge_host::journal::{Run, next_moment};
use converge_host::read::{Attempt, Clock, Stat, StatOf};
use converge_host::write::{FileAction, FileChange, Source};
use converge_host::{Endpoint, Reader};
use converge_lang::{Result, Value, secrets};
use converge_project::HostName;

use super::earlier::Afterwards;
use super::log::TICK;
use super::{Checkpoint, Marks, doubt};
use crate::task::{Finished, Visit};

const ACCOUNT_FILES: [&str; 3] = ["/etc/passwd", "/etc/group", "/etc/shadow"];

struct Change {
    /// What is at the path.
    now: Option<Stat>,
    /// Otherwise it came so close to the run's end that it may be the run's own.
    is_sure: bool,
}

impl Checkpoint {
    /// Names the first thing that has. `marks` are those of the task when it ran.
    pub(super) async fn drift(
        &self,
        host: &HostName,
        visit: &Visit,
        marks: &Marks,
    ) -> Option<String> {
        for effect in &visit.effects {
            let drift = match effect {
                Effect::File(change) => self.file_drift(host, visit, change).await,
                Effect::State(change) => {
                    let name = Self::touched_by(effect)?;
                    let has_drifted = self.state_drift(host, &visit.host, change, &name, marks);
                    has_drifted.await.then(|| format!("the {name}"))
                }
                _ => None,
            };
            if drift.is_some() {
                return drift;
            }
        }
        if let Some(path) = &visit.failed_at
            && self.change_to(host, &visit.host, path).await.is_some()
        {
            return Some(format!("`{path}`"));
        }
        let product = visit.product.as_ref()?;
        let now = self.change_to(host, &visit.host, &product.path).await?.now;
        now.is_none_or(|now| product.is_written && now.is_file())
            .then(|| format!("`{}`", product.path))
    }

    async fn file_drift(
        &self,
        host: &HostName,
        visit: &Visit,
        change: &FileChange,
    ) -> Option<String> {
        let (path, mut sources) = (&change.path, Vec::new());
        match &change.action {
            FileAction::SetTimes { .. } => return None,
            FileAction::Write(write) => {
                sources.extend(visit.sources.iter().map(String::as_str));
                // One of several may be gone, which only its folder shows.
                sources.extend(visit.sources.first().map(|first| paths::parent(first)));
                if let Source::Host(source) = &write.content {
                    sources.push(source);
                }
            }
            _ => {}
        }
        if self.change_to(host, &visit.host, path).await.is_some()
            || sources.is_empty() && self.predates_run(host, &visit.host, path).await == Some(true)
        {
            return Some(format!("`{path}`"));
        }
        for source in sources {
            if self.change_to(host, &visit.host, source).await.is_some() {
                return Some(format!("`{source}`, the source of `{path}`,"));
            }
        }
        None
    }

    /// `name` is how the checkpoint knows the thing.
    async fn state_drift(
        &self,
        host: &HostName,
        reader: &Reader,
        change: &StateChange,
        name: &str,
        marks: &Marks,
    ) -> bool {
        // A later task may have worked on a part of it, or removed the folder that it was in.
        let concerns = |later: &str| {
            later.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
                || Path::new(&change.name).starts_with(later)
        };
        if self.afterwards(host, reader, concerns).is_none_or(|it| it.is_touched) {
            return false;
        }
        if is_settled_once(change, !marks.is_command && !marks.touched.contains(name)) {
            return true;
        }
        let is_account = matches!(change.subject, Subject::User | Subject::Group);
        for file in ACCOUNT_FILES.iter().filter(|_| is_account) {
            if self.change_to(host, reader, file).await.is_some() {
                return true;
            }
        }
        false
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

    /// How the checkpoint names what an effect changes.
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
        let way = way_to(host, path).await?;
        let (depth, nearest) = nearest(&way)?;
        // A folder's time also changes with what it holds.
        let is_explained = is_open || is_touched && (depth > 0 || nearest.is_directory());
        if is_explained {
            return None;
        }
        let links = way.iter().flatten().filter(|stat| stat.is_link());
        let changed = links.map(|link| link.changed).fold(nearest.changed, f64::max);
        let (earliest, latest) = by_clock_of(host, stopped).await?;
        let now = (depth == 0).then(|| nearest.clone());
        (changed > earliest).then_some(Change { now, is_sure: changed > latest })
    }

    /// What the run neither wrote nor found right has come there by a rename or a mount above it.
    async fn predates_run(&self, name: &HostName, host: &Reader, path: &str) -> Option<bool> {
        let as_kept = secrets::redact(path);
        if self.afterwards(name, host, |later| Path::new(&as_kept).starts_with(later))?.is_touched {
            return Some(false);
        }
        let id = self.state.lock().log.as_ref()?.run.id();
        let started = Run::start_of(&id)?.duration_since(UNIX_EPOCH).ok()?;
        let way = way_to(host, path).await?;
        // A link says nothing of what the run has done where it leads.
        let changed = nearest(&way).filter(|(_, stat)| !stat.is_link())?.1.changed;
        let (earliest, _) = by_clock_of(host, started.as_micros() as u64).await?;
        // Some file systems and programs give whole seconds.
        let lag = if changed.fract() == 0.0 { 1.0 } else { TICK.as_secs_f64() };
        Some(changed + lag < earliest)
    }
}

/// What is at the path, and at each folder above it.
async fn way_to(host: &Reader, path: &str) -> Option<Vec<Option<Stat>>> {
    let upwards = Path::new(path).ancestors().filter_map(Path::to_str);
    let upwards = upwards.map(|path| if path.is_empty() { "." } else { path });
    let upwards: Vec<_> = upwards.map(|path| Attempt(StatOf::path(path))).collect();
    let stats = host.read(upwards).await.ok()?;
    Some(stats.into_iter().map(|stat| stat.ok().flatten()).collect())
}

fn nearest(way: &[Option<Stat>]) -> Option<(usize, &Stat)> {
    way.iter().enumerate().find_map(|(depth, stat)| Some((depth, stat.as_ref()?)))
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
/// `was_right` says that the task found nothing to do about it when it ran.
fn is_settled_once(
    StateChange { subject, before, after, .. }: &StateChange,
    was_right: bool,
) -> bool {
    let [was, state] = [before, after].map(|it| it.as_ref()?.get("state")?.as_str());
    let comes_or_goes = before.is_some() != after.is_some();
    match subject {
        _ if matches!(state, Some("restarted" | "reloaded" | "recreated")) => false,
        Subject::Unit => true,
        Subject::Package => comes_or_goes,
        Subject::User | Subject::Group => comes_or_goes || was_right,
        Subject::Other(_) => comes_or_goes || was_right || state != was,
    }
}
