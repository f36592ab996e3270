//! Reads are data. A module states everything it wants to know as one typed [`Query`], and gets
//! every answer in one round trip.

mod accounts;
pub(crate) mod batch;
mod clock;
mod files;
mod query;
mod stat;

use std::path::PathBuf;
use std::sync::Arc;

pub use accounts::{FindGroup, FindUser, Group, User};
pub use clock::Clock;
pub use files::{
    Access, Algorithm, Content, Digest, Entries, Entry, Glance, Inspect, Inspected, Link,
    Permissions, RealPath, StatOf, VisibleEntries,
};
use futures::FutureExt;
pub use query::{Attempt, Probe, Program, Query, Replies, SingleQuery};
pub use stat::{FileKind, Stat};

use crate::session::Session;
use crate::ssh::{self, HostKeyCheck, SshOptions};
use crate::transport::Tunnel;
use crate::{Account, Answer, Command, Connection, Endpoint, Login, Result, Writer};

/// The primitive that queries are made of, and the key under which replies are kept.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Read {
    Stat {
        path: String,
        follow: bool,
        /// Names and fractions of a second may be left out.
        is_brief: bool,
    },
    Link {
        path: String,
        follow: bool,
    },
    RealPath {
        path: String,
    },
    Access {
        path: String,
    },
    Digest {
        path: String,
        algorithm: Algorithm,
    },
    Content {
        path: String,
    },
    Entries {
        path: String,
        depth: Option<u32>,
        follow: bool,
    },
    Program {
        name: String,
    },
    Account {
        database: &'static str,
        key: String,
    },
    /// A command that its author declares to change nothing.
    Probe(Command),
}

impl Read {
    pub(crate) fn is_brief(&self) -> bool {
        matches!(self, Self::Stat { is_brief: true, .. })
    }
}

/// A read-only view of a host.
#[derive(Clone)]
pub struct Reader(pub(crate) Arc<Session>);

impl Reader {
    /// Answers a query, or a tuple, `Vec` or `Option` of queries, in at most one round trip.
    pub async fn read<Q: Query>(&self, query: Q) -> Result<Q::Answer> {
        let Some(sight) = self.0.sight.get() else { return self.read_as_it_is(query).await };
        let mut reads = Vec::new();
        query.list_reads(&mut reads);
        sight.has_probed.fetch_or(
            reads.iter().any(|read| matches!(read, Read::Probe(_))),
            std::sync::atomic::Ordering::Relaxed,
        );
        let mut replies = self.fetch_forecast(&sight.forecast, reads).boxed().await?;
        replies.1 = Some(sight.forecast.clone());
        query.answer(&replies)
    }

    /// The same, without what a dry run has planned.
    pub(crate) async fn read_as_it_is<Q: Query>(&self, query: Q) -> Result<Q::Answer> {
        let mut reads = Vec::new();
        query.list_reads(&mut reads);
        query.answer(&self.fetch(reads).await?)
    }

    /// The account that the task runs as. Costs no round trip once the shell is up.
    pub async fn login(&self) -> Result<Arc<Login>> {
        self.0.login().await
    }

    /// The task's `environment` keyword.
    pub fn environment(&self) -> &[(String, String)] {
        &self.0.asker.environment
    }

    /// A variable as the task's commands would see it.
    pub async fn variable(&self, name: &str) -> Result<Option<String>> {
        match self.environment().iter().rfind(|(key, _)| key == name) {
            Some((_, value)) => Ok(Some(value.clone())),
            None => Ok(self.login().await?.env.get(name).cloned()),
        }
    }

    /// Opens a TCP connection from the host's side of the network. As with a [`Probe`], its user
    /// declares that nothing changes: a plan may download, and leaves other requests to its steps.
    pub async fn connect_tcp(&self, host: &str, port: u16) -> Result<Tunnel> {
        self.0.rehearse(&[])?;
        self.0.asker.connection.transport().await?.connect_tcp(host.to_owned(), port).await
    }

    /// Sends a line to a program that stays on the host, and starts that first if need be. Outside a
    /// plan's steps its user declares that the request changes nothing.
    pub async fn converse(&self, program: &Command, request: &str) -> Result<Answer> {
        self.0.converse(program, request).await
    }

    pub fn account(&self) -> &Account {
        &self.0.asker.account
    }

    pub fn endpoint(&self) -> &Endpoint {
        self.0.asker.connection.endpoint()
    }

    /// How the controller checks the key of the host with these options, which may be another host.
    pub async fn host_key_check(&self, options: &SshOptions) -> Result<HostKeyCheck> {
        ssh::host_key_check(options, self.0.asker.connection.network()).await
    }

    /// The same view as another account.
    #[must_use]
    pub fn for_account(&self, account: Account) -> Self {
        Self::clone(&self.0.asker.connection.access(account, self.environment().to_vec()))
    }

    /// The controller as a host, with the task's environment.
    pub fn controller(&self, directory: PathBuf) -> Writer {
        let connection =
            Connection::new(Endpoint::Local(directory), self.0.asker.connection.network().clone());
        connection.access(Account::Login, self.environment().to_vec())
    }

    pub(crate) async fn fetch(&self, reads: Vec<Read>) -> Result<Replies> {
        if reads.is_empty() {
            return Ok(Replies::default());
        }
        self.0.read(reads).await
    }
}
