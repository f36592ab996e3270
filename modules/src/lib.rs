//! The modules that tasks call: a folder for each family, a file for each module.
//!
//! [`converge_contract`] says what a module is. Modules know no SSH, inventory or scheduler.

mod accounts;
mod background;
mod commands;
mod containers;
mod control;
mod domains;
mod facts;
pub mod files;
mod hashi_vault;
mod journal;
mod kernel;
mod kubernetes;
mod network;
mod packages;
mod services;
mod storage;
mod system;
mod vyos;

pub use accounts::sbin;
use converge_contract::registry::Registry;
pub use packages::debian::sources::{
    Source as AptSource, SourceList as AptSourceList, SourceLists as AptSourceLists,
};
pub use packages::debian::version::compare as compare_debian_versions;
pub use packages::versions::InstalledVersions;
pub use system::cron::store::STORE_CRONTAB;

pub const REGISTRY: Registry = Registry {
    families: &[
        ("accounts", accounts::modules),
        ("background", background::modules),
        ("commands", commands::modules),
        ("containers", containers::modules),
        ("control", control::modules),
        ("facts", facts::modules),
        ("files", files::modules),
        ("hashi_vault", hashi_vault::modules),
        ("journal", journal::modules),
        ("kernel", kernel::modules),
        ("kubernetes", kubernetes::modules),
        ("network", network::modules),
        ("packages", packages::modules),
        ("services", services::modules),
        ("storage", storage::modules),
        ("system", system::modules),
        ("vyos", vyos::modules),
    ],
    secret_server: &hashi_vault::Server,
};

/// What every module needs.
mod prelude {
    #[allow(unused_imports)]
    pub(crate) use converge_derive::{Choice, Params};
    pub(crate) use converge_lang::{Map, Value, map};

    pub(crate) use crate::domains;

    #[allow(unused_imports)]
    pub(crate) use converge_contract::{
        Declaration, Effect, Failure, HostPath, Module, OnRouter, Outcome, Plan, Ran, Result, Run,
        Sets, Step, Task, declare,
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
