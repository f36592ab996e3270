//! `file.accumulated` and `environ.setenv`, which change nothing but what later states get.

use std::collections::HashMap;

use std::sync::{Mutex, MutexGuard, PoisonError};

use converge_contract::Result;
use converge_lang::{Map, Value, map};
use converge_run::Manner;

use super::{State, Verdict, Work};
use crate::tree::{Requisite, Step};

pub const STATES: &[State] = &[
    State::new("file.accumulated", &["filename text"], accumulate),
    State::new("environ.setenv", &["value update_minion permanent"], set_variables),
];

/// What the states that have run on a host have left for the others.
#[derive(Default)]
pub(crate) struct Notes(Mutex<Noted>);

#[derive(Default)]
struct Noted {
    /// By file and name.
    accumulators: HashMap<String, Map>,
    environment: Map,
    /// Whether a dry run has left out work whose files cannot be forecast.
    has_unknowns: bool,
}

impl Notes {
    fn lock(&self) -> MutexGuard<'_, Noted> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn ended(&self, step: &Step, verdict: &Verdict) {
        let is_forecast =
            ["file", "ini", "test"].contains(&step.module()) && step.state.name != "file.rename";
        self.lock().has_unknowns |= verdict.result.is_none() && !is_forecast;
    }
}

impl Work<'_> {
    fn noted(&self) -> MutexGuard<'_, Noted> {
        self.minion.notes.lock()
    }

    /// Whether an earlier state of a dry run might have made any file.
    pub fn is_in_doubt(&self) -> bool {
        self.noted().has_unknowns
    }

    /// The lists of texts for a file, by their names.
    pub fn accumulators(&self, path: &str) -> Option<Map> {
        self.noted().accumulators.get(path).cloned()
    }

    /// The texts for a file from the accumulators that this step requires or watches, or else from all.
    pub fn accumulated(&self, path: &str) -> Vec<String> {
        let linked = self.step.links.iter().map(|link| &self.steps[link.target]);
        let own: Vec<_> = linked.filter(|step| step.state.name == "file.accumulated").collect();
        let mut all = self.accumulators(path).unwrap_or_default();
        all.retain(|name, _| {
            own.is_empty() || own.iter().any(|it| name.as_str() == Some(&it.name))
        });
        all.values().flat_map(crate::data::texts).collect()
    }

    /// For the programs that a state runs as this account.
    pub fn manner(&self, user: Option<String>) -> Manner {
        Manner { user, environment: self.noted().environment.clone(), ..Manner::default() }
    }
}

fn accumulate(work: &Work) -> Result<Verdict> {
    work.in_earnest()?;
    let (step, file) = (work.step, work.step.required("filename")?);
    let texts = step.get("text").ok_or_else(|| step.wrong("text", "given"))?;
    if !work.steps.iter().any(|other| draws_on(work, other)) {
        let Step { name, sls, id, .. } = step;
        return Ok(Verdict::failed(format!("Orphaned accumulator {name} in {sls}:{id}")));
    }
    let comment = format!("Accumulator {} for file {file} was charged by text", step.name);
    let mut noted = work.noted();
    let named = noted.accumulators.entry(file).or_default();
    let mut all = named.get(&*step.name).map(|old| old.one_or_many().to_vec()).unwrap_or_default();
    for text in texts.one_or_many() {
        if !all.contains(text) {
            all.push(text.clone());
        }
    }
    named.set(&step.name, all);
    Ok(Verdict::unchanged(comment))
}

fn draws_on(work: &Work, other: &Step) -> bool {
    let links = other.links.iter();
    let mut needs = links.filter(|link| matches!(link.kind, Requisite::Require | Requisite::Watch));
    other.module() == "file" && needs.any(|link| work.steps[link.target].id == work.step.id)
}

/// As in Salt, a dry run lists the changes and has no doubt of the result.
fn set_variables(work: &Work) -> Result<Verdict> {
    work.in_earnest()?;
    let wanted = match work.step.get("value") {
        Some(Value::Map(all)) => Map::clone(&all),
        Some(Value::Str(text)) => map! { &work.step.name => &*text },
        _ => return Err(work.step.wrong("value", "text, or a mapping of variables").into()),
    };
    if !work.is_test {
        work.noted().environment.extend(wanted.clone());
    }
    Ok(Verdict::unchanged("Environ values are set").with(wanted))
}
