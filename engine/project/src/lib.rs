//! Settings, inventory, playbooks and roles, loaded into typed plays.

pub mod extra_vars;
mod fact_cache;
pub mod files;
pub mod galaxy;
pub mod git;
mod http;
pub mod ini;
pub mod inventory;
pub mod lint;
pub mod lookups;
pub mod paths;
pub mod playbook;
pub mod program;
pub mod python;
pub mod secrets;
pub mod settings;

pub use fact_cache::FactCache;
pub use files::{Files, SearchPath};
pub use inventory::{HostName, Inventory};
pub use lookups::ControllerLookups;
pub use settings::Settings;
