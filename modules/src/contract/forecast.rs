//! Adds a plan to the forecast of a dry run, for later tasks to see.

use converge_host::Reader;
use converge_host::forecast::Forecast;

use super::{Effect, Plan, Result, StateChange};

impl Plan {
    /// Does nothing unless the task reads a forecast.
    pub async fn add_to_forecast(&mut self, host: &Reader) -> Result<()> {
        let Some(forecast) = host.forecast() else { return Ok(()) };
        // Many modules ask programs that know nothing of the forecast, and so plan the same again.
        let repeats = self.effects.extract_if(.., |effect| is_planned(effect, forecast)).count();
        self.predicted.changed &= repeats == 0 || !self.effects.is_empty();
        let (effects, implied) = (self.effects.clone(), self.implied.clone());
        for effect in effects.into_iter().chain(implied.into_iter().map(Effect::File)) {
            match effect {
                Effect::File(change) => host.plan_change(&change).await?,
                Effect::State(StateChange { subject, name, after, .. }) => {
                    forecast.plan_thing(subject.noun(), &name, after)
                }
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
    match (forecast.thing(subject.noun(), name), after) {
        (Some(Some(planned)), Some(after)) => after.iter().all(|(key, value)| {
            planned.get(key) == Some(value) && !value.as_str().is_some_and(is_act)
        }),
        (planned, after) => planned == Some(None) && after.is_none(),
    }
}
