//! The modules that tasks call: a folder for each family, a file for each module.
//!
//! [`contract`] says what a module is. Modules know no SSH, inventory or scheduler.

mod accounts;
mod background;
mod commands;
mod containers;
pub mod contract;
mod control;
mod facts;
pub mod files;
pub mod hashi_vault;
pub mod journal;
mod kernel;
mod kubernetes;
pub mod network;
mod packages;
pub mod python;
pub mod registry;
mod services;
mod storage;
mod system;
mod vyos;

pub use contract::{Declaration, Effect, Failure, Outcome, Plan, Result, Task};
pub use files::privacy;
pub use packages::debian::sources::{
    Source as AptSource, SourceList as AptSourceList, SourceLists as AptSourceLists,
};
pub use system::cron::store::STORE_CRONTAB;

/// What every module needs.
mod prelude {
    #[allow(unused_imports)]
    pub(crate) use converge_derive::{Choice, Params};
    pub(crate) use converge_lang::{Map, Value, map};

    #[allow(unused_imports)]
    pub(crate) use crate::contract::{
        Declaration, Effect, Failure, HostPath, Module, Outcome, Plan, Result, Task, declare,
    };
}

#[cfg(test)]
mod testing {
    use converge_host::Output;

    /// What a command that succeeds with this text returns.
    pub fn printed(stdout: &str) -> Output {
        Output { stdout: stdout.into(), ..Output::default() }
    }
}
