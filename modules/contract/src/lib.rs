//! What a module is.
//!
//! A module is a struct of its parameters that derives [`Params`] and implements [`Module`].
//! [`Module::plan`] gets a read-only view of the host and returns a [`Plan`]: the [`Effect`]s that
//! it would have, the [`Step`]s to that end and the predicted [`Outcome`].
//! Only [`Plan::apply`] gets write access, and the
//! engine never calls it in check mode, so no module tests a check flag.

mod about;
mod arguments;
pub mod background;
pub mod controller_files;
mod declaration;
mod diff;
mod domain;
mod effect;
mod host_path;
pub mod journal;
mod outcome;
pub mod paths;
mod plan;
pub mod privacy;
pub mod registry;
pub mod secret_server;
mod signature;
mod task;
pub mod timing;
mod types;
mod unrendered;

pub use about::{About, OnRouter, Sets};
pub use arguments::Arguments;
pub use declaration::{Declaration, Described, Module, declare};
pub use diff::Diff;
pub use domain::Domain;
pub use effect::{Effect, StateChange, Subject};
pub use host_path::HostPath;
pub use outcome::{Defect, Failure, Outcome, Result, Update};
pub use plan::{Block, MOST_PLANS, Plan, Ran, Run, Step};
pub use signature::{Param, Params, Signature, Syntax, Treatment};
pub use task::{Background, Controller, Prompt, Task};
pub use types::{ParamKind, ParamType, choose};
