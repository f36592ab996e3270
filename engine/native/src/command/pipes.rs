//! Feeding a command and passing on its output, until it has ended.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::OwnedFd;
use std::process::{Child, ExitStatus};
use std::time::{Duration, Instant};

use converge_ops::Stream;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{Pid, Signal, kill_process_group};

use super::Sink;

/// How long a finished command's children may go on writing, as in Ansible.
const LINGER: Duration = Duration::from_secs(1);
/// How often to look whether a command has ended that has left its pipes to a daemon.
const GLANCE: Timespec = Timespec { tv_sec: 0, tv_nsec: 50_000_000 };

struct Pipes<'a> {
    stdin: Option<File>,
    unsent: &'a [u8],
    outputs: Vec<(Stream, File)>,
}

pub fn attend(child: &mut Child, input: &[u8], sink: Sink) -> io::Result<ExitStatus> {
    let mut pipes = Pipes::of(child, input)?;
    let mut buffer = vec![0; 1 << 16];
    let mut ended = None;
    while pipes.is_open() && ended.is_none_or(|time: Instant| time.elapsed() < LINGER) {
        pipes.wait()?;
        pipes.feed();
        if !pipes.drain(&mut buffer, sink) {
            _ = kill_process_group(Pid::from_child(child), Signal::KILL);
            break;
        }
        if ended.is_none() && child.try_wait()?.is_some() {
            ended = Some(Instant::now());
            pipes.stdin = None;
        }
    }
    drop(pipes);
    child.wait()
}

impl<'a> Pipes<'a> {
    fn of(child: &mut Child, unsent: &'a [u8]) -> io::Result<Self> {
        let stdin = child.stdin.take().map(OwnedFd::from).map(unblocked).transpose()?;
        let stdout = child.stdout.take().map(|pipe| (Stream::Stdout, OwnedFd::from(pipe)));
        let stderr = child.stderr.take().map(|pipe| (Stream::Stderr, OwnedFd::from(pipe)));
        let outputs = stdout.into_iter().chain(stderr);
        let outputs = outputs.map(|(stream, pipe)| Ok((stream, unblocked(pipe)?)));
        Ok(Self { stdin, unsent, outputs: outputs.collect::<io::Result<_>>()? })
    }

    fn is_open(&self) -> bool {
        self.stdin.is_some() || !self.outputs.is_empty()
    }

    fn wait(&self) -> io::Result<()> {
        let reading = self.outputs.iter().map(|(_, pipe)| PollFd::new(pipe, PollFlags::IN));
        let writing = self.stdin.iter().map(|pipe| PollFd::new(pipe, PollFlags::OUT));
        match poll(&mut Vec::from_iter(reading.chain(writing)), Some(&GLANCE)) {
            Ok(_) | Err(Errno::INTR) => Ok(()),
            Err(error) => Err(error.into()),
        }
    }

    /// A command need not read all of its input.
    fn feed(&mut self) {
        let Some(pipe) = &mut self.stdin else { return };
        match pipe.write(self.unsent) {
            Ok(count) => self.unsent = &self.unsent[count..],
            Err(error) if is_passing(&error) => {}
            Err(_) => self.unsent = &[],
        }
        if self.unsent.is_empty() {
            self.stdin = None;
        }
    }

    /// Whether the sink wants more.
    fn drain(&mut self, buffer: &mut [u8], sink: Sink) -> bool {
        let mut wants_more = true;
        self.outputs.retain_mut(|(stream, pipe)| match pipe.read(buffer) {
            Ok(0) => false,
            Ok(count) => {
                wants_more &= sink(*stream, &buffer[..count]);
                true
            }
            Err(error) => is_passing(&error),
        });
        wants_more
    }
}

fn unblocked(pipe: OwnedFd) -> io::Result<File> {
    rustix::io::ioctl_fionbio(&pipe, true)?;
    Ok(pipe.into())
}

fn is_passing(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted)
}
