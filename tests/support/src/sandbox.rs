//! The temporary folders in which a playbook runs, cut off from the user's own settings.

use std::env;
use std::ffi::OsStr;
use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use tempfile::TempDir;

use crate::cases::EXPECTED;
use crate::{Engine, Output, Result, Running};

const TIME_LIMIT: Duration = Duration::from_secs(600);

pub struct Sandbox {
    root: PathBuf,
    engine: Engine,
    /// Texts that differ from run to run, and what stands for each in a recording.
    placeholders: Vec<(String, &'static str)>,
    /// For each run.
    pub(crate) time_limit: Duration,
    _remove_on_drop: TempDir,
}

impl Sandbox {
    /// Makes a sandbox whose working folder is a copy of `folder`.
    pub fn new(engine: &Engine, folder: &Path) -> Result<Self> {
        let temporary = tempfile::Builder::new().prefix("converge-case.").tempdir()?;
        let mut sandbox = Self {
            root: temporary.path().canonicalize()?,
            engine: engine.clone(),
            placeholders: Vec::new(),
            time_limit: TIME_LIMIT,
            _remove_on_drop: temporary,
        };
        copy_folder(folder, &sandbox.case())?;
        fs::create_dir(sandbox.out())?;
        fs::create_dir(sandbox.home())?;
        symlink(&engine.program, sandbox.ansible_name())?;
        sandbox.add_placeholder(sandbox.out().display().to_string(), "<OUT>");
        sandbox.add_placeholder(sandbox.case().display().to_string(), "<CASE>");
        Ok(sandbox)
    }

    pub fn case(&self) -> PathBuf {
        self.root.join("case")
    }

    pub fn out(&self) -> PathBuf {
        self.root.join("out")
    }

    pub fn home(&self) -> PathBuf {
        self.root.join("home")
    }

    /// The engine, under the name `ansible-playbook`.
    pub fn ansible_name(&self) -> PathBuf {
        self.root.join("ansible-playbook")
    }

    pub(crate) fn add_placeholder(&mut self, text: String, placeholder: &'static str) {
        self.placeholders.push((text, placeholder));
    }

    pub(crate) fn with_placeholders(&self, text: &str) -> String {
        self.placeholders.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to))
    }

    /// The engine under its own name.
    pub fn command(&self) -> Command {
        self.isolated(&self.engine.program)
    }

    /// `ansible-playbook play.yml -i INVENTORY -e out=OUT`.
    pub(crate) fn play_command(&self, inventory: impl AsRef<OsStr>) -> Command {
        let mut command = match self.engine.is_ansible {
            true => self.command(),
            false => self.isolated(&self.ansible_name()),
        };
        command.args(["play.yml", "-i"]).arg(inventory);
        command.arg("-e").arg(format!("out={}", self.out().display()));
        command
    }

    /// Any program, in the environment that the engine gets.
    pub fn isolated(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        for (name, _) in env::vars_os() {
            let text = name.to_string_lossy();
            let is_setting =
                ["ANSIBLE_", "CONVERGE_", "SSH_"].iter().any(|it| text.starts_with(it));
            // With that one, any test can be run on the shell back end.
            if is_setting && text != "CONVERGE_HELPER" {
                command.env_remove(name);
            }
        }
        command
            .current_dir(self.case())
            .env("PWD", self.case())
            .env("HOME", self.home())
            .env("CONVERGE_LOCK_FOLDER", &self.root)
            .env("CONVERGE_ROOT_STATE", self.root.join("root-state"))
            .env_remove("CI");
        command.envs([
            ("ANSIBLE_PIPELINING", "true"),
            ("ANSIBLE_PYTHON_INTERPRETER", "/usr/bin/python3"),
            ("CONVERGE_STRICT", "1"),
            ("LC_ALL", "C.UTF-8"),
            ("TZ", "UTC"),
        ]);
        command
    }

    /// Runs a command to its end. With `--nocapture`, also shows what it printed.
    pub fn run(&self, command: &mut Command) -> Result<Output> {
        self.start(command)?.finish()
    }

    pub fn start(&self, command: &mut Command) -> Result<Running<'_>> {
        Running::start(
            self,
            command,
            tempfile::Builder::new().prefix("output").tempfile_in(&self.root)?,
        )
    }
}

fn copy_folder(from: &Path, to: &Path) -> Result {
    fs::create_dir(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (source, copy, about) = (entry.path(), to.join(entry.file_name()), entry.metadata()?);
        if about.is_symlink() {
            symlink(fs::read_link(source)?, copy)?;
        } else if about.is_dir() {
            copy_folder(&source, &copy)?;
        } else if entry.file_name() != EXPECTED {
            fs::copy(source, &copy)?;
            // Git keeps only the executable bit, so the other bits must not matter.
            let mode = if about.permissions().mode() & 0o100 == 0 { 0o644 } else { 0o755 };
            fs::set_permissions(copy, Permissions::from_mode(mode))?;
        }
    }
    Ok(())
}
