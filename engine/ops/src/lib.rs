//! What can be asked of a host and done to it, and the answers. Plain data, with no I/O.
//!
//! Each back end carries out all of these, so they are the only thing that is written twice.
//! Whatever decides anything belongs on the controller. Paths and content are bytes.

mod command;
mod error;
mod journal;
mod login;
mod read;
pub mod shell;
mod stat;
pub mod wire;
mod write;

pub use bstr::{BStr, BString, ByteSlice};
pub use command::{Command, Output, StartFailure, Stream};
pub use error::{Cause, Error, Result};
pub use journal::{JournalStep, JournalWork};
pub use login::Login;
pub use read::{
    Algorithm, Answer, Database, Entry, Link, Listing, MOST_BYTES, Match, Permissions, Question,
    Read, UNIT_PROPERTIES, UnitQuestion,
};
pub use stat::{FileKind, Metadata, Stat};
pub use write::{
    Attributes, Content, Dress, Expected, LinkTarget, Placement, Replace, Time, Write, Written,
};
