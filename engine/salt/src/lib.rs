//! Salt's top files, pillar and states, run on the native modules with no master and no minion.
//!
//! - `config` has what is the same for all hosts: settings, roots and the roster.
//! - `minion` is one host, with its grains and its pillar.
//! - `render` turns a file into data, and `functions` answers `salt[...]` meanwhile.
//! - `tree` compiles top files and SLS files into ordered steps.
//! - `run` takes the steps through their requisites, and `states` carries each out.
//! - `mine` asks the other hosts, and `python` runs a tree's own modules on the host.
//! - `lint` finds what would block a tree, without a host.

mod config;
mod data;
mod functions;
mod job;
pub mod lint;
mod matching;
mod mine;
mod minion;
mod python;
mod render;
mod run;
mod states;
mod tree;

pub use config::{Salt, Settings, roster};
pub use job::{Call, Reply, Return};
pub use matching::Target;
pub use mine::Fleet;
pub use minion::Identity;
