//! Playing a case on a lab host, to write down what its programs print and leave behind.

use std::path::Path;
use std::process;
use std::sync::Arc;

use async_trait::async_trait;
use converge_fake::{Call, Host, Moment, Scripted};
use converge_host::Endpoint;
use converge_host::no_trailing;
use converge_ops::{self as ops, Answer, Command, JournalWork, Output, Read, Write, Written};
use converge_test_support::lab::Lab;
use converge_test_support::{Result, outside_program, repository_path};
use tokio::sync::Mutex;

use crate::case::{Case, LabHost, Recording};
use crate::play::Player;
use crate::project::ssh_options;
use crate::watch::{Seen, Watch};

const HOST: &str = "target";

pub async fn record(case: &Case) -> Result {
    let lab = start(case.lab.as_ref().ok_or("the case names no lab host")?)?;
    let mut options = ssh_options(&lab.address(HOST)?);
    (options.private_key_file, options.host_key_checking) = (Some(lab.file("key")), true);
    let known_hosts = lab.file("known_hosts");
    options.arguments.push(format!("-o UserKnownHostsFile={}", known_hosts.display()));
    let existing = lab.sh(HOST, "find / -path /proc -prune -o -path /sys -prune -o -print || :")?;
    let watch = Watch::new(Endpoint::Ssh(options.into()), &existing);
    let recorder = Recorder { watch, now: Moment::default(), commands: Vec::new() };
    let recorder = Arc::new(Mutex::new(recorder));
    let player = Player::new(case, recorder.clone())?;
    for (index, task) in case.tasks.iter().enumerate() {
        recorder.lock().await.now = Moment { task: index + 1, after: 0 };
        player.apply(player.plan(task).await).await;
    }
    case.save(&recorder.lock().await.recording())
}

fn start(host: &LabHost) -> Result<Lab> {
    let up = if host.vm { Lab::up_vms } else { Lab::up };
    let lab = up(host.image.as_deref().unwrap_or("plain"), &[HOST])?;
    lab.sh(HOST, "mkdir /lab")?;
    for path in &host.copy {
        copy(&lab, &repository_path(path), "/lab")?;
    }
    for name in &host.programs {
        copy(&lab, &outside_program(name)?, "/usr/local/bin")?;
    }
    lab.sh(HOST, &host.setup)?;
    Ok(lab)
}

fn copy(lab: &Lab, path: &Path, folder: &str) -> Result {
    let place = format!("{}:{folder}", lab.container(HOST));
    let copied =
        process::Command::new("docker").args(["cp", "-L"]).arg(path).arg(place).output()?;
    if copied.status.success() { Ok(()) } else { Err(String::from_utf8(copied.stderr)?.into()) }
}

struct Recorder {
    watch: Watch,
    now: Moment,
    commands: Vec<(Scripted, Seen)>,
}

impl Recorder {
    /// Of the answers at one moment the last counts, so a case never has to wait.
    fn note_probe(&mut self, command: &Command, answer: &Answer) {
        let (now, call) = (self.now, Call::of(command));
        let is_same = |(old, _): &&(Scripted, Seen)| old.probe && old.call == call;
        self.commands.retain(|entry| !(is_same(&entry) && entry.0.moment == now));
        let last = self.commands.iter().rfind(is_same).map(|(last, _)| last.answer());
        let scripted = Scripted::new(now, call, true, answer);
        if last != Some(scripted.answer()) {
            self.commands.push((scripted, Seen::new()));
        }
    }

    /// What is met only now, and was not there at the start, is the last command's work.
    fn note_new(&mut self) {
        let new = std::mem::take(&mut self.watch.new);
        match self.commands.iter_mut().rfind(|(scripted, _)| !scripted.probe) {
            Some((_, leaves)) => leaves.extend(new),
            None => self.watch.initial.extend(new),
        }
    }

    fn recording(&self) -> Recording {
        let with_leaves = |(scripted, leaves): &(Scripted, Seen)| {
            let mut scripted = scripted.clone();
            scripted.leaves = self.watch.files(leaves);
            scripted
        };
        let commands = self.commands.iter().map(with_leaves).collect();
        Recording { files: self.watch.files(&self.watch.initial), commands }
    }
}

#[async_trait]
impl Host for Recorder {
    async fn read(&mut self, read: Read) -> converge_host::Result<ops::Result<Answer>> {
        let answer = self.watch.ask(read.clone()).await?;
        match (&read, &answer) {
            (Read::Probe { command, .. } | Read::Unit { systemctl: command, .. }, Ok(answer)) => {
                self.note_probe(command, answer);
            }
            _ => self.watch.follow_read(&read, &answer).await?,
        }
        self.note_new();
        Ok(answer)
    }

    async fn write(
        &mut self,
        journal: Option<JournalWork>,
        writes: Vec<Write>,
    ) -> converge_host::Result<Written> {
        for write in &writes {
            self.watch.follow_write(write).await?;
        }
        self.note_new();
        let written = self.watch.backend().await?.write(journal, writes.clone()).await?;
        self.now.pass(&writes, &written.failure);
        // The fake makes these changes itself.
        self.watch.changes().await?;
        Ok(written)
    }

    async fn run(&mut self, command: Command) -> converge_host::Result<Output> {
        let call = Call::of(&command);
        let output = self.watch.backend().await?.run(command, no_trailing(), None).await?.output;
        let scripted = Scripted::new(self.now, call, false, &Answer::Output(output.clone()));
        self.commands.push((scripted, self.watch.changes().await?));
        self.now.after += 1;
        Ok(output)
    }
}
