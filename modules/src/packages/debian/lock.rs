//! Waiting for another program to let go of dpkg or apt.

use std::time::{Duration, Instant};

use converge_host::read::ProbeQuery;
use converge_host::{Command, Output};

use crate::prelude::*;

const PAUSE: Duration = Duration::from_secs(1);

/// Runs a command again and again while it finds a lock taken, and says who holds that.
pub fn when_unlocked(run: Run, task: &Task, seconds: u64) -> Run {
    let (task, mut waits_since) = (task.clone(), None);
    run.retrying(move |output| {
        let Some(holder) = lock_holder(output) else {
            waits_since = None;
            return Ok(None);
        };
        let is_first = waits_since.is_none();
        if waits_since.get_or_insert_with(Instant::now).elapsed().as_secs() >= seconds {
            let message = format!(
                "Failed to lock apt for exclusive operation: {holder} still holds the lock \
                 after {seconds} seconds; `lock_timeout` sets how long to wait"
            );
            return Err(Failure::new(message).with_output(output));
        }
        if is_first {
            let name = &task.host_name;
            task.warn(format!(
                "{name}: {holder} holds apt's lock; waiting up to {seconds} seconds"
            ));
        }
        Ok(Some(PAUSE))
    })
}

fn lock_holder(output: &Output) -> Option<String> {
    let signs = ["E: Could not get lock", "locked by another process"];
    let stderr = output.stderr_text();
    let is_about_a_lock = |line: &&str| signs.iter().any(|sign| line.contains(sign));
    // A package's script can meet a lock too, but then the work has begun and must not be repeated.
    let first_error = stderr.lines().find(|line| !line.starts_with(['W', 'N']));
    let line = first_error.filter(is_about_a_lock).filter(|_| !output.succeeded())?;
    let named = line.split_once("held by process ").or(line.split_once("process with pid "));
    Some(named.map_or("another process".into(), |(_, holder)| format!("process {holder}")))
}

/// Whether packages are being changed right now.
pub struct LockIsHeld;

impl ProbeQuery for LockIsHeld {
    type Answer = bool;

    fn command(&self) -> Command {
        Command::script(
            r#"inode=$(stat -c %i /var/lib/dpkg/lock-frontend) && grep -q ":$inode " /proc/locks"#,
        )
    }

    fn parse(&self, output: &Output) -> converge_host::Result<bool> {
        Ok(output.succeeded())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_the_holder() {
        let holder = |stderr: &str| {
            lock_holder(&Output { status: 100, stderr: stderr.into(), ..Output::default() })
        };
        let apt =
            "E: Could not get lock /var/lib/dpkg/lock-frontend. It is held by process 7 (apt)\n";
        assert_eq!(holder(apt).unwrap(), "process 7 (apt)");
        let dpkg = "dpkg: error: dpkg frontend lock was locked by another process with pid 7\n";
        assert_eq!(holder(dpkg).unwrap(), "process 7");
        assert_eq!(holder("E: Could not open lock file - open (13: Permission denied)\n"), None);
    }
}
