//! What is the same for all hosts of a run.

mod git;
mod gitfs;
mod roots;
pub mod roster;
mod settings;

use std::sync::Arc;

use converge_lang::template::{Dialect, Engine};
use converge_lang::{Result, Warnings};
pub(crate) use roots::Roots;
pub use settings::Settings;

use crate::python::Extensions;
use crate::render::Gpg;

pub(crate) const BASE: &str = "base";

pub struct Salt {
    pub(crate) settings: Settings,
    pub(crate) engine: Arc<Engine>,
    pub(crate) files: Roots,
    pub(crate) pillars: Roots,
    pub(crate) extensions: Extensions,
    pub(crate) gpg: Gpg,
}

impl Salt {
    /// Fetches the roots that are Git URLs.
    pub fn new(settings: Settings, like: &Engine) -> Result<Arc<Self>> {
        let files = Roots::open(&gitfs::file_roots(&settings, like.warnings())?)?;
        let pillars = Roots::open(&settings.roots("pillar_roots", "/srv/pillar")?)?;
        let engine =
            Engine::speaking(Dialect::Salt, like.warnings().clone(), like.keyring().clone());
        let extensions = Extensions::find(&files, settings.text("saltenv").as_deref())?;
        let gpg = Gpg::new(&settings);
        Ok(Arc::new(Self { settings, engine, files, pillars, extensions, gpg }))
    }

    pub(crate) fn warnings(&self) -> &Warnings {
        self.engine.warnings()
    }
}
