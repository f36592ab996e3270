//! Playbooks and roles, loaded into typed plays.
//!
//! Imports and roles are resolved here; includes are left for the runner, which comes back through
//! [`Project::include_tasks`] and [`Project::include_role`]. Loading goes on after a mistake, so
//! that all of them are reported together.

mod action;
mod catalogue;
mod collections;
mod frame;
mod implicit;
mod includes;
mod keywords;
mod loader;
mod model;
mod plays;
mod plugins;
mod roles;
mod tags;
mod tasks;

pub use action::{Action, Meta, ModuleCall};
pub(crate) use catalogue::core_name;
pub(crate) use collections::split_full_name;
pub use frame::{Frame, Layers};
pub use includes::{RoleRequest, TasksRequest};
pub use keywords::Keyword;
pub(crate) use loader::Partly;
pub use loader::{Included, Project};
pub use model::{Block, Loop, Play, Playbook, Role, Step, Task, VarPrompt};
pub(crate) use plugins::check_network_system;
pub use plugins::{GuestKind, Strategy, Transport, become_method};
pub use tags::TagFilter;
