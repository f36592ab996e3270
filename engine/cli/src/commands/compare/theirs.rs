//! Ansible's side: the installed `ansible-playbook`, with a callback that prints its results.

use std::io::{PipeReader, Write};
use std::os::fd::AsRawFd;
use std::path::Path;
use std::process::{Command, Stdio};

use converge_lang::{Diagnostic, Result, Value, json, secrets};
use converge_project::playbook::Project;
use converge_run::Options;
use rustix::io::{FdFlags, fcntl_setfd};

use super::results::{Outcome, Results};

const CALLBACK: &str = include_str!("converge_compare.py");
const MARK: &str = "converge-compare ";

/// `words` choose the playbooks, hosts and variables.
pub(super) fn run(project: &Project, options: &Options, words: &[String]) -> Result<Results> {
    let unwritable = |error| Diagnostic::io("write in", &std::env::temp_dir(), &error);
    let folder = tempfile::tempdir().map_err(unwritable)?;
    std::fs::write(folder.path().join("converge_compare.py"), CALLBACK).map_err(unwritable)?;

    let mut command = project.python().tool("ansible-playbook")?;
    let others = project.settings.callback_plugins.iter().map(|path| path.as_path());
    let plugins =
        std::env::join_paths(others.chain([folder.path()])).unwrap_or(folder.path().into());
    command
        .env("ANSIBLE_CALLBACK_PLUGINS", plugins)
        .env("ANSIBLE_STDOUT_CALLBACK", "converge_compare");
    command.env("ANSIBLE_RETRY_FILES_ENABLED", "false").env("PYTHONDONTWRITEBYTECODE", "1");
    command.env("CONVERGE_FORCES_CHECK", if options.forces_check { "1" } else { "" });
    let _pipes = hand_over_passwords(&mut command, project, options).map_err(unwritable)?;
    command.args(["--check", "--diff"]).args(words).stdout(Stdio::piped()).stderr(Stdio::piped());
    let output = command
        .output()
        .map_err(|error| Diagnostic::io("run", Path::new("ansible-playbook"), &error))?;

    let printed = String::from_utf8_lossy(&output.stdout);
    let lines: Vec<_> = printed.lines().filter_map(|line| line.strip_prefix(MARK)).collect();
    if lines.last() != Some(&"end") {
        let complaint = String::from_utf8_lossy(&output.stderr);
        let complaint = secrets::mask(complaint.trim()).into_owned();
        return Err(Diagnostic::invalid(format!(
            "Ansible did not get to its end ({}): {complaint}",
            output.status
        )));
    }
    let mut results = Results::default();
    for line in lines.into_iter().filter(|line| *line != "end") {
        add(&mut results, &json::parse(line)?);
    }
    Ok(results)
}

/// Through pipes, so that nobody types one twice and none is written to the disk.
fn hand_over_passwords(
    command: &mut Command,
    project: &Project,
    options: &Options,
) -> std::io::Result<Vec<PipeReader>> {
    let vault = project
        .engine
        .keyring()
        .passwords()
        .map(|(label, password)| (format!("--vault-id={label}@"), password));
    let logins = [
        ("--become-password-file=", &options.become_password),
        ("--connection-password-file=", &options.connection_password),
    ];
    let logins = logins
        .into_iter()
        .filter_map(|(flag, password)| Some((flag.to_owned(), password.as_ref()?.as_bytes())));
    let mut pipes = Vec::new();
    for (flag, password) in vault.chain(logins) {
        let (reader, mut writer) = std::io::pipe()?;
        writer.write_all(password)?;
        fcntl_setfd(&reader, FdFlags::empty())?;
        command.arg(format!("{flag}/dev/fd/{}", reader.as_raw_fd()));
        pipes.push(reader);
    }
    command.envs(
        ["ANSIBLE_ASK_VAULT_PASS", "ANSIBLE_ASK_PASS", "ANSIBLE_BECOME_ASK_PASS"]
            .map(|name| (name, "false")),
    );
    Ok(pipes)
}

fn add(results: &mut Results, line: &Value) {
    let text = |name| line.get(name).filter(|value| !value.is_null()).map(Value::to_string);
    let [name, action, status, host, place] =
        ["name", "action", "status", "host", "place"].map(|key| text(key).unwrap_or_default());
    let mut outcome =
        Outcome { name, action, status, message: text("message"), ..Outcome::default() };
    outcome.items =
        line.get("items").into_iter().flat_map(Value::one_or_many).map(Value::to_string).collect();
    for diff in line.get("diffs").into_iter().flat_map(Value::one_or_many) {
        match (diff.get("before"), diff.get("after")) {
            (Some(Value::Str(before)), Some(Value::Str(after))) => {
                outcome.add_content(before, after);
                let header =
                    diff.get("before_header").and_then(Value::as_str).filter(|_| before != after);
                outcome
                    .paths
                    .extend(header.map(|header| header.trim_end_matches(" (content)").to_owned()));
            }
            (Some(Value::Map(before)), Some(Value::Map(after))) => {
                for (name, new) in after.iter() {
                    if let Some(old) = before.get(name) {
                        outcome.add_attribute(
                            &name.to_string(),
                            &old.to_string(),
                            &new.to_string(),
                        );
                    }
                }
            }
            _ => {}
        }
    }
    results.add(&host, &place, outcome);
}
