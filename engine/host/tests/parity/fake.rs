//! The fake back end beside the native one. Each step starts from a fresh copy of the real tree.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use converge_fake::{Fake, Node, Script};
use converge_host::write::FileAction;
use converge_host::{Backend, BackendChoice, Endpoint, no_trailing};
use converge_ops::{Answer, BString, ByteSlice, Question, Read};
use converge_test_support::Result;
use tokio::sync::Mutex;

use crate::side::{self, Outcome, Side, Tree};
use crate::steps::{self, Step};
use crate::{LAB_TREE, LATIN_1, only_in};

/// What steps reach beyond the tree.
const OUTSIDE: [&str; 7] =
    [LAB_TREE, "/etc/passwd", "/etc/group", "/dev/null", "/tmp", "/usr/bin/sh", "/usr/bin/dash"];

struct Pair {
    tree: Tree,
    native: Side,
    fake: Side,
    memory: Arc<Mutex<Fake>>,
}

#[tokio::main(flavor = "current_thread")]
pub async fn compare(endpoint: &Endpoint, seeds: Range<u64>) -> Result {
    let (mut pair, mut differences) = (Pair::start(endpoint).await?, Vec::new());
    for seed in seeds {
        pair.tree.make().await?;
        pair.copy_tree().await?;
        for step in steps::generate(seed, LAB_TREE, LATIN_1).into_iter().filter_map(for_files) {
            let [native, fake] = pair.take(&step).await?;
            let lines = [only_in("native", &native, &fake), only_in("fake  ", &fake, &native)];
            let lines = lines.concat().join("\n");
            differences
                .extend((!lines.is_empty()).then(|| format!("seed {seed}: {step}\n{lines}")));
        }
    }
    if differences.is_empty() { Ok(()) } else { Err(differences.join("\n").into()) }
}

/// The fake keeps no journal, and its commands are only scripted.
fn for_files(mut step: Step) -> Option<Step> {
    match &mut step {
        Step::Journal(_) | Step::Run(_) => return None,
        Step::Read(reads) => reads.retain(|read| !matches!(read, Read::Probe { .. })),
        Step::Change { wishes, .. } => {
            for wish in wishes {
                if let FileAction::Write(write) = &mut wish.action {
                    write.validate = None;
                }
            }
        }
    }
    Some(step)
}

impl Pair {
    async fn start(endpoint: &Endpoint) -> Result<Self> {
        let memory = Arc::new(Mutex::new(Fake::new(Default::default(), Script::default())));
        let backend = converge_fake::backend(memory.clone());
        let fake =
            Side { backend, writer: converge_fake::access(memory.clone(), endpoint.clone()) };
        let native = Side::start(endpoint, BackendChoice::Native).await?;
        Ok(Self { tree: Tree::start(endpoint, "root", LATIN_1).await?, native, fake, memory })
    }

    async fn take(&mut self, step: &Step) -> Result<[Outcome; 2]> {
        let Step::Change { wishes, meddling } = step else {
            let native = self.native.take(step, &mut self.tree).await?;
            let fake = self.fake.take(step, &mut self.tree).await?;
            return Ok([native, fake].map(|answers| Outcome { answers, tree: Vec::new() }));
        };
        let changes = self.native.plan_all(wishes).await?;
        if meddling.is_some() {
            self.tree.meddle(*meddling, &changes).await?;
            self.copy_tree().await?;
        }
        let mut outcomes = <[Outcome; 2]>::default();
        for (side, outcome) in [&mut self.native, &mut self.fake].into_iter().zip(&mut outcomes) {
            outcome.answers.push(side.change(&changes).await);
            outcome.tree = side::describe(&mut *side.backend).await?;
        }
        self.copy_tree().await?;
        Ok(outcomes)
    }

    async fn copy_tree(&mut self) -> Result {
        let backend = &mut *self.native.backend;
        let inside = side::entries(backend).await?.into_iter();
        let inside = inside.map(|entry| [LAB_TREE.as_bytes(), &entry.path].join(&b'/').into());
        let places = Vec::from_iter(OUTSIDE.map(BString::from).into_iter().chain(inside));
        let mut copy = converge_fake::Tree::default();
        copy.directory = LAB_TREE.into();
        for (place, (inode, node)) in places.iter().zip(look_at(backend, &places).await?) {
            // Those outside lie on other file systems.
            let inode = place.starts_with_str(format!("{LAB_TREE}/")).then_some(inode);
            copy.insert(Path::new(place.to_os_str()?), inode, node);
        }
        self.memory.lock().await.tree = copy;
        Ok(())
    }
}

/// The content comes first, since reading it moves the time of access.
async fn look_at(backend: &mut dyn Backend, places: &[BString]) -> Result<Vec<(u64, Node)>> {
    let questions = [Question::Content, Question::Link, Question::Stat { follow: false }];
    let ask = |question: &Question| {
        Vec::from_iter(places.iter().map(|place| Read::Path(place.clone(), question.clone())))
    };
    let (answers, _) =
        backend.read(questions.iter().flat_map(ask).collect(), no_trailing()).await?;
    let node = |index: usize| {
        let [content, link, stat] = [0, 1, 2].map(|kind| &answers[kind * places.len() + index]);
        let Ok(Answer::Stat(stat)) = stat else { return Err("an entry has gone".into()) };
        let content = match (link, content) {
            (Ok(Answer::Link(Some(link))), _) => link.text.clone(),
            (_, Ok(Answer::Content(content))) => content.clone(),
            _ => BString::default(),
        };
        Ok((stat.inode, Node::new(stat, content)))
    };
    (0..places.len()).map(node).collect()
}
