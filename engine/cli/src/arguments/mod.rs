//! The groups of flags that several commands take.

mod connection;
mod extra_vars;
mod project;
mod reports;

pub(crate) use connection::RunArgs;
pub(crate) use extra_vars::{parse_extra_vars, parse_inline};
pub(crate) use project::{ProjectArgs, VaultArgs};
pub(crate) use reports::ReportArgs;
