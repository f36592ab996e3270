//! The modules that tasks call: a folder for each family, a file for each module.
//!
//! [`contract`] says what a module is. Modules know no SSH, inventory or scheduler.

mod commands;
pub mod contract;
mod control;
mod facts;
pub mod files;
pub mod registry;

pub use contract::{Declaration, Effect, Failure, Outcome, Plan, Result, Task};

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
