//! What all templates of a run share: each distinct text is compiled once.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use minijinja::Environment;
use parking_lot::{Mutex, RwLock};

use super::compile::{Notice, Problem, Program, Reading, compile};
use super::place::Origin;
use super::{Dialect, run};
use crate::vault::Keyring;
use crate::{Result, Value, Warnings};

type Compiled = Result<Arc<Program>, Problem>;

/// One for each run.
pub struct Engine {
    dialect: Dialect,
    warnings: Warnings,
    keyring: Arc<Keyring>,
    environment: Environment<'static>,
    /// Rewritten sources on their way to minijinja, which takes new ones only through a loader.
    outbox: Arc<Mutex<HashMap<String, String>>>,
    programs: RwLock<HashMap<Reading, HashMap<Box<str>, Compiled>>>,
    count: AtomicUsize,
    /// Each `!vault` value is opened once, so its text is known again by its address.
    opened: Mutex<HashMap<Arc<str>, Value>>,
}

impl Engine {
    pub fn new(warnings: Warnings, keyring: Arc<Keyring>) -> Arc<Self> {
        Self::speaking(Dialect::Ansible, warnings, keyring)
    }

    pub fn speaking(dialect: Dialect, warnings: Warnings, keyring: Arc<Keyring>) -> Arc<Self> {
        let outbox = Arc::<Mutex<HashMap<String, String>>>::default();
        let mut environment = run::environment();
        let inbox = outbox.clone();
        environment.set_loader(move |name| Ok(inbox.lock().remove(name)));
        let (programs, count, opened) = Default::default();
        Arc::new(Self { dialect, warnings, keyring, environment, outbox, programs, count, opened })
    }

    pub(super) fn is_salt(&self) -> bool {
        self.dialect == Dialect::Salt
    }

    pub fn warnings(&self) -> &Warnings {
        &self.warnings
    }

    pub fn keyring(&self) -> &Arc<Keyring> {
        &self.keyring
    }

    pub(super) fn open_vault(&self, armoured: &Arc<str>) -> Result<Value> {
        let plain = Value::from_bytes(self.keyring.decrypt(armoured.as_bytes())?);
        Ok(self.opened.lock().entry(armoured.clone()).or_insert(plain).clone())
    }

    pub(super) fn is_from_vault(&self, text: &Arc<str>) -> bool {
        self.opened
            .lock()
            .values()
            .filter_map(Value::as_shared_str)
            .any(|known| Arc::ptr_eq(known, text))
    }

    pub(super) fn environment(&self) -> &Environment<'static> {
        &self.environment
    }

    /// Also reports the legacy and deprecated forms that show in the text.
    pub(super) fn program(&self, origin: &Origin, reading: &Reading) -> Result<Arc<Program>> {
        let locate = |Problem(diagnostic, range)| diagnostic.at(&origin.span(range));
        let program = self.compiled(origin.text(), reading).map_err(locate)?;
        for notice in &program.notices {
            match notice {
                Notice::Legacy(form) => self.warnings.legacy(form.clone().at(&origin.whole()))?,
                Notice::Deprecated(problem) => self.warnings.deprecated(locate(problem.clone())),
                _ => {}
            }
        }
        Ok(program)
    }

    fn compiled(&self, text: &str, reading: &Reading) -> Compiled {
        if let Some(known) = self.programs.read().get(reading).and_then(|texts| texts.get(text)) {
            return known.clone();
        }
        let name = self.count.fetch_add(1, Ordering::Relaxed).to_string();
        let compiled = compile(text, name, reading.clone(), self.dialect, |name, source| {
            self.outbox.lock().insert(name.to_owned(), source);
            self.environment.get_template(name).map(drop)
        });
        let mut programs = self.programs.write();
        let texts = programs.entry(reading.clone()).or_default();
        texts.entry(text.into()).or_insert(compiled.map(Arc::new)).clone()
    }
}
