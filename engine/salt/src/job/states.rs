//! The functions `state.*`, which compile a tree and then show or run it.

use std::sync::Arc;

use converge_lang::library::Arguments;
use converge_lang::{Kind, Map, Node, Result, Span, Value, map};
use converge_run::{TaskInfo, TaskResult};
use indexmap::IndexSet;

use super::call::{self, Call};
use super::{Outcome, Return};
use crate::config::BASE;
use crate::minion::Minion;
use crate::run;
use crate::tree::sls::High;
use crate::tree::{self, Step, top};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Run,
    ShowTop,
    ShowDeclarations,
    ShowSteps,
    ShowFiles,
    FindFiles,
    FindIds,
}

/// Which states a function takes its arguments to mean.
#[derive(Clone, Copy)]
enum Choice {
    Top,
    Files,
    FilesOrTop,
    IdInFiles,
    Single,
}

const FUNCTIONS: [(&str, Purpose, Choice); 14] = [
    ("state.apply", Purpose::Run, Choice::FilesOrTop),
    ("state.highstate", Purpose::Run, Choice::Top),
    ("state.id_exists", Purpose::FindIds, Choice::IdInFiles),
    ("state.show_highstate", Purpose::ShowDeclarations, Choice::Top),
    ("state.show_low_sls", Purpose::ShowSteps, Choice::Files),
    ("state.show_lowstate", Purpose::ShowSteps, Choice::Top),
    ("state.show_sls", Purpose::ShowDeclarations, Choice::Files),
    ("state.show_states", Purpose::ShowFiles, Choice::Top),
    ("state.show_top", Purpose::ShowTop, Choice::Top),
    ("state.single", Purpose::Run, Choice::Single),
    ("state.sls", Purpose::Run, Choice::Files),
    ("state.sls_exists", Purpose::FindFiles, Choice::Files),
    ("state.sls_id", Purpose::Run, Choice::IdInFiles),
    ("state.test", Purpose::Run, Choice::FilesOrTop),
];

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.iter().map(|(name, ..)| *name)
}

fn find(function: &str) -> Option<(Purpose, Choice)> {
    FUNCTIONS
        .iter()
        .find(|(name, ..)| *name == function)
        .map(|(_, purpose, choice)| (*purpose, *choice))
}

pub(super) fn purpose(function: &str) -> Option<Purpose> {
    find(function).map(|(purpose, _)| purpose)
}

impl Call {
    /// `None` if the function is another than these.
    pub(super) fn on_states(&self, minion: &Minion, env: Option<&str>) -> Option<Outcome<Return>> {
        find(&self.function).map(|(purpose, choice)| self.serve(purpose, choice, minion, env))
    }

    fn serve(
        &self,
        purpose: Purpose,
        choice: Choice,
        minion: &Minion,
        env: Option<&str>,
    ) -> Outcome<Return> {
        let written = || self.choose(choice, minion, env);
        let chosen = || {
            let (mut high, id) = written()?;
            high.finish(&self.excluded).map(|()| (high, id))
        };
        let steps = || tree::compile(&chosen()?.0, &minion.salt, true);
        Ok(Return::Data(match purpose {
            Purpose::Run => {
                return chosen()
                    .map_err(Into::into)
                    .and_then(|(high, id)| apply(minion, &high, id));
            }
            Purpose::ShowTop => {
                self.arguments.clone().none().and_then(|()| show_top(minion, env))?
            }
            Purpose::ShowDeclarations => written()?.0.to_value(),
            Purpose::ShowSteps => steps()?.iter().map(Step::to_value).collect(),
            Purpose::ShowFiles => {
                IndexSet::<_>::from_iter(steps()?.into_iter().map(|step| step.sls))
                    .into_iter()
                    .collect()
            }
            Purpose::FindFiles | Purpose::FindIds => match chosen() {
                Err(error) if error.kind == Kind::NotFound => false.into(),
                chosen => {
                    let (high, ids) = chosen?;
                    let ids = ids.as_ref().map(call::names).unwrap_or_default();
                    ids.iter().all(|id| high.blocks.contains_key(&id.to_string())).into()
                }
            },
        }))
    }

    /// The declarations, and the ID among them if one is named.
    fn choose(
        &self,
        choice: Choice,
        minion: &Minion,
        env: Option<&str>,
    ) -> Result<(High, Option<Value>)> {
        let arguments = self.arguments.clone();
        let (files, id) = match choice {
            Choice::Single => return Ok((single(arguments, env)?, None)),
            Choice::Top => arguments.none().map(|()| (None, None))?,
            Choice::FilesOrTop => arguments.bind(["mods"]).map(|[files]| (files.value, None))?,
            Choice::Files => {
                arguments.bind(["mods"]).and_then(|[files]| Ok((Some(files.required()?), None)))?
            }
            Choice::IdInFiles => {
                let [id, files] = arguments.bind(["id_", "mods"])?;
                (Some(files.required()?), Some(id.required()?))
            }
        };
        Ok((self.compile(minion, env, files.as_ref())?, id))
    }

    fn compile(&self, minion: &Minion, env: Option<&str>, files: Option<&Value>) -> Result<High> {
        let mut high = High::default();
        for name in files.map(call::names).unwrap_or_default() {
            high.add(minion, env.unwrap_or(BASE), &name.to_string(), &Span::default())?;
        }
        let top = if files.is_none() { top::choose(minion, false, env)? } else { top::Top::new() };
        for (env, choices) in top {
            for choice in choices {
                high.add(minion, &env, &choice.sls, &choice.span)?;
            }
        }
        Ok(high)
    }
}

fn apply(minion: &Minion, high: &High, id: Option<Value>) -> Outcome<Return> {
    let mut steps = tree::compile(high, &minion.salt, minion.is_test)?;
    if let Some(id) = id {
        steps = tree::only(steps, &id.to_string())?;
    }
    let is_untargeted = high.includes.is_empty() && steps.is_empty();
    Ok(Return::States(if is_untargeted { no_top(minion) } else { run::apply(minion, &steps) }))
}

fn show_top(minion: &Minion, env: Option<&str>) -> Result<Value> {
    let chosen = top::choose(minion, false, env)?.into_iter();
    let files = |all: Vec<top::Choice>| Value::from_iter(all.into_iter().map(|one| one.sls));
    Ok(Map::from_iter(chosen.map(|(env, all)| (env, files(all)))).into())
}

fn single(mut arguments: Arguments, env: Option<&str>) -> Result<High> {
    let more = arguments.other_keywords(&["fun", "name"]).keywords;
    let [function, name] = arguments.bind(["fun", "name"])?;
    let (mut high, body) = (High::default(), map! { function.text()? => vec![more] });
    high.declare(&Node::data(name.required()?), &Node::data(body), "", env.unwrap_or(BASE))?;
    Ok(high)
}

/// Salt gives this as a state that failed.
fn no_top(minion: &Minion) -> Map {
    let comment = format!("No top file has a target that matches `{}`", minion.id);
    let task = super::task("No States", "state.highstate");
    report(
        minion,
        &task,
        &TaskResult { failed: true, values: map! { "msg" => &comment }, ..TaskResult::default() },
    );
    let entry = map! {
        "result" => false,
        "comment" => comment,
        "name" => "No States",
        "changes" => Map::new(),
        "__run_num__" => 0,
    };
    map! { "no_|-states_|-states_|-None" => entry }
}

pub(super) fn report(minion: &Minion, task: &Arc<TaskInfo>, result: &TaskResult) {
    minion.host.start(task);
    minion.host.finish(task, result);
}
