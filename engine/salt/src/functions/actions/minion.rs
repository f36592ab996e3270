//! The functions about the minion itself: `saltutil.*`, `sys.*` and `test.*`.

use std::collections::BTreeSet;
use std::time::Duration;

use converge_contract::{Failure, Result};
use converge_lang::library::Arguments;
use converge_lang::regex::fnmatch;
use converge_lang::{Diagnostic, Kind, Map, Value, map};

use super::{Action, asking, changing};
use crate::states::{self, Work};
use crate::{functions, job};

/// What `saltutil.sync_all` lists.
const SYNCED: &str = "tops clouds beacons modules states sdb grains renderers returners output utils log_handlers \
    executors proxymodules engines thorium serializers matchers resources pillar wrapper";

/// Every run reads the tree's modules, the pillar and the mine afresh, so there is never anything
/// to sync or refresh.
pub const ACTIONS: &[Action] = &[
    asking("saltutil.sync_all", |work, args| {
        let nothing = synced(work, args)?;
        Ok(Map::from_iter(SYNCED.split_whitespace().map(|kind| (kind, nothing.clone()))).into())
    }),
    asking("saltutil.sync_grains", synced),
    asking("saltutil.sync_modules", synced),
    asking("saltutil.sync_states", synced),
    asking("saltutil.sync_utils", synced),
    asking("saltutil.sync_renderers", synced),
    asking("saltutil.sync_pillar", synced),
    asking("saltutil.refresh_pillar", done),
    asking("saltutil.refresh_grains", done),
    asking("saltutil.refresh_modules", done),
    asking("saltutil.clear_cache", done),
    asking("sys.reload_modules", done),
    asking("mine.update", |_, _| Ok(Value::Null)),
    asking("mine.flush", done),
    asking("saltutil.runner", runner),
    asking("sys.list_functions", |_, args| {
        Ok(listed(functions::names().chain(job::state_functions()), args))
    }),
    asking("sys.list_state_functions", |_, args| {
        Ok(listed(states::all().map(|state| state.name), args))
    }),
    asking("sys.list_modules", |_, args| {
        Ok(listed(functions::names().chain(["state"]).map(module), args))
    }),
    asking("sys.list_state_modules", |_, args| {
        Ok(listed(states::all().map(|state| module(state.name)), args))
    }),
    asking("test.version", |work, _| {
        Ok(work.minion.grains.get("saltversion").cloned().unwrap_or_default())
    }),
    asking("test.true", done),
    asking("test.false", |_, _| Ok(false.into())),
    asking("test.arg", |_, args| {
        Ok(map! { "args" => args.positional, "kwargs" => args.keywords }.into())
    }),
    asking("test.sleep", sleep),
    changing("state.single", single),
];

fn done(_: &Work, _: Arguments) -> Result<Value> {
    Ok(true.into())
}

fn synced(_: &Work, _: Arguments) -> Result<Value> {
    Ok(Vec::<Value>::new().into())
}

/// A pillar asks the mine in this way.
fn runner(work: &Work, mut args: Arguments) -> Result<Value> {
    let more = args.other_keywords(&["name", "arg", "kwarg"]).keywords;
    let [name, positional, keywords] = args.bind(["name", "arg", "kwarg"])?;
    if &*name.text()? != "mine.get" {
        return Err(Diagnostic::new(
            Kind::Unsupported,
            format!("converge lacks Salt's runner `{}`", name.text()?),
        )
        .into());
    }
    let keywords =
        keywords.given().map(crate::data::flattened).unwrap_or_default().into_iter().chain(more);
    let positional = positional.given().map(|list| list.one_or_many().to_vec()).unwrap_or_default();
    Ok(work.function("mine.get", Arguments::new(positional, keywords.collect()))?)
}

fn module(function: &str) -> &str {
    function.split('.').next().unwrap_or_default()
}

/// Those of the modules or globs that are given, or all.
fn listed<'a>(names: impl Iterator<Item = &'a str>, mut args: Arguments) -> Value {
    let wanted: Vec<_> = args.rest().iter().map(Value::to_string).collect();
    let fits = |name: &&str| {
        wanted.is_empty() || wanted.iter().any(|one| one == module(name) || fnmatch(one, name))
    };
    BTreeSet::from_iter(names.filter(fits)).into_iter().collect()
}

fn sleep(work: &Work, args: Arguments) -> Result<Value> {
    let seconds = functions::only(args, "length")?
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    Ok(work
        .minion
        .host
        .sleep(seconds.ok_or_else(|| Failure::new("the length must be a number of seconds"))?)
        .into())
}

/// From within a state or a tree's own module.
fn single(work: &Work, mut args: Arguments) -> Result<Value> {
    let mut keywords = args.other_keywords(&["fun", "name"]).keywords;
    let is_trial = keywords.take("test").is_some_and(|test| test.is_truthy());
    let [state, name] = args.bind(["fun", "name"])?;
    let (state, name) = (state.text()?, name.required()?.to_string());
    let inner = work.with_step(work.step);
    let verdict =
        if is_trial { inner.into_trial() } else { inner }.state(&state, &name, keywords)?;
    let (module, function) = state.split_once('.').unwrap_or_default();
    Ok(map! { [module, &name, &name, function].join("_|-") => verdict.to_value(&name) }.into())
}
