//! The channel for warnings to the user, and the rule for legacy forms.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;

use crate::{Diagnostic, Result};

thread_local! {
    static IS_MUTED: Cell<bool> = const { Cell::new(false) };
static DEPRECATIONS: RefCell<Option<Vec<String>>> = const { RefCell::new(None) };
}

/// Drops the warnings of this work, which is only a trial.
pub fn muted<T>(work: impl FnOnce() -> T) -> T {
    let was_muted = IS_MUTED.replace(true);
    let result = work();
    IS_MUTED.set(was_muted);
    result
}

/// Also returns the messages of the deprecated forms that this work meets, shown or not.
pub async fn noting_deprecations<T>(work: impl Future<Output = T>) -> (T, Vec<String>) {
    let (mut work, mut met) = (pin!(work), Some(Vec::new()));
    // The list goes with the work from thread to thread.
    let result = std::future::poll_fn(|context| {
        let outer = DEPRECATIONS.replace(met.take());
        let progress = work.as_mut().poll(context);
        met = DEPRECATIONS.replace(outer);
        progress
    })
    .await;
    (result, met.unwrap_or_default())
}

fn note_deprecation(message: &String) {
    DEPRECATIONS.with_borrow_mut(|met| {
        if let Some(met) = met.as_mut().filter(|met| !IS_MUTED.get() && !met.contains(message)) {
            met.push(message.clone());
        }
    });
}

/// Passes each distinct warning to a sink once. Clones share their memory.
#[derive(Clone)]
pub struct Warnings(Arc<Shared>);

struct Shared {
    legacy_forms: LegacyForms,
    mutes_deprecations: AtomicBool,
    allows_broken_conditions: AtomicBool,
    repeated_keys: Mutex<RepeatedKeys>,
    seen: Mutex<HashSet<String>>,
    sink: Box<dyn Fn(Diagnostic) + Send + Sync>,
}

/// What to do with forms that Ansible 2.15 to 2.18 ran and 2.21 refuses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LegacyForms {
    Warn,
    Refuse,
}

/// What to do with a key that a YAML mapping has twice.
#[derive(Clone, Copy)]
pub enum RepeatedKeys {
    Warn,
    Refuse,
    Ignore,
}

impl Warnings {
    pub fn new(
        legacy_forms: LegacyForms,
        sink: impl Fn(Diagnostic) + Send + Sync + 'static,
    ) -> Self {
        Self(Arc::new(Shared {
            legacy_forms,
            mutes_deprecations: false.into(),
            allows_broken_conditions: false.into(),
            repeated_keys: Mutex::new(RepeatedKeys::Warn),
            seen: Mutex::default(),
            sink: Box::new(sink),
        }))
    }

    /// Warnings that go into the returned list.
    pub fn collected(legacy_forms: LegacyForms) -> (Self, Arc<Mutex<Vec<Diagnostic>>>) {
        let list = Arc::new(Mutex::new(Vec::new()));
        let sink = list.clone();
        (Self::new(legacy_forms, move |warning| sink.lock().push(warning)), list)
    }

    pub fn warn(&self, warning: Diagnostic) {
        if IS_MUTED.get() {
            return;
        }
        let is_new = self.0.seen.lock().insert(warning.to_string());
        if is_new {
            (self.0.sink)(warning);
        }
    }

    /// Warns of a form that ansible-core 2.21 still runs, and means to drop.
    pub fn deprecated(&self, form: Diagnostic) {
        note_deprecation(&form.message);
        if !self.0.mutes_deprecations.load(Ordering::Relaxed) {
            self.warn(form);
        }
    }

    pub fn mute_deprecations(&self) {
        self.0.mutes_deprecations.store(true, Ordering::Relaxed);
    }

    pub fn allow_broken_conditions(&self) {
        self.0.allows_broken_conditions.store(true, Ordering::Relaxed);
    }

    /// A legacy form, unless the setting by which 2.21 still runs it is on.
    pub(crate) fn broken_condition(&self, form: Diagnostic) -> Result<()> {
        if !self.0.allows_broken_conditions.load(Ordering::Relaxed) {
            return self.legacy(form);
        }
        self.deprecated(form);
        Ok(())
    }

    pub fn treat_repeated_keys(&self, treatment: RepeatedKeys) {
        *self.0.repeated_keys.lock() = treatment;
    }

    pub(crate) fn repeated_keys(&self) -> RepeatedKeys {
        *self.0.repeated_keys.lock()
    }

    /// Reports a legacy form. On `Ok` the caller goes on the old way.
    pub fn legacy(&self, form: Diagnostic) -> Result<()> {
        match self.0.legacy_forms {
            LegacyForms::Refuse => Err(form),
            LegacyForms::Warn => {
                self.warn(form.hint("ansible-core 2.21 refuses this form, and so does `--strict`"));
                Ok(())
            }
        }
    }

    /// For the few legacy forms whose modern reading is another result rather than an error.
    pub fn legacy_forms(&self) -> LegacyForms {
        self.0.legacy_forms
    }
}
