//! Finding out what coming tasks will read.

use std::path::Path;
use std::sync::Arc;

use converge_ops::Question;
use parking_lot::Mutex;

use crate::command::Earliest;
use crate::login::Login;
use crate::pool::Requester;
use crate::read::{Read, Replies};

/// The reads that coming tasks would make.
pub struct Guesses {
    requester: Requester,
    login: Arc<Login>,
    /// Answers that take a task's plan on to its next read.
    hints: Arc<Replies>,
    /// Whether the back end breaks off guesses that cost too much.
    is_bounded: bool,
    reads: Mutex<Vec<Read>>,
}

/// How far off a guessed task is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Nearness {
    /// It is a later item of the loop that is running, and sure to get its turn.
    SameTask,
    LaterTask,
}

/// Stands in for a host while one task is planned, and notes its reads up to the first that has no hint.
pub(crate) struct Recorder {
    pub login: Arc<Login>,
    hints: Arc<Replies>,
    notes: Mutex<Notes>,
}

#[derive(Default)]
struct Notes {
    queries: Vec<Vec<Read>>,
    is_cut_off: bool,
}

impl Recorder {
    pub fn new(login: Arc<Login>, hints: Arc<Replies>) -> Arc<Self> {
        Arc::new(Self { login, hints, notes: Mutex::default() })
    }

    /// `None` ends the recording: what a plan asks after a failure says nothing.
    pub fn answer(&self, reads: Vec<Read>) -> Option<Replies> {
        let mut notes = self.notes.lock();
        if notes.is_cut_off {
            return None;
        }
        let replies = self.hints.subset(&reads);
        notes.is_cut_off = replies.is_none();
        notes.queries.push(reads);
        replies
    }

    pub fn cut_off(&self) {
        self.notes.lock().is_cut_off = true;
    }

    pub fn take(&self) -> Vec<Vec<Read>> {
        std::mem::take(&mut self.notes.lock().queries)
    }
}

impl Guesses {
    pub(super) fn new(
        requester: &Requester,
        login: Arc<Login>,
        hints: Arc<Replies>,
        is_bounded: bool,
    ) -> Self {
        Self { requester: requester.clone(), login, hints, is_bounded, reads: Mutex::default() }
    }

    /// `None` for another connection, account or environment.
    pub(crate) fn recorder_for(&self, requester: &Requester) -> Option<Arc<Recorder>> {
        (*requester == self.requester)
            .then(|| Recorder::new(self.login.clone(), self.hints.clone()))
    }

    pub(crate) fn add(&self, recorder: &Recorder, nearness: Nearness) {
        let can_be_early =
            |query: &Vec<Read>| query.iter().all(|read| self.can_be_early(read, nearness));
        self.reads.lock().extend(recorder.take().into_iter().filter(can_be_early).flatten());
    }

    /// In the order of their tasks.
    pub(super) fn into_reads(self) -> Vec<Read> {
        self.reads.into_inner()
    }

    fn can_be_early(&self, read: &Read, nearness: Nearness) -> bool {
        match read {
            _ if is_fleeting(read) => false,
            // A folder may be huge.
            Read::Path(_, Question::Entries { .. }) => self.is_bounded,
            Read::Probe(command) => match command.earliest {
                Earliest::AnyTime => true,
                Earliest::InItsTask => self.is_bounded && nearness == Nearness::SameTask,
                Earliest::InItsTurn => false,
            },
            _ => true,
        }
    }
}

/// The kernel's files change by themselves, or by being read. Its table of mounts does neither.
pub(super) fn is_fleeting(read: &Read) -> bool {
    match read {
        Read::Clock => true,
        Read::Path(path, _) | Read::Matches(path, _) => {
            ["/proc", "/sys"].iter().any(|top| Path::new(path).starts_with(top))
                && !["/proc/mounts", "/proc/self/mounts"].contains(&path.as_str())
        }
        _ => false,
    }
}
