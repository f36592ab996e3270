//! `pkg.*`.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use converge_contract::Subject;
use converge_contract::{Effect, Failure, Result};
use converge_host::Command;
use converge_host::read::Probe;
use converge_lang::regex::fnmatch;
use converge_lang::{Diagnostic, Map, Value, map};
use converge_modules::{InstalledVersions, compare_debian_versions};
use converge_run::TaskResult;

use super::file::Source;
use super::{State, Verdict, Work, cache};
use crate::data;
use crate::minion::Minion;

const PKG: &str = "pkgs version refresh fromrepo install_recommends skip_verify cache_valid_time hold \
    update_holds allow_updates ignore_epoch only_upgrade force_yes enablerepo disablerepo disableexcludes";
/// With apt and dnf these change nothing, or only a message.
const IDLE: &str = "resolve_capabilities normalize skip_suggestions watch_flags";
const REMOVAL: &[&str] = &["pkgs version ignore_epoch", IDLE];

pub const STATES: &[State] = &[
    State::new("pkg.installed", &[PKG, IDLE, "sources"], installed).reacting(installed),
    State::new("pkg.latest", &[PKG, IDLE], latest).reacting(latest),
    State::new("pkg.uptodate", &[PKG, IDLE, "dist_upgrade"], upgrade),
    State::new("pkg.removed", REMOVAL, |work| remove(work, false)),
    State::new("pkg.purged", REMOVAL, |work| remove(work, true)),
    State::new("pkg.held", &["pkgs"], |work| set_holds(work, true, Verdict::unchanged(""))),
    State::new("pkg.unheld", &["pkgs"], |work| set_holds(work, false, Verdict::unchanged(""))),
];

type Versions = BTreeMap<String, String>;

/// The module for the host's packages.
pub(crate) fn manager(minion: &Minion) -> Result<&'static str, Diagnostic> {
    match minion.grains.get("os_family").and_then(Value::as_str).unwrap_or_default() {
        "Debian" => Ok("apt"),
        "RedHat" => Ok("dnf"),
        "Arch" => Ok("pacman"),
        "Alpine" => Ok("apk"),
        family => {
            Err(Diagnostic::invalid(format!("converge has no package manager for `{family}`")))
        }
    }
}

/// Of all packages, since a change may bring others along.
fn all_versions(work: &Work) -> Result<Versions> {
    work.read(InstalledVersions { manager: manager(work.minion)?, names: None })
}

/// Of those that the state names, at least.
fn versions(work: &Work) -> Result<Versions> {
    let names = wishes(work).into_iter().map(|(name, _)| name).collect();
    work.read(InstalledVersions { manager: manager(work.minion)?, names: Some(names) })
}

/// Each name, with the version that is asked for.
fn wishes(work: &Work) -> Vec<(String, Option<String>)> {
    if let Some(sources) = work.step.get("sources") {
        return data::flattened(&sources).keys().map(|name| (name.to_string(), None)).collect();
    }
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

fn installed(work: &Work) -> Result<Verdict> {
    let verdict = match work.step.get("sources") {
        Some(sources) => install_files(work, &data::flattened(&sources))?,
        None => install(work, false)?,
    };
    hold(work, verdict)
}

fn latest(work: &Work) -> Result<Verdict> {
    match unknown_package(work)? {
        Some(name) => Ok(Verdict::failed(format!("No information found for '{name}'."))),
        None => hold(work, install(work, true)?),
    }
}

/// In a dry run, the first that apt's lists do not have, if there are any lists.
fn unknown_package(work: &Work) -> Result<Option<String>> {
    const FIND: &str = r#"ls /var/lib/apt/lists/*_Packages* >/dev/null || exit
        for name; do apt-cache policy -- "$name" | grep -q 'Candidate: [^(]' || { echo "$name"; exit; }; done"#;
    if !work.is_test || manager(work.minion)? != "apt" {
        return Ok(None);
    }
    let names = wishes(work).into_iter().map(|(name, _)| name);
    let output = work.read(Probe(Command::script(FIND).args(names)))?;
    Ok(output.stdout_text().lines().next().map(String::from))
}

fn would_install<'a>(names: impl IntoIterator<Item = &'a String>) -> Map {
    names.into_iter().map(|name| (name, map! { "old" => "", "new" => "installed" })).collect()
}

/// A package that is there stays, whatever version its file has.
fn install_files(work: &Work, sources: &Map) -> Result<Verdict> {
    let (before, manager) = (versions(work)?, manager(work.minion)?);
    let named = sources.iter().map(|(name, url)| (name.to_string(), url.to_string()));
    let missing: Versions = named.filter(|(name, _)| !before.contains_key(name)).collect();
    if missing.is_empty() {
        return Ok(Verdict::unchanged("All specified packages are already installed"));
    }
    let names = Vec::from_iter(missing.keys().cloned()).join(", ");
    if work.is_test {
        work.expect_unknown(format!("installs {names} from files"));
        let comment = format!("The following packages would be installed/updated: {names}");
        return Ok(Verdict::pending(comment).with(would_install(missing.keys())));
    }
    let mut files = Vec::new();
    for url in missing.values() {
        files.extend(
            cache::on_host(work, &Source::require(work, std::slice::from_ref(url))?, None)?
                .map(|file| file.path),
        );
    }
    let mut arguments = options(work, manager);
    match manager {
        "apt" => arguments.set("deb", files.join(",")),
        _ => arguments.extend(map! { "name" => files, "state" => "present" }),
    }
    let before = all_versions(work)?;
    let changes =
        differences(work, &before, &[work.call_as(manager, arguments, &work.manner(None))?])?;
    let verdict = match missing.iter().find(|(name, _)| changes.get(&***name).is_none()) {
        Some((name, url)) => Verdict::failed(format!("{url} is not the package {name}")),
        None => {
            Verdict::unchanged(format!("The following packages were installed/updated: {names}"))
        }
    };
    Ok(verdict.with(changes))
}

/// Adds to the verdict of an installation what `hold` changes.
fn hold(work: &Work, verdict: Verdict) -> Result<Verdict> {
    match work.step.get("hold").filter(|_| !verdict.has_failed()) {
        Some(holds) => set_holds(work, holds.is_truthy(), verdict),
        None => Ok(verdict),
    }
}

fn set_holds(work: &Work, holds: bool, mut verdict: Verdict) -> Result<Verdict> {
    if manager(work.minion)? != "apt" {
        let refusal = Failure::at("converge holds packages only with apt", &work.step.span);
        return if holds || work.step.state.name == "pkg.unheld" {
            Err(refusal)
        } else {
            Ok(verdict)
        };
    }
    let (present, selection) = (versions(work)?, if holds { "hold" } else { "install" });
    for (name, _) in wishes(work).iter().filter(|(name, _)| present.contains_key(name)) {
        let result =
            work.call("dpkg_selections", map! { "name" => name, "selection" => selection })?;
        if result.changed {
            let change = map! { "old" => result.values.get("before").cloned(), "new" => selection };
            verdict.changes.entry(name.into()).or_insert(change.into());
            let comment = format!("{}\nPackage {name} is set to {selection}", verdict.comment);
            verdict = work.changed(verdict.changes, comment.trim(), comment.trim());
        }
    }
    Ok(verdict)
}

fn allows_updates(work: &Work, wanted: &str) -> bool {
    work.step.flag("allow_updates", false) && !wanted.starts_with(['<', '>', '='])
}

/// Whether the installed version is known to do. Only apt's can be ranked here.
fn satisfies(work: &Work, have: &str, wanted: &str) -> bool {
    let bound = wanted.trim_start_matches(['<', '>', '=']);
    let signs =
        if allows_updates(work, wanted) { ">=" } else { &wanted[..wanted.len() - bound.len()] };
    let ignores_epoch = work.step.flag("ignore_epoch", !bound.contains(':'));
    let [have, bound] = [have, bound.trim()].map(|version| match version.split_once(':') {
        Some((_, rest)) if ignores_epoch => rest,
        _ => version,
    });
    let is_ranked = manager(work.minion).is_ok_and(|manager| manager == "apt");
    match compare_debian_versions(have, bound) {
        _ if fnmatch(bound, have) => signs.is_empty() || signs.contains('='),
        Ordering::Less => is_ranked && signs.contains('<'),
        Ordering::Greater => is_ranked && signs.contains('>'),
        Ordering::Equal => is_ranked && signs.contains('='),
    }
}

fn upgrade(work: &Work) -> Result<Verdict> {
    let (step, manager) = (work.step, manager(work.minion)?);
    let (before, mut arguments) = (all_versions(work)?, options(work, manager));
    arguments.set("update_cache", step.flag("refresh", false));
    let mut names = step.texts("pkgs");
    names.retain(|name| before.contains_key(name));
    arguments.extend(match manager {
        _ if step.flag("pkgs", false) => map! { "name" => names, "state" => "latest" },
        "apt" => {
            map! { "upgrade" => if step.flag("dist_upgrade", false) { "dist" } else { "safe" } }
        }
        "dnf" => map! { "name" => "*", "state" => "latest" },
        _ => map! { "upgrade" => true },
    });
    let changes =
        differences(work, &before, &[work.call_as(manager, arguments, &work.manner(None))?])?;
    Ok(match changes.is_empty() {
        true => Verdict::unchanged("System is already up-to-date"),
        false => {
            work.changed(changes, "Upgrade ran successfully", "System update will be performed")
        }
    })
}

fn install(work: &Work, wants_latest: bool) -> Result<Verdict> {
    let (before, manager) = (versions(work)?, manager(work.minion)?);
    let (mut present, mut latest) = (Vec::new(), Vec::new());
    for (name, version) in wishes(work) {
        match (version.as_deref(), before.get(&name)) {
            (Some("latest"), _) => latest.push(name),
            _ if wants_latest => latest.push(name),
            (None, Some(_)) => {}
            (Some(wanted), Some(have)) if satisfies(work, have, wanted) => {}
            (Some(wanted), Some(_)) if allows_updates(work, wanted) && manager != "apt" => {
                present.push(format!("{name}>={wanted}"))
            }
            (None, None) => present.push(name),
            (Some(wanted), _) if wanted.starts_with(['<', '>', '=']) => {
                present.push(format!("{name}{wanted}"))
            }
            (Some(wanted), _) => {
                present.push(format!("{name}{}{wanted}", if manager == "dnf" { '-' } else { '=' }))
            }
        }
    }
    if present.is_empty() && latest.is_empty() {
        return Ok(Verdict::unchanged("All specified packages are already installed"));
    }
    let (before, mut results) = (all_versions(work)?, Vec::new());
    for (state, names) in [("present", &present), ("latest", &latest)]
        .into_iter()
        .filter(|(_, names)| !names.is_empty())
    {
        let mut arguments = options(work, manager);
        arguments.extend(map! { "name" => names.clone(), "state" => state });
        match work.call_as(manager, arguments, &work.manner(None)) {
            Ok(result) => results.push(result),
            // The lists may be old, or an earlier state may add the repository.
            Err(failure)
                if work.is_test && !failure.unreachable && failure.diagnostic.is_none() =>
            {
                return Ok(Verdict::pending(format!(
                    "The packages would be installed, which would now fail: {}",
                    failure.message
                ))
                .with(would_install(names)));
            }
            Err(failure) => return Err(failure),
        }
        work.has_fresh_lists
            .set(work.has_fresh_lists.get() || (!work.is_test && work.step.flag("refresh", true)));
    }
    let mut changes = differences(work, &before, &results)?;
    if work.is_test && changes.is_empty() && results.iter().any(|result| result.changed) {
        // The lists are yet to be updated, so the module could not plan what they lack.
        changes = would_install(
            present.iter().chain(latest.iter().filter(|name| !before.contains_key(*name))),
        );
    }
    let names = Vec::from_iter(changes.keys().map(Value::to_string)).join(", ");
    keep_named(work, &mut changes);
    Ok(match changes.is_empty() {
        true => Verdict::unchanged("All specified packages are already installed"),
        false => work.changed(
            changes,
            format!("The following packages were installed/updated: {names}"),
            format!("The following packages would be installed/updated: {names}"),
        ),
    })
}

/// Salt's dry run lists no package that only comes or goes along with another.
fn keep_named(work: &Work, changes: &mut Map) {
    let wishes = wishes(work);
    let is_named = |name: &Value| wishes.iter().any(|(own, _)| fnmatch(own, &name.to_string()));
    if work.is_test && changes.keys().any(is_named) {
        changes.retain(|name, _| is_named(name));
    }
}

/// As in Salt, the lists are updated once in a run, before the first package that needs them.
fn options(work: &Work, manager: &str) -> Map {
    let mut options = work.pass(match manager {
        "apt" => "fromrepo=default_release install_recommends skip_verify=allow_unauthenticated cache_valid_time \
            update_holds=allow_change_held_packages only_upgrade force_yes=force",
        "dnf" => "fromrepo=enablerepo install_recommends=install_weak_deps skip_verify=disable_gpg_check \
            enablerepo disablerepo disableexcludes=disable_excludes",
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
    let (before, manager) = (versions(work)?, manager(work.minion)?);
    let purges = purges && manager == "apt";
    let is_meant = |(name, version): &(String, Option<String>)| {
        version
            .as_ref()
            .zip(before.get(name))
            .is_none_or(|(wanted, have)| satisfies(work, have, wanted))
    };
    let mut names: Vec<_> =
        wishes(work).into_iter().filter(is_meant).map(|(name, _)| name).collect();
    names.retain(|name| purges || before.keys().any(|installed| fnmatch(name, installed)));
    let arguments =
        map! { "name" => names.clone(), "state" => "absent", "purge" => purges.then_some(true) };
    if names.is_empty() {
        return Ok(Verdict::unchanged("All specified packages are already absent"));
    }
    let (before, results) =
        (all_versions(work)?, [work.call_as(manager, arguments, &work.manner(None))?]);
    let mut changes = differences(work, &before, &results)?;
    if changes.is_empty() {
        return Ok(Verdict::unchanged("All specified packages are already absent"));
    }
    let names = Vec::from_iter(changes.keys().map(Value::to_string)).join(", ");
    keep_named(work, &mut changes);
    if purges && !work.is_test {
        changes = map! { "installed" => changes, "removed" => Map::new() };
    }
    Ok(work.changed(
        changes,
        format!("The following packages were removed: {names}"),
        format!("The following packages will be removed: {names}"),
    ))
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
        let after = all_versions(work)?;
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
