//! Jinja, as ansible-core 2.21 has it.
//!
//! - `compile` rewrites a template for minijinja, and `run` carries out its operations.
//! - `object` has the values that they work on, and `python` their methods and formats.
//! - `builtins` has Jinja's filters, tests and functions, and registers [`crate::library`].
//!
//! Only [`NodeKind::Text`](crate::NodeKind::Text) is evaluated; `authorship` guards the one exception.

mod authorship;
mod builtins;
mod check;
mod compile;
mod conditions;
mod dialect;
mod engine;
mod lookups;
mod object;
mod options;
mod place;
mod python;
mod run;
mod secrecy;
mod templar;
mod trail;

pub use check::Findings;
pub use dialect::Dialect;
pub use engine::Engine;
pub use lookups::{LookupCall, Lookups, NoLookups, PluginKind};
pub use options::FileOptions;
pub use templar::Templar;
