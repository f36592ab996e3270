//! Keeps two runs from changing one host at the same time.

pub(crate) mod ancestry;
mod local;

use std::collections::HashMap;
use std::fs::File;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use converge_connect::transport::{Channel, Chunk, Transport};
use converge_connect::{Network, SHELL, START_LIMIT, ssh};
use converge_lang::shell::quote;
use parking_lot::Mutex;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

use crate::error::{HostError, Result};

const SOURCE: &str = include_str!("lock.sh");
const ANSWER: &str = "\nconverge-lock: ";
const MOST_NOISE: usize = 1 << 20;
const PATIENCE: Duration = Duration::from_secs(60);
/// Time for another name of the machine to note the lock, or for the last run's to go.
const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
/// A shorter wait is not worth a warning.
const QUIET_WAIT: Duration = Duration::from_secs(2);
/// Well within the silence after which the host lets go.
const HEARTBEAT: Duration = Duration::from_secs(15);

/// The locks of one run.
pub(crate) struct Locks {
    /// How other runs are to name this one.
    holder: String,
    /// By machine, so that two names for one share a lock.
    held: Mutex<HashMap<String, Weak<Lock>>>,
}

/// A host that is to be locked.
pub(crate) struct Target<'a> {
    pub transport: &'a dyn Transport,
    pub name: &'a str,
    pub is_local: bool,
}

/// Released when dropped.
pub(crate) enum Lock {
    /// A shell on the host holds it, for as long as this task keeps that alive.
    Remote(JoinHandle<()>),
    Local {
        _held: File,
    },
    /// The host cannot lock, or a run that has started this one holds it.
    NotHeld,
}

/// What came of trying to lock a machine, which is named in the same way by all.
enum Attempt {
    Held(Lock, String),
    Busy(String),
    Unable,
}

impl Lock {
    pub fn is_lost(&self) -> bool {
        matches!(self, Self::Remote(keeper) if keeper.is_finished())
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if let Self::Remote(keeper) = self {
            keeper.abort();
        }
    }
}

impl Locks {
    pub fn new() -> Self {
        let user = ssh::local_user().unwrap_or_default();
        let (process, now) = (std::process::id(), chrono::Utc::now().format("%F %T UTC"));
        let holder = format!("{user}{} started {now})", signature(process));
        Self { holder, held: Mutex::default() }
    }

    pub async fn take(&self, host: &Target<'_>, network: &Network) -> Result<Arc<Lock>> {
        let (started, name) = (Instant::now(), host.name);
        let mut pause = FIRST_PAUSE;
        loop {
            if let Some(lock) = self.try_take(host, network).await? {
                return Ok(lock);
            }
            if pause > FIRST_PAUSE {
                let holder = match self.call(host, "_cv_who").await?.0 {
                    unseen if unseen.is_empty() => "another run".to_owned(),
                    holder if is_ancestor(&holder) => return Ok(Arc::new(Lock::NotHeld)),
                    holder => format!("the run of {holder}"),
                };
                if started.elapsed() > PATIENCE {
                    return Err(HostError::unreachable(format!(
                        "{name} is still locked by {holder}. Wait for it to end, or pass `--no-lock`"
                    )));
                }
                if started.elapsed() > QUIET_WAIT {
                    network.warn(format!("waiting up to a minute for {name}, locked by {holder}"));
                }
            }
            sleep(pause).await;
            pause = (pause * 2).min(LONGEST_PAUSE);
        }
    }

    async fn try_take(&self, host: &Target<'_>, network: &Network) -> Result<Option<Arc<Lock>>> {
        let attempt = if host.is_local { local::attempt() } else { self.attempt(host).await? };
        let mut held = self.held.lock();
        Ok(match attempt {
            Attempt::Held(lock, machine) => {
                let lock = Arc::new(lock);
                held.insert(machine, Arc::downgrade(&lock));
                Some(lock)
            }
            Attempt::Busy(machine) => {
                held.get(&machine).and_then(Weak::upgrade).filter(|lock| !lock.is_lost())
            }
            Attempt::Unable => {
                let name = host.name;
                network.warn(format!("{name} has no `flock`, so other runs are not kept off it"));
                Some(Arc::new(Lock::NotHeld))
            }
        })
    }

    async fn attempt(&self, host: &Target<'_>) -> Result<Attempt> {
        let (answer, channel) = self.call(host, "_cv_take").await?;
        Ok(match answer.split_once(' ') {
            Some(("held", machine)) => {
                Attempt::Held(Lock::Remote(tokio::spawn(keep(channel))), machine.to_owned())
            }
            Some(("busy", machine)) => Attempt::Busy(machine.to_owned()),
            _ => Attempt::Unable,
        })
    }

    /// Calls a function of `lock.sh` in a shell of its own, and returns its answer.
    async fn call(&self, host: &Target<'_>, function: &str) -> Result<(String, Channel)> {
        let mut channel = host.transport.open(format!("exec {SHELL}")).await?;
        let folder = host.is_local.then(local::folder);
        let (folder, holder) = (folder.unwrap_or_default(), quote(&self.holder));
        channel.send(format!("_cv_place={}\n{SOURCE}{function} {holder}\n", quote(&folder))).await;
        let answer = timeout(START_LIMIT, answer(&mut channel)).await.ok().flatten();
        let silent =
            || HostError::unreachable("logged in, but the host did not answer about its lock");
        Ok((answer.ok_or_else(silent)?, channel))
    }
}

/// The part of a holder's name that says which process of which controller it is.
fn signature(process: u32) -> String {
    format!("@{} (process {process},", rustix::system::uname().nodename().to_string_lossy())
}

fn is_ancestor(holder: &str) -> bool {
    ancestry::ancestors().into_iter().any(|process| holder.contains(&signature(process)))
}

async fn answer(channel: &mut Channel) -> Option<String> {
    let mut said = String::new();
    while said.len() < MOST_NOISE {
        if let Chunk::Stdout(bytes) = channel.output.recv().await? {
            said += &String::from_utf8_lossy(&bytes);
        }
        if let Some((line, _)) = said.split_once(ANSWER).and_then(|(_, rest)| rest.split_once('\n'))
        {
            return Some(line.to_owned());
        }
    }
    None
}

/// Ends when the channel does.
async fn keep(mut channel: Channel) {
    loop {
        match timeout(HEARTBEAT, channel.output.recv()).await {
            Ok(None) => return,
            Ok(Some(_)) => {}
            Err(_) => channel.send("\n").await,
        }
    }
}
