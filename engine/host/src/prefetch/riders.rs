//! The reads that travel behind a request.

use std::collections::VecDeque;

use converge_ops::{self as ops, Answer, Question};
use foldhash::HashSet;

use super::cache::GuessedReads;
use super::guesses::is_fleeting;
use crate::read::{Read, Replies};

const MOST_QUERIES: usize = 4;
/// In one query.
const MOST_REPEATED: usize = 32;
const LARGEST_REPEATED: usize = 64 << 10;

#[derive(Default)]
pub(super) struct Riders<'a> {
    /// The request's own reads, which need not be asked twice.
    pub own: &'a [Read],
    pub guessed: GuessedReads,
    pub sent: Vec<Read>,
}

impl Riders<'_> {
    /// The slow ones go last, so that tasks can go on with the others meanwhile.
    pub fn add(&mut self, guessed: GuessedReads) {
        let asked: HashSet<_> = self.own.iter().chain(&self.sent).collect();
        let others = Vec::from_iter(guessed.reads.iter().filter(|it| !asked.contains(it)).cloned());
        self.sent.extend(others);
        self.sent.sort_by_key(Read::runs_aside);
        self.guessed = guessed;
    }
}

/// What was asked last, as far as it costs next to nothing to ask again behind a change. The task
/// will report on the same things, and the next one looks at many of them too.
#[derive(Default)]
pub(super) struct Repeats(VecDeque<Vec<Read>>);

impl Repeats {
    pub fn note(&mut self, replies: &Replies) {
        if replies.len() <= MOST_REPEATED {
            let cheap = replies.iter().filter(|(read, reply)| is_cheap(read, reply));
            self.0.truncate(MOST_QUERIES - 1);
            self.0.push_front(cheap.map(|(read, _)| read.clone()).collect());
        }
    }

    pub fn reads(&self) -> Vec<Read> {
        self.0.iter().flatten().cloned().collect()
    }
}

fn is_cheap(read: &Read, reply: &ops::Result<Answer>) -> bool {
    match (read, reply) {
        _ if is_fleeting(read) => false,
        (_, Ok(Answer::Content(content))) => content.len() <= LARGEST_REPEATED,
        (Read::Path(_, Question::Stat { .. } | Question::Link | Question::Access), _) => true,
        (Read::Program(_) | Read::Account(..), _) => true,
        _ => false,
    }
}

/// A failure of an unnamed cause may be due to the other trailing reads, which can use up a request's
/// time or room. The task then asks for itself.
pub(super) fn paired(sent: Vec<Read>, answers: Vec<ops::Result<Answer>>) -> Replies {
    let is_telling = |(_, reply): &(Read, ops::Result<_>)| {
        !reply.as_ref().is_err_and(|error| error.cause == ops::Cause::Other)
    };
    sent.into_iter().zip(answers).filter(is_telling).collect()
}
