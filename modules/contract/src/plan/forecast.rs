//! Adds a plan to the forecast of a dry run, for later tasks to see.

use converge_host::Reader;
use converge_host::forecast::Forecast;
use converge_lang::Map;

use crate::{Effect, Plan, Result, StateChange, Task};

const CACHE: &str = "cache";
const PACKAGE_LISTS: &str = "package lists";

impl Task {
    /// Whether it is planned for `verify`, which neither guesses nor skips as Ansible's check mode does.
    pub fn forecasts(&self) -> bool {
        self.host.forecast().is_some()
    }

    /// Whether an earlier task of `verify` would have updated the package lists.
    pub fn has_planned_refresh(&self) -> bool {
        self.host
            .forecast()
            .is_some_and(|forecast| forecast.things.thing(CACHE, PACKAGE_LISTS).is_some())
    }
}

impl Plan {
    /// Tells `verify` of something more that applying may do. Other runs have no use for it.
    pub fn doubt(&mut self, task: &Task, what: impl Into<String>) {
        if task.forecasts() {
            self.effects.push(Effect::unknown(what));
        }
    }

    /// For an unknown effect that Ansible's check mode takes for a change. To `verify` it stays unknown.
    pub fn guess_change(&mut self, task: &Task) {
        self.predicted.changed |= !task.forecasts();
    }

    /// Does nothing unless the task reads a forecast.
    pub async fn add_to_forecast(&mut self, host: &Reader) -> Result<()> {
        let Some(forecast) = host.forecast() else { return Ok(()) };
        // Many modules ask programs that know nothing of the forecast, and so plan the same again.
        let repeats = self.effects.extract_if(.., |effect| is_planned(effect, forecast)).count();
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
                    forecast.things.plan(subject.noun(), &name, after)
                }
                Effect::Refresh => forecast.things.plan(CACHE, PACKAGE_LISTS, Some(Map::new())),
                Effect::Unknown(_) | Effect::Reported(_) => {}
            }
        }
        Ok(())
    }
}

fn is_planned(effect: &Effect, forecast: &Forecast) -> bool {
    let Effect::State(StateChange { subject, name, after, .. }) = effect else { return false };
    // A restart is an act, and not a state that could have been reached.
    let is_act = |state: &str| ["restarted", "reloaded"].contains(&state);
    match (forecast.things.thing(subject.noun(), name), after) {
        (Some(Some(planned)), Some(after)) => after.iter().all(|(key, value)| {
            planned.get(key) == Some(value) && !value.as_str().is_some_and(is_act)
        }),
        (planned, after) => planned == Some(None) && after.is_none(),
    }
}
