//! What is the same for all hosts of a run.

mod git;
mod gitfs;
mod roots;
pub mod roster;
mod settings;

use std::path::PathBuf;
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

    /// The files of both roots that are code or data, each under a name that holds in any checkout.
    pub fn sources(&self) -> Result<Vec<(String, PathBuf)>> {
        const ENDINGS: [&str; 7] = ["sls", "jinja", "j2", "yaml", "yml", "py", "sh"];
        let mut sources = Vec::new();
        for (scheme, roots) in [("salt", &self.files), ("pillar", &self.pillars)] {
            let is_used = |env: &&str| {
                *env == BASE
                    || Some(*env) == self.settings.text("saltenv").as_deref()
                    || roots.of(env).iter().any(|root| !root.is_checkout)
            };
            for env in roots.environments().filter(is_used) {
                let is_source = |path: &PathBuf| {
                    path.is_file()
                        && path.extension().is_some_and(|own| ENDINGS.iter().any(|it| *it == own))
                };
                let query = if env == BASE { String::new() } else { format!("?saltenv={env}") };
                let files = roots.list(env, "")?.into_iter().filter(|(_, path)| is_source(path));
                sources
                    .extend(files.map(|(name, path)| (format!("{scheme}://{name}{query}"), path)));
            }
        }
        Ok(sources)
    }

    /// The root of states that has precedence.
    pub fn first_root(&self, env: Option<&str>) -> Option<PathBuf> {
        self.files.of(env.unwrap_or(BASE)).first().map(|root| root.folder.clone())
    }

    pub(crate) fn warnings(&self) -> &Warnings {
        self.engine.warnings()
    }
}
