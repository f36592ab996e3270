//! `git.*`.

use converge_contract::{Failure, Result};
use converge_host::Command;
use converge_host::read::{Entries, Probe, StatOf};
use converge_lang::{Map, Value, map};
use converge_run::{Manner, TaskResult};

use super::{State, Verdict, Work, file};

const CLONE: &str = "target user identity branch";
const CONFIG: &str = "user repo global";

pub const STATES: &[State] = &[
    State::new(
        "git.latest",
        &[
            CLONE,
            "rev depth remote submodules bare force_reset force_fetch force_checkout force_clone",
        ],
        |work| fetch(work, true),
    ),
    State::new("git.cloned", &[CLONE], |work| fetch(work, false)),
    State::new(
        "git.detached",
        &["target user identity rev remote submodules hard_reset force_checkout force_clone"],
        detach,
    ),
    State::new("git.present", &["user bare shared"], create),
    State::new("git.config_set", &[CONFIG, "value multivar"], config_set),
    State::new("git.config_unset", &[CONFIG, "all"], config_unset),
];

fn manner(work: &Work) -> Manner {
    work.manner(work.step.text("user"))
}

fn fetch(work: &Work, updates: bool) -> Result<Verdict> {
    let (step, url, target) = (work.step, &work.step.name, work.step.required("target")?);
    if step.get("rev").is_some()
        && step.get("branch").is_some_and(|branch| Some(branch) != step.get("rev"))
    {
        return Err(step.wrong("branch", "the same as `rev`").into());
    }
    let may_reset = step.flag("force_reset", false);
    let is_forced = updates && has_own_commits(work, &target)?;
    if is_forced && !may_reset {
        return Ok(Verdict::failed(format!(
            "Repository {target} has commits of its own. Set 'force_reset' to True to drop them"
        )));
    }
    let mut arguments = work.pass("branch=version rev=version depth remote bare identity=key_file");
    arguments.extend(map! {
        "repo" => url, "dest" => &target, "update" => updates, "recursive" => step.flag("submodules", false),
        "force" => step.get("force_reset") == Some(true.into()),
    });
    let result = check_out(work, &target, arguments)?;
    if !result.changed {
        return Ok(Verdict::unchanged(format!("Repository {target} is up-to-date")));
    }
    let [old, new] =
        ["before", "after"].map(|name| result.values.get(name).cloned().unwrap_or_default());
    let mut changes = if old.is_null() {
        map! { "new" => format!("{url} => {target}") }
    } else {
        Map::new()
    };
    if is_forced {
        changes.set("forced update", true);
    }
    if !old.is_null() || (updates && !work.is_test) {
        changes.set("revision", map! { "old" => old, "new" => new });
    }
    Ok(work.changed(
        changes,
        format!("Repository {target} was updated from {url}"),
        format!("Repository {target} would be updated from {url}"),
    ))
}

/// With `force_clone`, what is in the folder makes way unless it is a repository.
fn check_out(work: &Work, target: &str, arguments: Map) -> Result<TaskResult> {
    if work.step.flag("force_clone", false) {
        let place = |name| StatOf::target(format!("{target}/{name}"));
        if let (Some(_), None, None) = work.read((place("."), place(".git"), place("HEAD")))? {
            let inside = Entries { path: target.into(), depth: Some(1), follow: false };
            for entry in work.read(inside)? {
                let path = format!("{target}/{}", entry.path);
                work.change("file", map! { "path" => file::literal(&path)?, "state" => "absent" })?;
            }
        }
    }
    match work.call_as("git", arguments, &manner(work)) {
        // Git, or the account, may be yet to come.
        failed @ Err(_)
            if work.is_test && work.read(StatOf::target(format!("{target}/.git")))?.is_none() =>
        {
            work.excusing(failed).map(|result| TaskResult { changed: true, ..result })
        }
        result => result,
    }
}

fn detach(work: &Work) -> Result<Verdict> {
    let (step, target, revision) =
        (work.step, work.step.required("target")?, work.step.required("rev")?);
    let mut arguments = work.pass("remote identity=key_file hard_reset=force");
    arguments.extend(map! {
        "repo" => &step.name, "dest" => &target, "version" => &revision, "recursive" => step.flag("submodules", false),
    });
    let result = check_out(work, &target, arguments)?;
    if !result.changed {
        return Ok(Verdict::unchanged(format!("{revision} is already checked out at {target}")));
    }
    run_git(
        work,
        ["git", "-C", &target, "checkout", "--quiet", "--detach"].map(String::from).into(),
    )?;
    let [old, new] = ["before", "after"].map(|name| result.values.get(name).cloned());
    Ok(work.changed_quietly(
        map! { "HEAD" => map! { "old" => old, "new" => new } },
        format!("{revision} was checked out at {target}"),
        format!("{revision} would be checked out at {target}"),
    ))
}

fn create(work: &Work) -> Result<Verdict> {
    let (folder, is_bare) = (file::path(work)?, work.step.flag("bare", true));
    let sign = StatOf::target(format!("{folder}/{}", if is_bare { "HEAD" } else { ".git" }));
    let (found, sign) = work.read((StatOf::target(folder), sign))?;
    if sign.is_some() {
        return Ok(Verdict::unchanged(format!("Repository {folder} exists")));
    }
    let inside = found.map(|_| Entries { path: folder.into(), depth: Some(1), follow: false });
    if work.read(inside)?.is_some_and(|entries| !entries.is_empty()) {
        return Ok(Verdict::failed(format!(
            "Target '{folder}' exists, is non-empty, and is not a git repository"
        )));
    }
    let mut words = vec!["git".into(), "init".into()];
    words.extend(is_bare.then(|| "--bare".into()));
    words.extend(work.step.text("shared").map(|how| format!("--shared={}", how.to_lowercase())));
    run_git(work, [words, vec![folder.into()]].concat())?;
    Ok(work.changed(
        map! { "new" => folder },
        format!("Initialized repository in {folder}"),
        "New repository would be created",
    ))
}

/// The module would move them to a branch of their own, where Salt only moves forward.
fn has_own_commits(work: &Work, target: &str) -> Result<bool> {
    let folder = format!("{target}/.git");
    let count = [
        "git",
        "-c",
        "safe.directory=*",
        "--git-dir",
        &folder,
        "rev-list",
        "-1",
        "HEAD",
        "--not",
        "--remotes",
        "--tags",
    ];
    Ok(!work.read(Probe(Command::new(count)))?.stdout.is_empty())
}

fn config(work: &Work, words: &[&str]) -> Result<Vec<String>> {
    let start = match work.step.flag("global", false) {
        true => vec!["git".into(), "config".into(), "--global".into()],
        false => vec![
            "git".into(),
            "-C".into(),
            work.step.required("repo")?,
            "config".into(),
            "--local".into(),
        ],
    };
    Ok(start.into_iter().chain(words.iter().map(|word| (*word).to_owned())).collect())
}

/// What Git prints. It exits with 1 where nothing is set.
fn query(work: &Work, words: &[&str]) -> Result<Vec<String>> {
    let output = match work
        .ask(Command::script(r#"cd / && exec "$@""#).args(config(work, words)?), &manner(work))
    {
        Ok(output) if output.status <= 1 => output,
        // The account or the repository may be yet to come.
        Err(failure) if !work.is_test || failure.unreachable => return Err(failure),
        Ok(output) if !work.is_test => return Err(Failure::new(output.complaint())),
        _ => return Ok(vec![]),
    };
    Ok(output.stdout_text().split_terminator('\0').map(String::from).collect())
}

fn store(work: &Work, words: &[&str]) -> Result<()> {
    run_git(work, config(work, words)?)
}

fn run_git(work: &Work, words: Vec<String>) -> Result<()> {
    if work.is_test {
        work.expect_unknown(format!("runs `{}`", words.join(" ")));
        return Ok(());
    }
    let arguments = map! { "argv" => words, "chdir" => "/", "expand_argument_vars" => false };
    work.call_as("command", arguments, &manner(work)).map(drop)
}

fn config_set(work: &Work) -> Result<Verdict> {
    let (step, name) = (work.step, &work.step.name);
    let values = match step.get("multivar") {
        Some(Value::Str(list)) => list.split(',').map(String::from).collect(),
        Some(list) => crate::data::texts(&list),
        None => vec![step.required("value")?],
    };
    let value = values.join(", ");
    let old = query(work, &["-z", "--get-all", name])?;
    if old == values {
        return Ok(Verdict::unchanged(format!("'{name}' is already set to '{value}'")));
    }
    for (place, value) in values.iter().enumerate() {
        store(work, &[if place == 0 { "--replace-all" } else { "--add" }, name, value])?;
    }
    let change = map! { "old" => (!old.is_empty()).then_some(old), "new" => values };
    let changes = if work.is_test {
        change
    } else {
        map! { name => change }
    };
    Ok(work.changed(
        changes,
        format!("'{name}' was set to '{value}'"),
        format!("'{name}' would be set to '{value}'"),
    ))
}

/// The name is an expression for whole keys.
fn config_unset(work: &Work) -> Result<Verdict> {
    let keys =
        query(work, &["-z", "--name-only", "--get-regexp", &format!("^({})$", work.step.name)])?;
    let keys = std::collections::BTreeSet::from_iter(keys);
    if keys.is_empty() {
        return Ok(Verdict::unchanged("No matching keys are set"));
    }
    let option = if work.step.flag("all", false) { "--unset-all" } else { "--unset" };
    keys.iter().try_for_each(|key| store(work, &[option, key]))?;
    Ok(work.changed(
        map! { "unset" => Value::from_iter(keys) },
        "The keys were unset",
        "The keys would be unset",
    ))
}
