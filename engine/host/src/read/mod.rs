//! Reads are data. A module states everything it wants to know as one typed [`Query`], and gets
//! every answer in one round trip.

mod accounts;
mod files;
mod matches;
mod planned;
mod query;
mod replies;
mod system;
mod units;

use std::sync::Arc;

pub use accounts::{AllGroups, FindGroup, FindUser, Group, GroupNamed, User, UserNamed};
use async_trait::async_trait;
pub use converge_ops::{Algorithm, FileKind, Permissions, Stat, UNIT_PROPERTIES, UnitQuestion};
pub use files::{
    Access, Content, ContentOrError, Digest, Entries, Entry, Inspect, Inspected, Link, Paragraphs,
    RealPath, StatOf, VisibleEntries,
};
pub use matches::{Match, Matches};
pub use planned::{Planned, PlannedThings};
pub use query::{Attempt, ProbeQuery, Query};
pub use replies::{Read, Replies};
pub use system::{Clock, Probe, Program};
pub use units::{AskUnit, UnitAnswer};

use crate::error::Result;
use crate::login::Login;

/// Answers reads, perhaps by asking another layer.
#[async_trait]
pub(crate) trait Layer: Sync {
    async fn login(&self) -> Result<Arc<Login>>;

    async fn fetch(&self, reads: Vec<Read>) -> Result<Replies>;
}

impl dyn Layer + '_ {
    pub async fn read<Q: Query>(&self, query: Q) -> Result<Q::Answer> {
        let mut reads = Vec::new();
        query.list_reads(&mut reads);
        query.answer(&self.fetch(reads).await?)
    }
}
