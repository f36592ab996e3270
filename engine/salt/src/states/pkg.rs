//! `pkg.*`, `pkgrepo.*` and `pip.*`.

use std::collections::BTreeMap;

use converge_lang::regex::fnmatch;
use converge_lang::{Map, Value, map, shell};
use converge_modules::contract::Subject;
use converge_modules::{Effect, Failure, Result};
use converge_run::{Manner, TaskResult};

use super::{State, Verdict, Work};
use crate::functions::installed_packages;

const PKG: &[&str] =
    &["pkgs version refresh fromrepo install_recommends skip_verify cache_valid_time"];
const YUM: &str = "baseurl mirrorlist metalink gpgcheck gpgkey enabled repo_gpgcheck sslverify sslcacert priority failovermethod";
const REPO: &[&str] = &[YUM, "humanname file key_url keyid keyserver ppa refresh"];
const PIP: &[&str] =
    &["pkgs bin_env requirements upgrade user index_url no_index find_links extra_args"];

pub const STATES: &[State] = &[
    State::new("pkg.installed", PKG, |work| install(work, false))
        .reacting(|work| install(work, false)),
    State::new("pkg.latest", PKG, |work| install(work, true)).reacting(|work| install(work, true)),
    State::new("pkg.removed", &["pkgs"], |work| remove(work, false)),
    State::new("pkg.purged", &["pkgs"], |work| remove(work, true)),
    State::new("pkgrepo.managed", REPO, |work| repository(work, true)),
    State::new("pkgrepo.absent", REPO, |work| repository(work, false)),
    State::new("pip.installed", PIP, |work| {
        pip(work, if work.step.flag("upgrade", false) { "latest" } else { "present" })
    }),
    State::new("pip.removed", PIP, |work| pip(work, "absent")),
];

type Versions = BTreeMap<String, String>;

fn manager(work: &Work) -> Result<&'static str> {
    match work.minion.grains.get("os_family").and_then(Value::as_str).unwrap_or_default() {
        "Debian" => Ok("apt"),
        "RedHat" => Ok("dnf"),
        "Arch" => Ok("pacman"),
        "Alpine" => Ok("apk"),
        family => Err(Failure::at(
            format!("converge has no package manager for `{family}`"),
            &work.step.span,
        )),
    }
}

fn versions(work: &Work) -> Result<Versions> {
    let output = work.read(installed_packages())?;
    let text = output.require("list the packages")?.stdout_text();
    Ok(text
        .lines()
        .filter_map(|line| line.split_once(' '))
        .map(|(name, version)| (name.into(), version.into()))
        .collect())
}

/// Each name, with the version that is asked for.
fn wishes(work: &Work) -> Vec<(String, Option<String>)> {
    let Some(list) = work.step.get("pkgs") else {
        return vec![(work.step.name.clone(), work.step.text("version"))];
    };
    let wish = |item: &Value| match item.as_map().and_then(|map| map.first()) {
        Some((name, version)) => {
            (name.to_string(), version.is_truthy().then(|| version.to_string()))
        }
        None => (item.to_string(), None),
    };
    list.one_or_many().iter().map(wish).collect()
}

fn install(work: &Work, wants_latest: bool) -> Result<Verdict> {
    let (before, manager) = (versions(work)?, manager(work)?);
    let (mut present, mut latest) = (Vec::new(), Vec::new());
    for (name, version) in wishes(work) {
        match (version.as_deref(), before.get(&name)) {
            (Some("latest"), _) => latest.push(name),
            _ if wants_latest => latest.push(name),
            (None, Some(_)) => {}
            (Some(wanted), Some(have)) if fnmatch(wanted, have) => {}
            (None, None) => present.push(name),
            (Some(wanted), _) if wanted.starts_with(['<', '>', '=']) => {
                present.push(format!("{name}{wanted}"))
            }
            (Some(wanted), _) => {
                present.push(format!("{name}{}{wanted}", if manager == "dnf" { '-' } else { '=' }))
            }
        }
    }
    let mut results = Vec::new();
    for (state, names) in [("present", &present), ("latest", &latest)]
        .into_iter()
        .filter(|(_, names)| !names.is_empty())
    {
        let mut arguments = options(work, manager);
        arguments.extend(map! { "name" => names.clone(), "state" => state });
        match work.call(manager, arguments) {
            Ok(result) => results.push(result),
            // The lists may be old, or an earlier state may add the repository.
            Err(failure)
                if work.is_test && !failure.unreachable && failure.diagnostic.is_none() =>
            {
                let changes = Map::from_iter(
                    names.iter().map(|name| (name, map! { "old" => "", "new" => "installed" })),
                );
                return Ok(Verdict::pending(format!(
                    "The packages would be installed, which would now fail: {}",
                    failure.message
                ))
                .with(changes));
            }
            Err(failure) => return Err(failure),
        }
        work.has_fresh_lists
            .set(work.has_fresh_lists.get() || (!work.is_test && work.step.flag("refresh", true)));
    }
    let names = [present, latest].concat().join(", ");
    Ok(match differences(work, &before, &results)? {
        changes if changes.is_empty() => {
            Verdict::unchanged("All specified packages are already installed")
        }
        changes => work.changed(
            changes,
            format!("The following packages were installed/updated: {names}"),
            format!("The following packages would be installed/updated: {names}"),
        ),
    })
}

/// As in Salt, the lists are updated once in a run, before the first package that needs them.
fn options(work: &Work, manager: &str) -> Map {
    let mut options = work.pass(match manager {
        "apt" => "fromrepo=default_release install_recommends skip_verify=allow_unauthenticated cache_valid_time",
        "dnf" => "fromrepo=enablerepo install_recommends=install_weak_deps skip_verify=disable_gpg_check",
        // The module refuses these by name.
        _ => "fromrepo install_recommends skip_verify",
    });
    options.set("update_cache", work.step.flag("refresh", !work.has_fresh_lists.get()));
    if ["apt", "dnf"].contains(&manager) {
        options.set("allow_downgrade", wishes(work).iter().any(|(_, version)| version.is_some()));
    }
    options
}

fn remove(work: &Work, purges: bool) -> Result<Verdict> {
    let (before, manager) = (versions(work)?, manager(work)?);
    let purges = purges && manager == "apt";
    let mut names: Vec<_> = wishes(work).into_iter().map(|(name, _)| name).collect();
    names.retain(|name| purges || before.keys().any(|installed| fnmatch(name, installed)));
    let arguments =
        map! { "name" => names.clone(), "state" => "absent", "purge" => purges.then_some(true) };
    let results = if names.is_empty() { vec![] } else { vec![work.call(manager, arguments)?] };
    let names = names.join(", ");
    Ok(match differences(work, &before, &results)? {
        changes if changes.is_empty() => {
            Verdict::unchanged("All specified packages are already absent")
        }
        changes => work.changed(
            changes,
            format!("The following packages were removed: {names}"),
            format!("The following packages will be removed: {names}"),
        ),
    })
}

/// What the modules planned, and outside a dry run what came of it.
fn differences(work: &Work, before: &Versions, results: &[TaskResult]) -> Result<Map> {
    let entry = |name: &str, new: Value| {
        (
            name.to_owned(),
            map! { "old" => before.get(name).cloned().unwrap_or_default(), "new" => new },
        )
    };
    if !results.iter().any(|result| result.changed) {
        return Ok(Map::new());
    }
    if !work.is_test {
        let after = versions(work)?;
        let moved =
            before.keys().chain(after.keys()).filter(|name| before.get(*name) != after.get(*name));
        let changes = Map::from_iter(
            moved.map(|name| entry(name, after.get(name).cloned().unwrap_or_default().into())),
        );
        if !changes.is_empty() {
            return Ok(changes);
        }
    }
    let planned =
        results.iter().flat_map(|result| &result.effects).filter_map(|effect| match effect {
            Effect::State(change) if change.subject == Subject::Package => {
                let version = change
                    .after
                    .as_ref()
                    .map(|after| after.get("version").cloned().unwrap_or("installed".into()));
                Some(entry(&change.name, version.unwrap_or("".into())))
            }
            _ => None,
        });
    Ok(planned.collect())
}

fn repository(work: &Work, is_wanted: bool) -> Result<Verdict> {
    let (name, state) = (&work.step.name, if is_wanted { "present" } else { "absent" });
    let has_changed = match manager(work)? {
        "apt" => apt_source(work, is_wanted)?,
        "dnf" => {
            let mut arguments = if is_wanted { work.pass(YUM) } else { Map::new() };
            arguments.extend(map! { "name" => name, "state" => state, "description" => work.step.text("humanname").unwrap_or(name.clone()) });
            work.call("yum_repository", arguments)?.changed
        }
        _ => {
            return Err(Failure::at(
                "converge manages repositories only for apt and dnf",
                &work.step.span,
            ));
        }
    };
    if !has_changed {
        return Ok(Verdict::unchanged(format!("Package repo '{name}' is already {state}")));
    }
    work.has_fresh_lists.set(false);
    Ok(work.changed(
        map! { "repo" => name },
        format!("Package repo '{name}' is now {state}"),
        format!("Package repo '{name}' would be {state}"),
    ))
}

fn apt_source(work: &Work, is_wanted: bool) -> Result<bool> {
    let step = work.step;
    let line = step.text("ppa").map_or(step.name.clone(), |ppa| format!("ppa:{ppa}"));
    let is_enabled = is_wanted && step.flag("enabled", true);
    let file = step.text("file").map(|file| {
        let stem = file
            .strip_prefix("/etc/apt/sources.list.d/")
            .and_then(|name| name.strip_suffix(".list"));
        stem.map(String::from)
            .ok_or_else(|| step.wrong("file", "a `.list` in /etc/apt/sources.list.d"))
    });
    let mut key = work.pass("key_url=url keyid=id keyserver");
    let mut has_changed = false;
    if is_enabled && !key.is_empty() {
        key.set(
            "keyring",
            line.split([' ', '[', ']']).find_map(|word| word.strip_prefix("signed-by=")),
        );
        if let Some(url) = step.text("key_url").filter(|url| url.starts_with("salt://")) {
            key.extend(map! { "url" => Value::Null, "data" => Value::from_bytes(super::file::fetch(work, &url)?) });
        }
        has_changed = work.call("apt_key", key)?.changed;
    }
    let arguments = map! {
        "repo" => line, "state" => if is_enabled { "present" } else { "absent" }, "filename" => file.transpose()?,
        "update_cache" => is_enabled && step.flag("refresh", true),
    };
    Ok(work.call("apt_repository", arguments)?.changed || has_changed)
}

fn pip(work: &Work, state: &str) -> Result<Verdict> {
    let step = work.step;
    let mut arguments = map! { "state" => state, "chdir" => step.text("cwd") };
    match (step.text("requirements"), step.get("pkgs")) {
        (Some(file), _) if file.contains("://") => {
            return Err(step.wrong("requirements", "a path on the host").into());
        }
        (Some(file), _) => arguments.set("requirements", file),
        (None, names) => arguments.set("name", names.unwrap_or(vec![&step.name].into())),
    }
    if let Some(place) = step.text("bin_env") {
        let is_program = place.rsplit('/').next().is_some_and(|name| name.starts_with("pip"));
        arguments.set(if is_program { "executable" } else { "virtualenv" }, place);
    }
    let mut words = step.texts("extra_args");
    words.extend(step.flag("no_index", false).then(|| "--no-index".into()));
    words.extend(step.texts("find_links").iter().map(|place| format!("--find-links={place}")));
    arguments.set("extra_args", (!words.is_empty()).then(|| shell::join(words)));
    // An index's URL may hold a password, which must be in no process's arguments.
    let manner = Manner {
        user: step.text("user"),
        environment: work.pass("index_url=PIP_INDEX_URL"),
        ..Manner::default()
    };
    let result = work.call_as("pip", arguments, &manner)?;
    Ok(match result.changed {
        true => work.changed_quietly(
            map! { &step.name => state },
            format!("The packages are now {state}"),
            format!("The packages are set to be {state}"),
        ),
        false => Verdict::unchanged(format!("All packages were already {state}")),
    })
}
