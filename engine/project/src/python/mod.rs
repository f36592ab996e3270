//! The Python modules and plugins that a project uses, and the ansible-core that they build on.
//!
//! Nothing here starts Python until one of them is needed.

mod actions;
mod bundles;
mod callbacks;
mod installation;
mod modules;
mod places;
mod plugins;
mod process;
mod routing;
pub mod wire;

pub use actions::ActionPlugin;
pub use callbacks::Callbacks;
pub use modules::{Callee, PythonTask};
pub(crate) use plugins::CONFIG_LOOKUP;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use converge_lang::{Diagnostic, Kind, Result};
use converge_python::PythonModule;
pub(crate) use installation::ansible_prefix;
use parking_lot::Mutex;

use crate::{Files, Settings};

/// What has been found and started so far.
#[derive(Default)]
pub(crate) struct State {
    places: Mutex<places::Places>,
    /// The folder of the package `ansible`.
    core: OnceLock<Result<PathBuf>>,
    modules: Mutex<HashMap<PathBuf, Arc<PythonModule>>>,
    bundles: Mutex<HashMap<PathBuf, Arc<bundles::Packed>>>,
    process: process::Shared,
    action_process: Mutex<Option<process::Process>>,
}

#[derive(Clone, Copy)]
pub struct Python<'a> {
    files: &'a Files,
    settings: &'a Settings,
}

impl<'a> Python<'a> {
    pub fn new(files: &'a Files, settings: &'a Settings) -> Self {
        Self { files, settings }
    }

    fn state(self) -> &'a State {
        &self.files.python
    }

    /// `what` is such as "the filter `x`".
    fn check_allowed(self, what: &str) -> Result<()> {
        match self.settings.native_only {
            true => Err(unsupported(format!("{what} needs Python, which `--native-only` forbids"))),
            false => Ok(()),
        }
    }
}

fn unsupported(message: String) -> Diagnostic {
    Diagnostic::new(Kind::Unsupported, message)
}
