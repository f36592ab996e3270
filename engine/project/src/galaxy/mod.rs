//! Installing roles and collections from git, archives, folders and Galaxy servers.

mod archive;
mod collections;
mod fetch;
mod requirements;
mod resolve;
mod roles;
mod server;
mod versions;

use std::path::PathBuf;

pub use collections::installed_collections;
pub use requirements::{Collection, Requirements, Role};
pub use roles::installed_roles;

use crate::Files;
use crate::settings::GalaxyServer;

/// What to do about things that are installed already.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Replace {
    Nothing,
    /// Collections, when a newer version fits.
    Older,
    /// Those that were asked for.
    Named,
    /// Those, and what they depend on.
    Everything,
}

pub struct Installer<'a> {
    pub files: &'a Files,
    /// Asked in order.
    pub servers: Vec<GalaxyServer>,
    pub roles_folder: PathBuf,
    /// The folder that holds `ansible_collections`.
    pub collections_folder: PathBuf,
    /// More such folders, whose collections count as installed.
    pub other_collections: Vec<PathBuf>,
    pub replace: Replace,
    pub with_dependencies: bool,
    pub allow_prereleases: bool,
    /// What a collection's `requires_ansible` must allow, if that counts.
    pub ansible_version: Option<[u32; 3]>,
    pub ignore_certs: bool,
    /// Go on after a failure, with a warning.
    pub ignore_errors: bool,
    /// Keep the `.git` folder of roles.
    pub keep_repository: bool,
    /// Is told, in a sentence, of each thing that is installed or left alone.
    pub progress: &'a dyn Fn(&str),
}

impl Installer<'_> {
    fn tolerate(&self, outcome: converge_lang::Result<()>) -> converge_lang::Result<()> {
        match outcome {
            Err(error) if self.ignore_errors => self.files.warnings().warn(error),
            outcome => outcome?,
        }
        Ok(())
    }
}
