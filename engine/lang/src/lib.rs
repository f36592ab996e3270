//! The language that playbooks are written in: values, YAML 1.1, Jinja, vault and diagnostics.
//!
//! This crate knows no host. Two types keep code and data apart: a [`Node`] is what an author
//! wrote and may be evaluated; a [`Value`] is plain data and never is.

pub mod diagnostic;
pub mod library;
pub mod node;
pub mod scope;
pub mod shell;
pub mod source;
pub mod template;
pub mod value;
pub mod vault;
pub mod warnings;

pub use diagnostic::{Diagnostic, Kind, Result};
pub use node::{Node, NodeKind, NodeMap};
pub use source::{SourceFile, Span};
pub use value::{Map, Value};
pub use warnings::Warnings;

#[cfg(test)]
pub(crate) mod testing {
    use proptest::test_runner::{Config, RngSeed};

    /// Property tests that try the same cases on every run.
    pub fn seeded(cases: u32) -> Config {
        Config {
            cases,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        }
    }
}
