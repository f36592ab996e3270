//! A host as it would be after the changes that a dry run has planned so far.
//!
//! [`files`] keeps the planned paths, and [`answers`] lays them over what the host says. Other
//! things are kept by name, for the queries about them to consult.

mod accounts;
mod answers;
mod files;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub(crate) use answers::Overlaid;
use parking_lot::Mutex;

use crate::read::PlannedThings;

/// One for each connection.
#[derive(Default)]
pub struct Overlay {
    files: Mutex<files::Files>,
    pub things: Arc<PlannedThings>,
}

/// One task's view of the overlay.
pub(crate) struct OverlayView {
    pub overlay: Arc<Overlay>,
    /// The paths and names that it looked for in vain, and that no plan has removed.
    pub missed: Mutex<Vec<String>>,
    pub has_probed: AtomicBool,
}

impl OverlayView {
    pub fn new(overlay: Arc<Overlay>) -> Self {
        Self { overlay, missed: Mutex::default(), has_probed: false.into() }
    }
}

impl Overlay {
    /// The planned files whose last part is this, in any folder.
    pub fn has_file_named(&self, name: &str) -> bool {
        self.files.lock().has_name(name)
    }

    fn is_empty(&self) -> bool {
        self.files.lock().is_empty() && self.things.is_empty()
    }
}
