//! Adds a plan to the overlay of a dry run, for later tasks to see.

use converge_host::Reader;
use converge_host::overlay::Overlay;
use converge_host::read::Planned;
use converge_lang::Map;

use crate::{Effect, Plan, Result, StateChange, Task};

const CACHE: &str = "cache";
const PACKAGE_LISTS: &str = "package lists";

impl Task {
    /// Whether it is planned for `verify`, which neither guesses nor skips as Ansible's check mode does.
    pub fn verifies(&self) -> bool {
        self.host.overlay().is_some()
    }

    /// Whether an earlier task of `verify` would have updated the package lists.
    pub fn has_planned_refresh(&self) -> bool {
        self.host
            .overlay()
            .is_some_and(|overlay| overlay.things.thing(CACHE, PACKAGE_LISTS).is_some())
    }
}

impl Plan {
    /// Tells `verify` of something more that applying may do. Other runs have no use for it.
    pub fn add_unknown(&mut self, task: &Task, what: impl Into<String>) {
        if task.verifies() {
            self.effects.push(Effect::unknown(what));
        }
    }

    /// For an unknown effect that Ansible's check mode takes for a change. To `verify` it stays unknown.
    pub fn guess_change(&mut self, task: &Task) {
        self.predicted.changed |= !task.verifies();
    }

    /// Does nothing unless the task reads an overlay.
    pub async fn add_to_overlay(&mut self, host: &Reader) -> Result<()> {
        let Some(overlay) = host.overlay() else { return Ok(()) };
        // Many modules ask programs that know nothing of the overlay, and so plan the same again.
        let repeats = self.effects.extract_if(.., |effect| is_planned(effect, overlay)).count();
        self.predicted.changed &= repeats == 0 || !self.effects.is_empty();
        let (effects, implied, is_lacking) =
            (self.effects.clone(), self.implied.clone(), self.is_lacking());
        // Another kind of effect, such as a new account, may bring the folder.
        let needs_folders =
            !is_lacking && effects.iter().all(|effect| matches!(effect, Effect::File(_)));
        for effect in effects.into_iter().chain(implied.into_iter().map(Effect::File)) {
            match effect {
                Effect::File(change) => host.plan_change(&change, needs_folders).await?,
                Effect::State(StateChange { subject, name, after, .. }) => {
                    overlay.things.plan(subject.noun(), &name, after)
                }
                Effect::Refresh => overlay.things.plan(CACHE, PACKAGE_LISTS, Some(Map::new())),
                Effect::Unknown(_) | Effect::Reported(_) => {}
            }
        }
        Ok(())
    }
}

fn is_planned(effect: &Effect, overlay: &Overlay) -> bool {
    let Effect::State(StateChange { subject, name, after, .. }) = effect else { return false };
    // A restart is an act, and not a state that could have been reached.
    let is_act = |state: &str| ["restarted", "reloaded"].contains(&state);
    match (overlay.things.thing(subject.noun(), name), after) {
        (Some(Planned::Present(planned)), Some(after)) => after.iter().all(|(key, value)| {
            planned.get(key) == Some(value) && !value.as_str().is_some_and(is_act)
        }),
        (planned, after) => planned == Some(Planned::Gone) && after.is_none(),
    }
}
