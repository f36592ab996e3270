//! The functions that do their work through modules and states, and so in a dry run only plan.

mod file;
mod grains;
mod minion;
mod pkg;
mod service;
mod system;

use converge_contract::Result;
use converge_lang::Value;
use converge_lang::library::Arguments;

use crate::states::Work;

type Run = fn(&Work, Arguments) -> Result<Value>;

pub(super) struct Action {
    pub name: &'static str,
    pub changes: bool,
    pub run: Run,
}

const fn changing(name: &'static str, run: Run) -> Action {
    Action { name, changes: true, run }
}

const fn asking(name: &'static str, run: Run) -> Action {
    Action { name, changes: false, run }
}

pub(super) fn all() -> impl Iterator<Item = &'static Action> {
    [
        file::ACTIONS,
        grains::ACTIONS,
        minion::ACTIONS,
        pkg::ACTIONS,
        service::ACTIONS,
        system::ACTIONS,
    ]
    .into_iter()
    .flatten()
}

pub(super) fn find(name: &str) -> Option<&'static Action> {
    all().find(|action| action.name == name)
}

/// Brings about a state with the call's keywords, and answers `True`. The first positional
/// argument is its name, and the others are those of `more`.
fn as_state(
    work: &Work,
    state: &str,
    mut arguments: Arguments,
    first: &'static str,
    more: &[&str],
) -> Result<Value> {
    let rest = arguments.positional.split_off(arguments.positional.len().min(1));
    if rest.len() > more.len() {
        return Err(converge_contract::Failure::new("too many arguments"));
    }
    let mut keywords = arguments.other_keywords(&[first]).keywords;
    keywords.extend(more.iter().map(|name| Value::from(*name)).zip(rest));
    work.bring_about(state, &super::only(arguments, first)?, keywords).map(|_| true.into())
}
