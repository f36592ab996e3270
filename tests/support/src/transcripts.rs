//! Shell scripts that use the `ansible-*` commands, compared with what Ansible printed for them.

use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use libtest_mimic::Trial;

use crate::{Engine, Result, file_server, repository_path};

const COMMANDS: [&str; 6] = [
    "ansible",
    "ansible-galaxy",
    "ansible-inventory",
    "ansible-playbook",
    "ansible-pull",
    "ansible-vault",
];

/// A trial for each `NAME.sh` in `tests/cli/transcripts`, whose recording is `NAME.out`.
pub fn trials(engine: &Engine) -> Result<Vec<Trial>> {
    let mut trials = Vec::new();
    for entry in fs::read_dir(repository_path("tests/cli/transcripts"))? {
        let (script, engine) = (entry?.path(), engine.clone());
        let name = script.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if let Some(name) = name.strip_suffix(".sh") {
            trials.push(Trial::test(name, move || run(&engine, &script)).with_kind("transcript"));
        }
    }
    Ok(trials)
}

fn run(engine: &Engine, script: &Path) -> Result {
    let (programs, served) = (tempfile::tempdir()?, tempfile::tempdir()?);
    let beside = |name| engine.program.with_file_name(name);
    let mut path = vec![programs.path().to_owned()];
    for name in COMMANDS {
        let program = if engine.is_ansible { beside(name) } else { engine.program.clone() };
        symlink(program, programs.path().join(name))?;
    }
    path.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
    let output = Command::new(repository_path("tests/cli/transcript.sh"))
        .arg(script)
        .env_clear()
        .env("PATH", env::join_paths(path)?)
        .env("CONVERGE_LOCK_FOLDER", served.path())
        .env("SERVED", served.path())
        .env("SERVER", file_server::start(served.path())?)
        .stdin(Stdio::null())
        .output()?;
    let (recording, actual) = (script.with_extension("out"), String::from_utf8(output.stdout)?);
    if engine.records {
        return Ok(fs::write(recording, actual)?);
    }
    let expected = fs::read_to_string(recording)?;
    if actual == expected {
        return Ok(());
    }
    let difference = similar::TextDiff::from_lines(&expected, &actual);
    let complaints = String::from_utf8_lossy(&output.stderr);
    Err(format!("{complaints}\n{}", difference.unified_diff().header("Ansible", "actual")).into())
}
