//! `pkg.*`.

use std::collections::BTreeMap;

use converge_contract::{Effect, Failure, Result, Subject};
use converge_lang::library::Arguments;
use converge_lang::regex::fnmatch;
use converge_lang::{Map, Value, map};
use converge_modules::InstalledVersions;

use super::{Action, asking, changing};
use crate::states::{Work, manager};
use crate::{data, job};

pub const ACTIONS: &[Action] = &[
    asking("pkg.version", version),
    asking("pkg.list_pkgs", list),
    asking("pkg.latest_version", latest),
    asking("pkg.available_version", latest),
    asking("pkg.upgrade_available", |work, args| Ok(latest(work, args)?.is_truthy().into())),
    asking("pkg.list_upgrades", list_upgrades),
    changing("pkg.refresh_db", |work, _| refresh(work).map(|()| Map::new().into())),
    changing("pkg.install", install),
    changing("pkg.remove", |work, args| by_state(work, "pkg.removed", args)),
    changing("pkg.purge", |work, args| by_state(work, "pkg.purged", args)),
    changing("pkg.upgrade", upgrade),
    changing("pkg.autoremove", autoremove),
    changing("pkg.hold", |work, args| hold(work, args, "hold")),
    changing("pkg.unhold", |work, args| hold(work, args, "install")),
];

type Versions = BTreeMap<String, String>;

fn installed(work: &Work, names: Option<Vec<String>>) -> Result<Versions> {
    work.read(InstalledVersions { manager: manager(work.minion)?, names })
}

fn names(args: &mut Arguments) -> Vec<String> {
    let named = args
        .keyword("name")
        .value
        .into_iter()
        .chain(args.keyword("pkgs").value)
        .flat_map(|it| data::texts(&it));
    let named: Vec<_> = named.collect();
    args.rest().iter().map(Value::to_string).chain(named).collect()
}

/// One name gives its version alone.
fn by_name(names: &[String], versions: &Versions) -> Value {
    let version = |name: &String| Value::from(versions.get(name).cloned().unwrap_or_default());
    match names {
        [] => "".into(),
        [name] => version(name),
        _ => Map::from_iter(names.iter().map(|name| (name, version(name)))).into(),
    }
}

fn version(work: &Work, mut args: Arguments) -> Result<Value> {
    let names = names(&mut args);
    if !names.iter().any(|name| name.contains('*')) {
        return Ok(by_name(&names, &installed(work, Some(names.clone()))?));
    }
    let mut all = installed(work, None)?;
    all.retain(|known, _| names.iter().any(|name| fnmatch(name, known)));
    Ok(Map::from_iter(all).into())
}

fn list(work: &Work, args: Arguments) -> Result<Value> {
    let [as_lists] = args.bind(["versions_as_list"])?;
    let entry = |(name, version): (String, String)| {
        (name, if as_lists.flag(false) { vec![version].into() } else { Value::from(version) })
    };
    Ok(Map::from_iter(installed(work, None)?.into_iter().map(entry)).into())
}

fn refresh(work: &Work) -> Result<()> {
    work.call(manager(work.minion)?, map! { "update_cache" => true }).map(drop)
}

/// The versions that a call of the package manager would install.
fn planned(work: &Work, wish: Map) -> Result<Versions> {
    let effects = work.predict(manager(work.minion)?, wish)?.effects;
    let version = |effect: &Effect| match effect {
        Effect::State(change) if change.subject == Subject::Package => {
            Some((change.name.clone(), change.after.as_ref()?.get("version")?.to_string()))
        }
        _ => None,
    };
    Ok(effects.iter().filter_map(version).collect())
}

/// Empty for a package that is up to date, or that no repository has.
fn latest(work: &Work, mut args: Arguments) -> Result<Value> {
    let (names, mut versions) = (names(&mut args), Versions::new());
    if args.keyword("refresh").flag(true) {
        refresh(work)?;
    }
    for name in &names {
        match planned(work, map! { "name" => name, "state" => "latest" }) {
            Err(failure) if failure.message.contains("No package matching") => {}
            planned => versions.extend(planned?.remove_entry(name)),
        }
    }
    Ok(by_name(&names, &versions))
}

fn everything(work: &Work, is_full: bool) -> Result<Map> {
    Ok(match manager(work.minion)? {
        "apt" => map! { "upgrade" => if is_full { "dist" } else { "safe" } },
        "dnf" => map! { "name" => "*", "state" => "latest" },
        _ => map! { "upgrade" => true },
    })
}

fn list_upgrades(work: &Work, args: Arguments) -> Result<Value> {
    let [refreshes, is_full] = args.bind(["refresh", "dist_upgrade"])?;
    if refreshes.flag(true) {
        refresh(work)?;
    }
    Ok(Map::from_iter(planned(work, everything(work, is_full.flag(true))?)?).into())
}

/// Calls the package manager, and returns each version that has changed.
fn comparing(work: &Work, wish: Map) -> Result<Value> {
    let before = installed(work, None)?;
    work.call(manager(work.minion)?, wish)?;
    let after = installed(work, None)?;
    let moved =
        before.keys().chain(after.keys()).filter(|name| before.get(*name) != after.get(*name));
    let version = |all: &Versions, name| all.get(name).cloned().unwrap_or_default();
    Ok(Map::from_iter(moved.map(|name| {
        (name, map! { "old" => version(&before, name), "new" => version(&after, name) })
    }))
    .into())
}

fn upgrade(work: &Work, args: Arguments) -> Result<Value> {
    let [refreshes, is_full] = args.bind(["refresh", "dist_upgrade"])?;
    if refreshes.flag(true) {
        refresh(work)?;
    }
    comparing(work, everything(work, is_full.flag(false))?)
}

fn autoremove(work: &Work, args: Arguments) -> Result<Value> {
    let [only_lists, purges] = args.bind(["list_only", "purge"])?;
    let wish = map! { "autoremove" => true, "purge" => purges.flag(false).then_some(true) };
    if !only_lists.flag(false) {
        return comparing(work, wish);
    }
    let effects = work.predict(manager(work.minion)?, wish)?.effects.into_iter();
    Ok(effects
        .filter_map(
            |effect| if let Effect::State(change) = effect { Some(change.name) } else { None },
        )
        .collect())
}

/// Unlike the state, it upgrades a package that is there, and leaves the lists as they are.
fn install(work: &Work, mut args: Arguments) -> Result<Value> {
    args.keywords.entry("refresh".into()).or_insert(false.into());
    let has_versions =
        args.keywords.get("pkgs").is_some_and(|list| !data::flattened(list).is_empty());
    let is_pinned = has_versions || args.keywords.flag("version") || args.keywords.flag("sources");
    by_state(work, if is_pinned { "pkg.installed" } else { "pkg.latest" }, args)
}

fn by_state(work: &Work, state: &str, mut args: Arguments) -> Result<Value> {
    let mut keywords = args.other_keywords(&["name"]).keywords;
    let [name] = args.bind(["name"])?;
    let names = name.given().map(job::names).unwrap_or_default();
    match &names[..] {
        [] if !keywords.flag("pkgs") && !keywords.flag("sources") => {
            return Err(Failure::new("no package is named"));
        }
        [_, _, ..] => keywords.set("pkgs", names.clone()),
        _ => {}
    }
    Ok(work
        .bring_about(state, &names.first().map(Value::to_string).unwrap_or_default(), keywords)?
        .into())
}

fn hold(work: &Work, mut args: Arguments, selection: &str) -> Result<Value> {
    let mut all = Map::new();
    for name in names(&mut args) {
        let result =
            work.call("dpkg_selections", map! { "name" => &name, "selection" => selection })?;
        let change = map! { "old" => result.values.get("before").cloned(), "new" => selection };
        let changes = if result.changed { change } else { Map::new() };
        let comment = format!("Package {name} is set to {selection}");
        all.set(
            &name,
            map! { "name" => &name, "changes" => changes, "result" => true, "comment" => comment },
        );
    }
    Ok(all.into())
}
