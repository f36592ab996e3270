//! The [`Query`] trait, and the ways to combine queries.

use std::sync::Arc;

use foldhash::HashMap;

use super::Read;
use crate::forecast::Forecast;
use crate::{Command, HostError, Output, Result};

/// A typed question about a host, made of any number of reads.
pub trait Query: Send + Sync {
    type Answer;

    fn list_reads(&self, reads: &mut Vec<Read>);

    fn answer(&self, replies: &Replies) -> Result<Self::Answer>;
}

/// A query that is one read and a parser.
pub trait SingleQuery: Send + Sync {
    type Answer;

    fn read(&self) -> Read;

    fn parse(&self, output: &Output) -> Result<Self::Answer>;

    /// Amends a probe's answer by what a dry run has planned. Files and accounts need no help.
    fn foresee(&self, _answer: &mut Self::Answer, _forecast: &Forecast) {}
}

#[derive(Default)]
pub struct Replies(HashMap<Read, Output>, pub(super) Option<Arc<Forecast>>);

impl FromIterator<(Read, Output)> for Replies {
    fn from_iter<I: IntoIterator<Item = (Read, Output)>>(outputs: I) -> Self {
        Self(outputs.into_iter().collect(), None)
    }
}

impl Replies {
    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn output(&self, read: &Read) -> Option<&Output> {
        self.0.get(read)
    }

    pub(crate) fn into_outputs(self) -> Vec<(Read, Output)> {
        self.0.into_iter().collect()
    }

    /// `None` unless it has them all.
    pub(crate) fn subset(&self, reads: &[Read]) -> Option<Self> {
        reads.iter().map(|read| Some((read.clone(), self.0.get(read)?.clone()))).collect()
    }
}

impl<Q: SingleQuery> Query for Q {
    type Answer = Q::Answer;

    fn list_reads(&self, reads: &mut Vec<Read>) {
        reads.push(self.read());
    }

    fn answer(&self, replies: &Replies) -> Result<Self::Answer> {
        let mut answer =
            self.parse(replies.output(&self.read()).ok_or_else(|| HostError::garbled("a query"))?)?;
        replies.1.iter().for_each(|forecast| self.foresee(&mut answer, forecast));
        Ok(answer)
    }
}

impl<Q: Query> Query for Option<Q> {
    type Answer = Option<Q::Answer>;

    fn list_reads(&self, reads: &mut Vec<Read>) {
        self.iter().for_each(|query| query.list_reads(reads));
    }

    fn answer(&self, replies: &Replies) -> Result<Self::Answer> {
        self.as_ref().map(|query| query.answer(replies)).transpose()
    }
}

impl<Q: Query> Query for Vec<Q> {
    type Answer = Vec<Q::Answer>;

    fn list_reads(&self, reads: &mut Vec<Read>) {
        self.iter().for_each(|query| query.list_reads(reads));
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

/// The output of a command that changes nothing. It runs in check mode too, in the C locale.
pub struct Probe(pub Command);

impl SingleQuery for Probe {
    type Answer = Output;

    fn read(&self) -> Read {
        Read::Probe(self.0.clone())
    }

    fn parse(&self, output: &Output) -> Result<Output> {
        Ok(output.clone())
    }
}

/// The path of a program on `PATH` or in an sbin folder. Starts no process.
pub struct Program(pub String);

impl SingleQuery for Program {
    type Answer = Option<String>;

    fn read(&self) -> Read {
        Read::Program { name: self.0.clone() }
    }

    fn parse(&self, output: &Output) -> Result<Option<String>> {
        Ok(output.succeeded().then(|| output.stdout_text().into_owned()))
    }
}
