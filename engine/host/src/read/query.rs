//! The [`Query`] trait, and the ways to combine queries.

use converge_ops::Answer;

use super::replies::Reply;
use super::{PlannedThings, Read, Replies};
use crate::command::{Command, Output};
use crate::error::{HostError, Result};

/// A typed question about a host, made of any number of reads.
pub trait Query: Send + Sync {
    type Answer;

    fn list_reads(&self, reads: &mut Vec<Read>);

    fn answer(&self, replies: &Replies) -> Result<Self::Answer>;
}

/// A query that is one command, which changes nothing, and a parser.
pub trait ProbeQuery: Send + Sync {
    type Answer;

    fn command(&self) -> Command;

    fn parse(&self, output: &Output) -> Result<Self::Answer>;

    /// Amends the answer by what a dry run has planned, of which the command knows nothing.
    fn apply_planned(&self, _answer: &mut Self::Answer, _planned: &PlannedThings) {}
}

/// A query that is one read.
pub trait SingleQuery: Send + Sync {
    type Answer;

    fn read(&self) -> Read;

    fn take(&self, reply: &Reply) -> Result<Self::Answer>;

    fn amend(&self, _answer: &mut Self::Answer, _planned: &PlannedThings) {}
}

/// The error for a reply that is not the answer: "cannot `verb` `subject`".
pub(super) fn unexpected(reply: &Reply, verb: &str, subject: &str) -> HostError {
    match reply {
        Err(error) => HostError::failed(format!("cannot {verb} `{subject}`: {error}")),
        Ok(_) => HostError::garbled(subject),
    }
}

impl<P: ProbeQuery> SingleQuery for P {
    type Answer = P::Answer;

    fn read(&self) -> Read {
        Read::Probe(self.command())
    }

    fn take(&self, reply: &Reply) -> Result<Self::Answer> {
        match reply {
            Ok(Answer::Output(output)) => self.parse(&output.clone().into()),
            other => Err(unexpected(other, "read the output of", &self.command().to_string())),
        }
    }

    fn amend(&self, answer: &mut Self::Answer, planned: &PlannedThings) {
        self.apply_planned(answer, planned);
    }
}

impl<Q: SingleQuery> Query for Q {
    type Answer = Q::Answer;

    fn list_reads(&self, reads: &mut Vec<Read>) {
        reads.push(self.read());
    }

    fn answer(&self, replies: &Replies) -> Result<Self::Answer> {
        let mut answer = self.take(replies.get(&self.read())?)?;
        if let Some(planned) = &replies.planned {
            self.amend(&mut answer, planned);
        }
        Ok(answer)
    }
}

impl<Q: Query> Query for Option<Q> {
    type Answer = Option<Q::Answer>;

    fn list_reads(&self, reads: &mut Vec<Read>) {
        if let Some(query) = self {
            query.list_reads(reads);
        }
    }

    fn answer(&self, replies: &Replies) -> Result<Self::Answer> {
        self.as_ref().map(|query| query.answer(replies)).transpose()
    }
}

impl<Q: Query> Query for Vec<Q> {
    type Answer = Vec<Q::Answer>;

    fn list_reads(&self, reads: &mut Vec<Read>) {
        for query in self {
            query.list_reads(reads);
        }
    }

    fn answer(&self, replies: &Replies) -> Result<Self::Answer> {
        self.iter().map(|query| query.answer(replies)).collect()
    }
}

macro_rules! query_tuples {
    ($(($($name:ident . $index:tt),+))+) => {$(
        impl<$($name: Query),+> Query for ($($name,)+) {
            type Answer = ($($name::Answer,)+);

            fn list_reads(&self, reads: &mut Vec<Read>) {
                $(self.$index.list_reads(reads);)+
            }

            fn answer(&self, replies: &Replies) -> Result<Self::Answer> {
                Ok(($(self.$index.answer(replies)?,)+))
            }
        }
    )+};
}

query_tuples! {
    (A.0, B.1)
    (A.0, B.1, C.2)
    (A.0, B.1, C.2, D.3)
    (A.0, B.1, C.2, D.3, E.4)
    (A.0, B.1, C.2, D.3, E.4, F.5)
}

/// Hands a query's failure to the caller, for a read that may turn out not to be needed.
pub struct Attempt<Q>(pub Q);

impl<Q: Query> Query for Attempt<Q> {
    type Answer = Result<Q::Answer>;

    fn list_reads(&self, reads: &mut Vec<Read>) {
        self.0.list_reads(reads);
    }

    fn answer(&self, replies: &Replies) -> Result<Self::Answer> {
        Ok(self.0.answer(replies))
    }
}
