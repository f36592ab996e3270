//! What a module is.
//!
//! A module is a struct of its parameters that derives [`Params`] and implements [`Module`].
//! [`Module::plan`] gets a read-only view of the host and returns a [`Plan`]: the [`Effect`]s that
//! it would have and the predicted [`Outcome`]. Only [`Plan::apply`] gets write access, and the
//! engine never calls it in check mode, so no module tests a check flag.

mod arguments;
mod declaration;
mod diff;
mod effect;
mod forecast;
mod outcome;
mod paths;
mod plan;
mod replanning;
mod signature;
mod task;
mod types;
mod unrendered;

pub use arguments::Arguments;
pub use declaration::{About, Declaration, Described, Module, declare};
pub use diff::Diff;
pub use effect::{Effect, StateChange, Subject};
pub use outcome::{Failure, Outcome, Result, Update};
pub use paths::HostPath;
pub use plan::Plan;
pub use replanning::MOST_PLANS;
pub use signature::{Param, Params, Signature, Treatment};
pub use task::{Background, Controller, Prompt, Task};
pub use types::{ParamKind, ParamType, choose};
