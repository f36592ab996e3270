//! Salt cases: a state tree and some calls, compared with what `salt-call --local` made of them.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use libtest_mimic::Trial;
use serde_json::{Value, json};

use crate::cases::Case;
use crate::lab::{self, Lab};
use crate::{Engine, Result, Sandbox, salt_errors, snapshot};

const HOST: &str = "web1";
const USUAL_CALLS: &str = "state.apply main test=True\nstate.apply main\nstate.apply main";

/// What every case's `etc/minion` starts with. Salt keeps its cache and log under `root_dir`.
const SETTINGS: &str = "id: web1\nroot_dir: <CASE>/root\nenable_fqdns_grains: false\n";
const USUAL_ROOTS: [(&str, &str); 2] = [("file_roots", "salt"), ("pillar_roots", "pillar")];

pub fn trials(engine: &Engine) -> Result<Vec<Trial>> {
    let trial = |case: Case| match case.folder.join("observe.sh").exists() {
        false => Trial::test(case.name.clone(), move || run_here(&case)),
        true if case.engine.is_ansible => Trial::test(case.name.clone(), move || run_in_lab(&case)),
        true => lab::trial(&case.name.clone(), move || run_in_lab(&case)),
    };
    Ok(Case::all_in("tests/salt/cases", engine)?.into_iter().map(trial).collect())
}

fn run_here(case: &Case) -> Result {
    let sandbox = prepare(case)?;
    if case.folder.join("setup.sh").exists() {
        let mut setup = sandbox.isolated("sh".as_ref());
        succeed(setup.arg("-eu").arg(sandbox.case().join("setup.sh")).current_dir(sandbox.out()))?;
    }
    let mut runs = Vec::new();
    for call in calls(case)? {
        let mut command = sandbox.command();
        command.args((!case.engine.is_ansible).then_some("salt")).arg("--local");
        runs.push(run(case, &sandbox, command, &call)?);
    }
    case.conclude(&json!({"runs": runs, "out": snapshot::take(&sandbox)?}), &[])
}

/// Salt runs on the host itself. converge reaches over SSH a host that has no Python.
fn run_in_lab(case: &Case) -> Result {
    let packages = case.optional_file("packages")?.unwrap_or_default();
    let image: Vec<_> = ["plain"].into_iter().chain(packages.split_whitespace()).collect();
    let (lab, sandbox) = (Lab::up(&image.join("+"), &[HOST])?, prepare(case)?);
    lab.sh(HOST, &case.optional_file("setup.sh")?.unwrap_or_default())?;
    if case.engine.is_ansible {
        install_salt(&lab, &case.engine.program, &sandbox.case())?;
    }
    let observer = case.optional_file("observe.sh")?.unwrap_or_default();
    let mut runs = Vec::new();
    for call in calls(case)? {
        let mut command = sandbox.command();
        if case.engine.is_ansible {
            command = Command::new("docker");
            command.args(["exec", &lab.container(HOST)]).arg(&case.engine.program).arg("--local");
        } else {
            command.args(["salt", "-i"]).arg(lab.inventory()).arg(HOST);
        }
        let mut run = run(case, &sandbox, command, &call)?;
        let host = lab.observe(HOST, &observer)?;
        run["host"] = host.lines().collect();
        runs.push(run);
    }
    case.conclude(&json!({"runs": runs}), &[])
}

/// Copies Salt, its Python and the case to the same paths on the host.
fn install_salt(lab: &Lab, program: &Path, case: &Path) -> Result {
    const COPY: &str = r#"tar -c --exclude 'ansible*' -C / \
        $("$1" -c 'import sys; print(*{sys.prefix[1:], sys.base_prefix[1:]})') "${2#/}" |
        docker exec -i "$3" tar -x -C /"#;
    let python = program.with_file_name("python3");
    let mut copy = Command::new("sh");
    succeed(copy.args(["-c", COPY, "sh"]).arg(python).arg(case).arg(lab.container(HOST)))
}

fn succeed(command: &mut Command) -> Result {
    let status = command.stdin(Stdio::null()).status()?;
    if status.success() { Ok(()) } else { Err(format!("{command:?} failed").into()) }
}

fn prepare(case: &Case) -> Result<Sandbox> {
    let sandbox = Sandbox::new(&case.engine, &case.folder)?;
    let mut settings = SETTINGS.to_owned() + &case.optional_file("etc/minion")?.unwrap_or_default();
    for (name, folder) in USUAL_ROOTS {
        if !settings.contains(name) {
            settings += &format!("{name}: {{base: [<CASE>/{folder}]}}\n");
        }
    }
    fs::create_dir_all(sandbox.case().join("etc"))?;
    fs::write(sandbox.case().join("etc/minion"), settings)?;
    fill_in(&sandbox, &sandbox.case())?;
    Ok(sandbox)
}

/// Salt takes only absolute paths, so the files name the two folders by their placeholders.
fn fill_in(sandbox: &Sandbox, folder: &Path) -> Result {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            fill_in(sandbox, &path)?;
        } else if let Ok(text) = fs::read_to_string(&path) {
            let text = text.replace("<OUT>", &sandbox.out().to_string_lossy());
            fs::write(path, text.replace("<CASE>", &sandbox.case().to_string_lossy()))?;
        }
    }
    Ok(())
}

fn calls(case: &Case) -> Result<Vec<String>> {
    let text = case.optional_file("args")?.unwrap_or_else(|| USUAL_CALLS.into());
    Ok(text.lines().map(str::to_owned).collect())
}

fn run(case: &Case, sandbox: &Sandbox, mut command: Command, call: &str) -> Result<Value> {
    let is_text = call.contains("--out");
    command.arg("-c").arg(sandbox.case().join("etc"));
    command.args(shlex::split(call).ok_or("args: a quote is not closed")?);
    let output = command.args((!is_text).then_some("--out=json")).stdin(Stdio::null()).output()?;
    let printed = sandbox.with_placeholders(&String::from_utf8_lossy(&output.stdout));
    if std::env::args().any(|word| word == "--nocapture") {
        eprintln!("$ {call}\n{printed}{}", String::from_utf8_lossy(&output.stderr));
    }
    let returned = if is_text {
        let times = ["Started:", "Duration:", "Total run time:"];
        let printed =
            Vec::from_iter(printed.lines().filter_map(|line| line.split(" - Started:").next()));
        printed.into_iter().filter(|line| !times.iter().any(|time| line.contains(time))).collect()
    } else {
        let all: Value = serde_json::from_str(&printed).unwrap_or_default();
        let only = all.as_object().and_then(|hosts| hosts.values().next());
        let class = |said: &str| salt_errors::class(said, case.engine.is_ansible);
        match only.and_then(|returned| states(returned, class)) {
            Some(states) => states,
            // An empty answer says that only the exit code tells of the failure.
            None if output.status.success()
                || [json!(""), json!({}), json!(false)].iter().any(|empty| only == Some(empty)) =>
            {
                only.cloned().unwrap_or_default()
            }
            None => format!(
                "error: {}",
                class(&format!("{printed}{}", String::from_utf8_lossy(&output.stderr)))
            )
            .into(),
        }
    };
    Ok(json!({"call": call, "exit": output.status.code(), "returned": returned}))
}

/// A line for each state in its order: the result, the keys of its changes, and the class of its error.
fn states(returned: &Value, class: impl Fn(&str) -> String) -> Option<Value> {
    let states = returned.as_object()?.iter();
    let mut states: Vec<_> = states.filter(|(_, state)| state["__run_num__"].is_u64()).collect();
    states.sort_by_key(|(_, state)| state["__run_num__"].as_u64());
    let line = |(key, state): &(&String, &Value)| {
        let mut line = format!("{key} {}", state["result"]);
        let keys = state["changes"].as_object().into_iter().flat_map(|changes| changes.keys());
        let keys = Vec::from_iter(BTreeSet::from_iter(keys.map(String::as_str)));
        line.extend((!keys.is_empty()).then(|| format!(" [{}]", keys.join(", "))));
        let comment = state["comment"].as_str().map_or(state["comment"].to_string(), String::from);
        let has_failed = state["result"] == false;
        line.extend(has_failed.then(|| format!(" error: {}", class(&comment))));
        line
    };
    (!states.is_empty()).then(|| states.iter().map(line).collect())
}
