//! A host as it would be after the changes that a dry run has planned so far.
//!
//! [`files`] keeps the planned paths, and [`answers`] lays them over what the host says. Other
//! things are kept by name, for the queries about them to consult.

mod accounts;
mod answers;
mod files;

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use converge_lang::Map;
use parking_lot::Mutex;

use crate::write::FileChange;
use crate::{Reader, Result, Writer};

/// One for each connection.
#[derive(Default)]
pub struct Forecast {
    files: Mutex<files::Files>,
    /// By noun and name. `None` is a thing that would be gone.
    things: Mutex<HashMap<(&'static str, String), Option<Map>>>,
}

/// One task's view of the forecast.
pub(crate) struct Sight {
    pub forecast: Arc<Forecast>,
    missed: Mutex<Vec<String>>,
    pub has_probed: AtomicBool,
}

impl Forecast {
    /// `None` if nothing is planned for it, and `Some(None)` if it would be gone.
    pub fn thing(&self, noun: &'static str, name: &str) -> Option<Option<Map>> {
        self.things.lock().get(&(noun, name.to_owned())).cloned()
    }

    pub fn things(&self, noun: &str) -> Vec<(String, Option<Map>)> {
        let things = self.things.lock();
        things
            .iter()
            .filter(|(key, _)| key.0 == noun)
            .map(|(key, state)| (key.1.clone(), state.clone()))
            .collect()
    }

    /// Properties that are not given stay as they were planned before.
    pub fn plan_thing(&self, noun: &'static str, name: &str, after: Option<Map>) {
        let mut things = self.things.lock();
        let earlier = things.remove(&(noun, name.to_owned())).flatten().unwrap_or_default();
        things.insert(
            (noun, name.to_owned()),
            after.map(|after| earlier.into_iter().chain(after).collect()),
        );
    }

    /// The planned files whose last part is this, in any folder.
    pub fn has_file_named(&self, name: &str) -> bool {
        self.files.lock().has_name(name)
    }

    fn is_empty(&self) -> bool {
        self.files.lock().is_empty() && self.things.lock().is_empty()
    }
}

impl Writer {
    /// Makes this access read the host as the dry run so far would have left it.
    pub fn read_forecast(&self) {
        let forecast = self.session().asker.connection.forecast.clone();
        _ = self.session().sight.set(Sight {
            forecast,
            missed: Mutex::default(),
            has_probed: false.into(),
        });
    }
}

impl Reader {
    pub fn forecast(&self) -> Option<&Forecast> {
        self.0.sight.get().map(|sight| &*sight.forecast)
    }

    /// The paths and names that the task looked for in vain, and that no plan has removed.
    pub fn missed(&self) -> Vec<String> {
        self.0.sight.get().map(|sight| sight.missed.lock().clone()).unwrap_or_default()
    }

    /// Whether it asked a program, which knows nothing of the forecast.
    pub fn has_probed(&self) -> bool {
        self.0.sight.get().is_some_and(|sight| sight.has_probed.load(Ordering::Relaxed))
    }

    pub fn note_missing(&self, name: &str) {
        if let Some(sight) = self.0.sight.get() {
            sight.missed.lock().push(name.to_owned());
        }
    }

    /// Adds a change to the forecast, if this access reads one. With `needs_folder` it fails where the
    /// real change would for want of its folder.
    pub async fn plan_change(&self, change: &FileChange, needs_folder: bool) -> Result<()> {
        let Some(forecast) = self.forecast() else { return Ok(()) };
        files::plan(self, forecast, change, needs_folder).await
    }
}
