//! Playing steps on one back end, and looking at the tree that they leave.

use std::sync::Arc;
use std::time::Duration;

use converge_connect::Starter;
use converge_host::read::{Attempt, Digest, StatOf};
use converge_host::write::{Basis, FileChange};
use converge_host::{
    Account, Backend, BackendChoice, Connection, Coordinator, Endpoint, HostError, Launcher, Login,
    Network, Writer, no_trailing,
};
use converge_lang::utf8;
use converge_lang::warnings::{LegacyForms, Warnings};
use converge_ops::{Algorithm, Answer, BString, ByteSlice, Command, Entry, Question, Read};
use converge_test_support::Result;
use tokio::time::timeout;

use crate::outline;
use crate::steps::{Step, Wish};

const STEP_LIMIT: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Outcome {
    pub answers: Vec<String>,
    /// Empty after a step that only reads.
    pub tree: Vec<String>,
}

impl Outcome {
    pub fn lines(&self) -> impl Iterator<Item = &String> {
        self.answers.iter().chain(&self.tree)
    }
}

pub struct Side {
    pub backend: Box<dyn Backend>,
    /// It turns changes into ops, for another back end of the same kind.
    pub writer: Writer,
}

pub struct Tree {
    keeper: Box<dyn Backend>,
    /// Those of `tree.sh`.
    arguments: [BString; 2],
}

fn network() -> Network {
    Network::new(Warnings::collected(LegacyForms::Warn).0)
}

async fn start(endpoint: &Endpoint, choice: BackendChoice) -> Result<Box<dyn Backend>> {
    let starter = Starter::new(endpoint.connect(&Arc::new(network())).await?, &Account::Login);
    let mut backend = Launcher::default().start(endpoint, starter, choice).await?;
    // Only a shell's script has that variable. A silent fall back would compare the shell with itself.
    let asked = Command { script: Some("test -n \"$_cv_marker\"".into()), ..Command::default() };
    let is_shell = backend.run(asked, no_trailing(), None).await?.output.status == 0;
    assert_eq!(is_shell, choice == BackendChoice::Shell, "the wrong back end has started");
    Ok(backend)
}

impl Side {
    pub async fn start(endpoint: &Endpoint, choice: BackendChoice) -> Result<Self> {
        let connection =
            Connection::new(endpoint.clone(), choice, Coordinator::new(network()).into());
        let writer = connection.access(Account::Login, Vec::new());
        Ok(Self { backend: start(endpoint, choice).await?, writer })
    }

    pub fn login(&self) -> Arc<Login> {
        self.backend.login().clone()
    }

    pub async fn play(&mut self, steps: &[Step], tree: &mut Tree) -> Result<Vec<Outcome>> {
        tree.make().await?;
        tree.describe().await?;
        let mut outcomes = Vec::new();
        for step in steps {
            let taken = timeout(STEP_LIMIT, self.take(step, tree)).await;
            let answers = taken.map_err(|_| format!("this does not end: {step}"))??;
            let writes = matches!(step, Step::Change { .. } | Step::Journal(_));
            let tree = if writes { tree.describe().await? } else { Vec::new() };
            outcomes.push(Outcome { answers, tree });
        }
        Ok(outcomes)
    }

    pub async fn take(&mut self, step: &Step, tree: &mut Tree) -> Result<Vec<String>> {
        Ok(match step {
            Step::Read(reads) => {
                let (answers, _) = self.backend.read(reads.clone(), no_trailing()).await?;
                let lines = reads.iter().zip(&answers).flat_map(|(read, answer)| {
                    outline::answer(answer)
                        .into_iter()
                        .map(move |line| format!("{}: {line}", outline::read(read)))
                });
                lines.collect()
            }
            Step::Run(command) => {
                vec![outline::output(
                    &self.backend.run(command.clone(), no_trailing(), None).await?.output,
                )]
            }
            Step::Journal(work) => {
                let written = self.backend.write(Some(work.clone()), Vec::new()).await?;
                vec![format!("journaled: {}", written.journal.is_ok())]
            }
            Step::Change { wishes, meddling } => {
                let changes = self.plan_all(wishes).await?;
                tree.meddle(*meddling, &changes).await?;
                vec![self.change(&changes).await]
            }
        })
    }

    pub async fn plan_all(&self, wishes: &[Wish]) -> Result<Vec<FileChange>> {
        let mut changes = Vec::new();
        for wish in wishes {
            changes.extend(self.plan(wish).await?);
        }
        Ok(changes)
    }

    pub async fn change(&self, changes: &[FileChange]) -> String {
        match self.writer.change_files(changes).await {
            Err(HostError::Failed(_)) => "failed".into(),
            Err(HostError::Rejected(_)) => "rejected".into(),
            other => format!("{other:?}"),
        }
    }

    /// `None` if the path cannot be seen, since a module would fail before it writes.
    async fn plan(&self, wish: &Wish) -> Result<Option<FileChange>> {
        let sum = Digest(wish.path.clone(), Algorithm::Sha256);
        let (Ok(before), sum) =
            self.writer.read((Attempt(StatOf::path(&wish.path)), Attempt(sum))).await?
        else {
            return Ok(None);
        };
        let basis = match (&wish.basis, sum) {
            (Basis::Content(_), Ok(Some(sum))) => Basis::Content(sum),
            (Basis::Content(_), Err(_)) => Basis::Kind,
            (basis, _) => basis.clone(),
        };
        Ok(Some(FileChange { path: wish.path.clone(), before, action: wish.action.clone(), basis }))
    }
}

impl Tree {
    pub async fn start(keeper: &Endpoint, owner: &str, odd_name: &[u8]) -> Result<Self> {
        Ok(Self {
            keeper: start(keeper, BackendChoice::Native).await?,
            arguments: [owner.into(), odd_name.into()],
        })
    }

    pub async fn make(&mut self) -> Result {
        self.run(include_str!("tree.sh"), &self.arguments.clone()).await.map(drop)
    }

    /// Does what another program might, to the path of the last change.
    pub async fn meddle(&mut self, script: Option<&str>, changes: &[FileChange]) -> Result {
        let (Some(script), Some(change)) = (script, changes.last()) else { return Ok(()) };
        let script = format!("set -- \"./${{1#\"$PWD\"/}}\"; {script}; :");
        self.run(&script, &[utf8::encode(&change.path).to_vec().into()]).await.map(drop)
    }

    /// Lets an account that is not root remove it.
    pub async fn unlock(&mut self) -> Result {
        self.run("chmod -R u+rwX .", &[]).await.map(drop)
    }

    /// With GNU's programs, which every lab host still has there.
    async fn run(&mut self, script: &str, arguments: &[BString]) -> Result<BString> {
        let command = Command {
            script: Some(script.into()),
            argv: arguments.to_vec(),
            env: vec![("PATH".into(), "/usr/bin:/bin".into())],
            ..Command::default()
        };
        let output = self.keeper.run(command, no_trailing(), None).await?.output;
        if output.status == 0 { Ok(output.stdout) } else { Err(output.stderr.into()) }
    }

    async fn describe(&mut self) -> Result<Vec<String>> {
        let mut lines = describe(&mut *self.keeper).await?;
        let extended = self.run("getfattr -RPh -d -m - -e hex . 2>&1 || :", &[]).await?;
        lines.extend(extended.split_str("\n\n").map(|file| {
            let mut attributes = Vec::from_iter(file.lines().map(ByteSlice::to_str_lossy));
            attributes.sort();
            attributes.join(" ")
        }));
        lines.sort();
        Ok(lines)
    }
}

pub async fn entries(backend: &mut dyn Backend) -> Result<Vec<Entry>> {
    let all = Read::Path(".".into(), Question::Entries { depth: None, follow: false });
    match backend.read(vec![all], no_trailing()).await?.0.pop() {
        Some(Ok(Answer::Entries(listing))) => Ok(listing.entries),
        _ => Err("the tree cannot be listed".into()),
    }
}

/// A line for each entry.
pub async fn describe(backend: &mut dyn Backend) -> Result<Vec<String>> {
    let entries = entries(backend).await?;
    let inside = |entry: &Entry| match entry.stat.is_link() {
        true => Read::Path(entry.path.clone(), Question::Link),
        false => Read::Path(entry.path.clone(), Question::Digest(Algorithm::Sha1)),
    };
    let reads = entries.iter().map(inside).collect();
    let (insides, _) = backend.read(reads, no_trailing()).await?;
    let line = |(entry, inside): (&Entry, converge_ops::Result<Answer>)| {
        let inside = match inside {
            Ok(Answer::Link(link)) => link.map(|link| format!("{:?}", link.text)),
            Ok(Answer::Digest(sum)) => sum.map(|sum| format!("{sum:.8}")),
            _ => None,
        };
        format!("{} {:?} {inside:?}", outline::entry(entry), outline::accessed(entry))
    };
    Ok(entries.iter().zip(insides).map(line).collect())
}
