//! The fake back end: a [`Tree`] in memory, and a [`Script`] of what commands print and leave behind.
//!
//! It acts as root, and has no ACLs, labels or mounts, and drops what is journaled. The parity test holds it to the
//! native back end's answers.

mod backend;
mod files;
mod reads;
mod script;
mod tree;
mod varying;
mod writes;

use async_trait::async_trait;
pub use backend::{Host, access, backend};
use converge_host::Result;
use converge_ops::{self as ops, Answer, Command, JournalWork, Output, Read, Write, Written};
pub use files::{Bytes, File, Files};
pub use script::{Call, Moment, Script, Scripted};
pub use tree::{Node, Tree};
pub use varying::masked;

#[derive(Clone)]
pub struct Fake {
    pub tree: Tree,
    pub script: Script,
    /// The commands that were run, without the probes.
    pub ran: Vec<Call>,
    /// How many writes were asked for, whether or not they worked.
    pub writes: usize,
}

impl Fake {
    pub fn new(tree: Tree, script: Script) -> Self {
        Self { tree, script, ran: Vec::new(), writes: 0 }
    }
}

#[async_trait]
impl Host for Fake {
    async fn read(&mut self, read: Read) -> Result<ops::Result<Answer>> {
        Ok(match read {
            Read::Probe { command, .. } | Read::Unit { systemctl: command, .. } => {
                Ok(self.script.probe(&Call::of(&command))?.answer())
            }
            Read::Path(path, question) => self.tree.about(&path, &question),
            Read::Program { name, search_path } => {
                Ok(Answer::Path(self.tree.program(&name, search_path)))
            }
            Read::Account(database, key) => Ok(Answer::Account(self.tree.account(database, &key))),
            Read::Accounts(database) => Ok(Answer::Content(self.tree.accounts(database))),
            Read::Matches { pattern, most_bytes } => {
                Ok(Answer::Matches(self.tree.matches(&pattern, most_bytes)))
            }
            Read::Clock => Ok(Answer::Time(self.tree.now)),
        })
    }

    async fn write(&mut self, journal: Option<JournalWork>, writes: Vec<Write>) -> Result<Written> {
        self.writes += writes.len() + usize::from(journal.is_some());
        let failure = self.tree.write_all(&writes);
        self.script.now.pass(&writes, &failure);
        Ok(Written { journal: Ok(()), failure })
    }

    async fn run(&mut self, command: Command) -> Result<Output> {
        let call = Call::of(&command);
        self.ran.push(call.clone());
        let scripted = self.script.run(&call)?;
        self.tree.put_all(&scripted.leaves);
        Ok(scripted.output())
    }
}
