//! `pip.*` and `virtualenv.managed`.

use converge_contract::Result;
use converge_host::read::StatOf;
use converge_lang::{Map, Value, map, shell};
use converge_run::TaskResult;

use super::file::Source;
use super::{State, Verdict, Work, cache};
use crate::data;

const BOTH: &str = "requirements user index_url extra_index_url proxy env_vars pre_releases no_deps \
    no_binary use_wheel no_use_wheel process_dependency_links";
const PIP: &[&str] = &[
    BOTH,
    "pkgs bin_env pip_bin upgrade force_reinstall no_index find_links extra_args editable target source \
    log cert trusted_host ignore_installed exists_action no_cache_dir cache_dir",
];
const VIRTUALENV: &[&str] = &[
    BOTH,
    "venv_bin python system_site_packages prompt extra_search_dir never_download pip_pkgs pip_upgrade \
    pip_ignore_installed pip_exists_action pip_no_cache_dir pip_cache_dir",
];

pub const STATES: &[State] = &[
    State::new("pip.installed", PIP, |work| packages(work, true)),
    State::new("pip.removed", PIP, |work| packages(work, false)),
    State::new("virtualenv.managed", VIRTUALENV, environment),
    State::new("virtualenv.manage", VIRTUALENV, environment),
    State::new("virtualenv_mod.managed", VIRTUALENV, environment),
];

/// Arguments and pip's options for them, without and with a value.
const FLAGS: &str = "no_index=--no-index no_deps=--no-deps pre_releases=--pre \
    ignore_installed=--ignore-installed pip_ignore_installed=--ignore-installed \
    no_cache_dir=--no-cache-dir pip_no_cache_dir=--no-cache-dir";
const OPTIONS: &str = "find_links=--find-links no_binary=--no-binary target=--target source=--src \
    log=--log cert=--cert trusted_host=--trusted-host timeout=--timeout \
    exists_action=--exists-action pip_exists_action=--exists-action \
    cache_dir=--cache-dir pip_cache_dir=--cache-dir";
/// A URL may hold a password, which must be in no process's arguments.
const VARIABLES: &str =
    "index_url=PIP_INDEX_URL extra_index_url=PIP_EXTRA_INDEX_URL proxy=PIP_PROXY";

fn packages(work: &Work, is_wanted: bool) -> Result<Verdict> {
    let step = work.step;
    let state = match () {
        () if !is_wanted => "absent",
        () if step.flag("force_reinstall", false) => "forcereinstall",
        () if step.flag("upgrade", false) => "latest",
        () => "present",
    };
    let mut arguments = map! { "state" => state, "editable" => step.get("editable").is_some() };
    if step.get("requirements").is_none() {
        let names = step.get("editable").or(step.get("pkgs"));
        arguments.set("name", names.unwrap_or(vec![&step.name].into()));
    }
    if let Some(place) = step.text("bin_env").or(step.text("pip_bin")) {
        let is_program = place.rsplit('/').next().is_some_and(|name| name.starts_with("pip"));
        arguments.set(if is_program { "executable" } else { "virtualenv" }, place);
    }
    let result = pip(work, arguments)?;
    // Where pip cannot say what it would do, the plan has an effect and predicts no change.
    if !result.changed && (!work.is_test || result.effects.is_empty()) {
        return Ok(Verdict::unchanged(format!("All packages were already {state}")));
    }
    let word = if is_wanted { "Installed" } else { "Removed" };
    let mut changes = Map::from_iter(installed(&result).into_iter().map(|name| (name, word)));
    if changes.is_empty() {
        changes.set(&step.name, word);
    }
    Ok(work.changed_quietly(
        changes,
        format!("The packages are now {state}"),
        format!("The packages are set to be {state}"),
    ))
}

/// As `name==version`.
fn installed(result: &TaskResult) -> Vec<String> {
    let printed = result.values.get("stdout").map(Value::to_string).unwrap_or_default();
    let lists = printed.lines().filter_map(|line| line.strip_prefix("Successfully installed "));
    let pairs = lists.flat_map(str::split_whitespace).filter_map(|word| word.rsplit_once('-'));
    pairs.map(|(name, version)| format!("{name}=={version}")).collect()
}

fn environment(work: &Work) -> Result<Verdict> {
    let (step, folder, mut changes) = (work.step, &work.step.name, Map::new());
    let is_new = work.read(StatOf::target(format!("{folder}/bin/python")))?.is_none();
    let mut arguments = creation(work);
    if is_new {
        let mut alone = arguments.clone();
        alone.set("name", Vec::<Value>::new());
        work.excusing(work.call_as("pip", alone, &work.manner(step.text("user"))))?;
        changes.set("new", folder);
    }
    if step.flag("requirements", false) || step.flag("pip_pkgs", false) {
        let state = if step.flag("pip_upgrade", false) { "latest" } else { "present" };
        arguments.extend(map! { "name" => step.get("pip_pkgs"), "state" => state });
        for result in [pip(work, arguments)?].iter().filter(|result| result.changed) {
            changes.set("packages", map! { "new" => installed(result), "old" => "" });
        }
    }
    Ok(match changes.is_empty() {
        true => Verdict::unchanged(format!("Virtualenv {folder} exists")),
        false => work.changed_quietly(
            changes,
            format!("Virtualenv {folder} was {}", if is_new { "created" } else { "updated" }),
            format!(
                "Virtualenv {folder} is set to be {}",
                if is_new { "created" } else { "updated" }
            ),
        ),
    })
}

/// The module's arguments for making the environment.
fn creation(work: &Work) -> Map {
    let step = work.step;
    let program = step.text("venv_bin").or(work.option("virtualenv.venv_bin"));
    let (program, mut python) = (program.unwrap_or("virtualenv".into()), step.text("python"));
    let mut words = match program.rsplit('/').next().unwrap_or_default() {
        "venv" => vec![python.take().unwrap_or("python3".into()), "-m venv".into()],
        name if name.starts_with("python") => {
            vec![python.take().unwrap_or(program), "-m venv".into()]
        }
        _ => vec![program],
    };
    let options = "prompt=--prompt extra_search_dir=--extra-search-dir";
    words.push(shell::join(options_for(work, "never_download=--never-download", options)));
    map! {
        "virtualenv" => &step.name, "virtualenv_command" => words.join(" "), "virtualenv_python" => python,
        "virtualenv_site_packages" => step.flag("system_site_packages", false),
    }
}

fn options_for(work: &Work, flags: &str, options: &str) -> Vec<String> {
    let flags = work.pass(flags).into_iter().filter(|(_, value)| value.is_truthy());
    let mut words: Vec<_> = flags.map(|(flag, _)| flag.to_string()).collect();
    for (option, values) in work.pass(options).iter().filter(|(_, value)| value.is_truthy()) {
        words.extend(data::texts(values).iter().map(|value| format!("{option}={value}")));
    }
    words
}

fn pip(work: &Work, mut arguments: Map) -> Result<TaskResult> {
    let (step, mut manner) = (work.step, work.manner(work.step.text("user")));
    let words = [step.texts("extra_args"), options_for(work, FLAGS, OPTIONS)].concat();
    arguments.set("extra_args", (!words.is_empty()).then(|| shell::join(words)));
    arguments.set("chdir", step.text("cwd"));
    manner.environment.extend(step.get("env_vars").iter().flat_map(data::flattened));
    for (name, value) in work.pass(VARIABLES) {
        manner.environment.set(name, data::texts(&value).join(" "));
    }
    let mut run = |file: Option<String>| {
        arguments.set("requirements", file);
        work.call_as("pip", arguments.clone(), &manner)
    };
    let result = match step.text("requirements") {
        Some(url) if url.contains("://") => with_requirements(work, url, run),
        file => run(file),
    };
    match result {
        // pip, or the account, may be yet to come.
        Err(_) if work.is_test => {
            work.excusing(result).map(|it| TaskResult { changed: true, ..it })
        }
        result => result,
    }
}

/// Gives `run` a copy of the file on the host, which the account can read.
fn with_requirements(
    work: &Work,
    url: String,
    mut run: impl FnMut(Option<String>) -> Result<TaskResult>,
) -> Result<TaskResult> {
    let Some(cached) = cache::on_host(work, &Source::require(work, &[url])?, None)? else {
        work.expect_unknown("installs from a new list of requirements".into());
        return Ok(TaskResult { changed: true, ..TaskResult::default() });
    };
    let Some(user) = work.step.text("user") else { return run(Some(cached.path)) };
    if work.is_test {
        // A dry run can make no copy, and the list is the one that was last applied.
        return Ok(TaskResult::default());
    }
    let copy = work.call_aside("tempfile", Map::new())?.values.get("path").cloned();
    let filling = map! { "src" => cached.path, "dest" => copy.clone(), "remote_src" => true, "owner" => user };
    let result =
        work.call_aside("copy", filling).and_then(|_| run(copy.as_ref().map(Value::to_string)));
    work.call_aside("file", map! { "path" => copy, "state" => "absent" })?;
    result
}
