//! The commands that are running, so that another thread can end them.

use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use converge_ops::ByteSlice;
use rustix::process::{Pid, Signal, kill_process, kill_process_group, test_kill_process_group};

/// Between SIGTERM and SIGKILL.
const GRACE: Duration = Duration::from_secs(2);
const PAUSE: Duration = Duration::from_millis(20);

#[derive(Default)]
pub struct Children(Mutex<State>);

#[derive(Default)]
struct State {
    /// Each leads a process group. Daemons of earlier commands are in other groups.
    running: Vec<Pid>,
    is_killed: bool,
}

struct Process {
    id: Pid,
    parent: Option<Pid>,
    group: Option<Pid>,
}

impl Children {
    pub fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        let mut state = self.state();
        if state.is_killed {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let child = command.spawn()?;
        state.running.push(Pid::from_child(&child));
        Ok(child)
    }

    pub fn forget(&self, child: &Child) {
        self.state().running.retain(|id| *id != Pid::from_child(child));
    }

    /// Ends their groups, and the descendants that have left those.
    pub fn kill(&self) {
        let groups = {
            let mut state = self.state();
            state.is_killed = true;
            state.running.clone()
        };
        let mut victims = with_descendants(&groups);
        signal(&groups, &victims, Signal::TERM);
        let started = Instant::now();
        while started.elapsed() < GRACE && is_any_left(&groups, &mut victims) {
            thread::sleep(PAUSE);
        }
        signal(&groups, &victims, Signal::KILL);
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn signal(groups: &[Pid], others: &[Pid], signal: Signal) {
    for group in groups {
        _ = kill_process_group(*group, signal);
    }
    for process in others {
        _ = kill_process(*process, signal);
    }
}

/// Drops the victims that are gone, since their numbers may be given out again.
fn is_any_left(groups: &[Pid], victims: &mut Vec<Pid>) -> bool {
    let living = living();
    if living.is_empty() {
        return groups.iter().any(|group| test_kill_process_group(*group).is_ok());
    }
    victims.retain(|id| living.iter().any(|process| process.id == *id));
    !victims.is_empty() || living.iter().any(|process| process.is_in(groups))
}

fn with_descendants(groups: &[Pid]) -> Vec<Pid> {
    let (mut others, mut found) = (living(), groups.to_vec());
    loop {
        let belongs = |process: &mut Process| {
            process.is_in(groups) || process.parent.is_some_and(|parent| found.contains(&parent))
        };
        let more: Vec<_> = others.extract_if(.., belongs).map(|process| process.id).collect();
        if more.is_empty() {
            return found;
        }
        found.extend(more);
    }
}

/// Empty on a system without `/proc`.
fn living() -> Vec<Process> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let ids = entries.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?));
    ids.filter_map(Process::read).collect()
}

impl Process {
    fn read(id: Pid) -> Option<Self> {
        let line = fs::read(format!("/proc/{}/stat", id.as_raw_nonzero())).ok()?;
        let (_, after_name) = line.rsplit_once_str(") ")?;
        let mut fields = after_name.to_str().ok()?.split(' ');
        fields.next().filter(|state| *state != "Z")?;
        let mut number = || Pid::from_raw(fields.next()?.parse::<i32>().ok()?.max(0));
        Some(Self { id, parent: number(), group: number() })
    }

    fn is_in(&self, groups: &[Pid]) -> bool {
        self.group.is_some_and(|group| groups.contains(&group))
    }
}
