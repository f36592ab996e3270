//! The `pip` module. pip itself says what it would install, where it is new enough to.

mod dry_run;
mod requirements;

use converge_host::Command;
use converge_host::read::{Access, Attempt, Probe};

use self::dry_run::{DryRun, PipPackages};
use self::requirements::{is_plain, project};
use super::{version_change, words_of};
use crate::files::paths;
use crate::prelude::*;
use converge_contract::Subject;

/// Installs or removes Python packages, for the host's Python or in a virtual environment.
#[derive(Params, Clone)]
#[module(
    name = "ansible.builtin.pip",
    returns("cmd", "name", "requirements", "state", "stderr", "stdout", "version", "virtualenv")
)]
#[params(one_of("name", "requirements"), exclusive("name", "requirements"))]
#[params(exclusive("executable", "virtualenv"))]
#[module(domain = &domains::PACKAGES)]
pub struct Pip {
    /// Packages as pip takes them: `flask`, `flask>=3`, a path or a URL.
    name: Option<Vec<String>>,
    /// The version of the one package in `name`.
    version: Option<String>,
    /// A requirements file on the host.
    requirements: Option<String>,
    /// `latest` upgrades, and `forcereinstall` installs again whatever is there.
    #[param(default = "present")]
    state: State,
    /// The virtual environment to work in. It is made if it is missing.
    virtualenv: Option<HostPath>,
    /// The command that makes it, such as `python3 -m venv`.
    #[param(default = "virtualenv")]
    virtualenv_command: HostPath,
    /// The Python for a new environment. `venv` cannot be given one.
    virtualenv_python: Option<String>,
    /// Let a new environment see the system's packages.
    virtualenv_site_packages: bool,
    /// The pip to run, in place of `python3 -m pip`.
    executable: Option<HostPath>,
    /// More words for pip.
    extra_args: Option<String>,
    /// Install the packages as links to their sources.
    editable: bool,
    /// Change a Python that the system's package manager looks after.
    break_system_packages: bool,
    /// The folder to run pip in.
    chdir: Option<HostPath>,
    /// The umask for new files, in octal digits.
    umask: Option<String>,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum State {
    Absent,
    Forcereinstall,
    Latest,
    Present,
}

/// What a task comes to.
#[derive(Clone)]
struct Invocation {
    /// The folder, environment and umask, with no words yet.
    setting: Command,
    pip: Vec<String>,
    /// What follows `pip`.
    words: Vec<String>,
    packages: Vec<String>,
}

impl Invocation {
    fn pip(&self) -> Command {
        self.setting.clone().args(&self.pip)
    }
}

impl Module for Pip {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let invocation = self.invocation(task).await?;
        if invocation.packages.is_empty() && self.requirements.is_none() {
            return self.plan_without_packages(task, &invocation).await;
        }
        let is_removal = self.state == State::Absent;
        let is_prefetchable =
            !self.editable && invocation.packages.iter().all(|name| is_plain(name));
        let query = (
            self.environment().map(|folder| Access(format!("{folder}/bin/activate"))),
            is_removal.then(|| Attempt(PipPackages(invocation.pip()))),
            (is_prefetchable && !is_removal).then(|| self.dry_run(&invocation)),
        );
        let (activate, installed, prediction) = task.host.read(query).await?;
        let mut plan = Plan::new(self.outcome(&invocation));
        if activate.is_some_and(|file| !file.readable) {
            self.plan_environment(task, &invocation, &mut plan)?;
            return self.with_run(task, plan, invocation, None).await;
        }
        let effects = match (installed.transpose()?, prediction.flatten()) {
            (Some(installed), _) if is_prefetchable && self.requirements.is_none() => {
                let names = invocation.packages.iter().map(|name| project(name));
                let doomed = names.filter_map(|name| installed.get_key_value(&name));
                Some(
                    doomed
                        .map(|(name, version)| version_change(name, Some(version), None))
                        .collect(),
                )
            }
            (_, Some(prediction)) => {
                plan.predicted.values.set("stdout", &prediction.said);
                Some(prediction.effects(task, invocation.pip()).await?)
            }
            _ => None,
        };
        Ok(match effects {
            Some(effects) if effects.is_empty() => plan,
            _ => self.with_run(task, plan, invocation, effects).await?,
        })
    }
}

impl Pip {
    fn environment(&self) -> Option<String> {
        let folder = self.virtualenv.as_ref().filter(|folder| !folder.is_empty())?;
        Some(self.chdir.as_ref().map_or(folder.0.clone(), |base| paths::join(base, folder)))
    }

    async fn invocation(&self, task: &Task) -> Result<Invocation> {
        let packages = self.packages()?;
        let verb: &[&str] = match self.state {
            State::Absent => &["uninstall", "-y"],
            State::Forcereinstall => &["install", "-U", "--force-reinstall"],
            State::Latest => &["install", "-U"],
            State::Present => &["install"],
        };
        let mut words: Vec<_> = verb.iter().map(|word| (*word).to_owned()).collect();
        words.extend(words_of("extra_args", self.extra_args.as_deref())?);
        let is_editable = self.editable && self.state != State::Absent;
        for package in &packages {
            words.extend(is_editable.then(|| "-e".into()).into_iter().chain([package.clone()]));
        }
        words.extend(self.requirements.iter().flat_map(|file| ["-r".into(), file.clone()]));
        let pip = match (self.environment(), &self.executable) {
            (Some(folder), _) => vec![format!("{folder}/bin/pip")],
            (None, Some(program)) => vec![program.0.clone()],
            (None, None) => [python(task)?, "-m".into(), "pip".into()].into(),
        };
        Ok(Invocation { setting: self.setting(task).await?, pip, words, packages })
    }

    fn packages(&self) -> Result<Vec<String>> {
        let mut packages = requirements::rejoin(self.name.as_deref().unwrap_or_default());
        let Some(version) = self.version.as_deref().filter(|version| !version.is_empty()) else {
            return Ok(packages);
        };
        match &mut packages[..] {
            _ if self.state == State::Latest => {
                Err(Failure::new("version is incompatible with state=latest"))
            }
            [] => Ok(packages),
            [name] if !name.contains(['<', '=', '>']) => {
                let sign = if version.starts_with(['<', '=', '>', '!', '~']) { "" } else { "==" };
                Ok(vec![format!("{name}{sign}{version}")])
            }
            _ => Err(Failure::new(
                "`version` is ambiguous here: write each version in `name`, as in `flask==3.0`",
            )),
        }
    }

    async fn setting(&self, task: &Task) -> Result<Command> {
        // `python3 -m pip` imports from its working folder, which must not be one that others can write to.
        let mut command = Command::default().directory(self.chdir.as_deref().unwrap_or("/"));
        if let Some(text) = &self.umask {
            let mask = u32::from_str_radix(text, 8).ok().filter(|mask| *mask <= 0o777);
            command =
                command.umask(mask.ok_or_else(|| Failure::new("umask must be an octal integer"))?);
        }
        if let Some(folder) = self.environment() {
            let path = task.host.variable("PATH").await?.unwrap_or_default();
            command = command.env("PATH", format!("{folder}/bin:{path}"));
        }
        // Older versions would refuse the option, but pass over the variable.
        Ok(if self.break_system_packages {
            command.env("PIP_BREAK_SYSTEM_PACKAGES", "1")
        } else {
            command
        })
    }

    fn dry_run(&self, invocation: &Invocation) -> DryRun {
        let words = [&invocation.pip[..], &invocation.words].concat();
        DryRun { setting: invocation.setting.clone(), file: self.requirements.clone(), words }
    }

    fn outcome(&self, invocation: &Invocation) -> Outcome {
        Outcome::new(map! {
            "cmd" => [&invocation.pip[..], &invocation.words].concat(),
            "name" => self.name.clone(),
            "requirements" => self.requirements.clone(),
            "state" => self.state.to_string(),
            "stderr" => "",
            "stdout" => "",
            "version" => self.version.clone(),
            "virtualenv" => self.environment(),
        })
    }

    /// An empty `name` is the way to ask for an environment alone.
    async fn plan_without_packages(&self, task: &Task, invocation: &Invocation) -> Result<Plan> {
        let activate = self.environment().map(|folder| Access(format!("{folder}/bin/activate")));
        if task.host.read(activate).await?.is_none_or(|file| file.readable) {
            task.warn("No valid name or requirements file found.");
            return Ok(Outcome::default().into());
        }
        let mut plan = Plan::new(self.outcome(invocation));
        let command = self.plan_environment(task, invocation, &mut plan)?;
        plan.predicted.values.set("cmd", command);
        Ok(plan)
    }

    /// Returns the words of the command that makes it.
    fn plan_environment(
        &self,
        task: &Task,
        invocation: &Invocation,
        plan: &mut Plan,
    ) -> Result<Vec<String>> {
        let mut words = words_of("virtualenv_command", Some(&self.virtualenv_command))?;
        let is_venv =
            words.iter().any(|word| word == "venv" || word == "-mvenv" || word.ends_with("pyvenv"));
        if is_venv && self.virtualenv_python.is_some() {
            plan.lacks(Failure::new(
                "virtualenv_python should not be used when using the venv module or pyvenv as virtualenv_command",
            ));
        }
        let interpreter = self.virtualenv_python.clone().map_or_else(|| python(task), Ok)?;
        let folder = self.environment().unwrap_or_default();
        words.extend(self.virtualenv_site_packages.then(|| "--system-site-packages".into()));
        words.extend((!is_venv).then(|| ["-p".into(), interpreter]).into_iter().flatten());
        words.push(folder.clone());
        plan.run(
            [Effect::state(Subject::Other("virtual environment"), folder, None, Some(Map::new()))],
            invocation.setting.clone().args(&words),
        );
        Ok(words)
    }

    /// Adds the run of pip, whose `effects` may be unknown.
    async fn with_run(
        &self,
        task: &Task,
        mut plan: Plan,
        invocation: Invocation,
        effects: Option<Vec<Effect>>,
    ) -> Result<Plan> {
        let is_certain = effects.is_some() || plan.predicted.changed;
        // pip installs from a repository or a requirements file's links every time it is asked.
        let compares = self.requirements.is_some()
            || invocation.packages.iter().any(|name| requirements::is_repository(name));
        let effects = effects
            .unwrap_or(vec![Effect::unknown(format!("runs `pip {}`", invocation.words.join(" ")))]);
        plan.predicted.changed = is_certain;
        plan.guess_change(task);
        let freeze = invocation.pip().args(["freeze", "--all"]);
        let before =
            task.host.read((compares && !is_certain).then(|| Probe(freeze.clone()))).await?;
        plan.add(effects, invocation.run(is_certain));
        if let Some(before) = before {
            // That lists the commit of anything that came from a repository.
            plan.report(|host, outcome| async move {
                Ok(outcome.changed(host.read(Probe(freeze)).await?.stdout != before.stdout))
            });
        }
        Ok(plan)
    }
}

impl Invocation {
    fn run(self, is_certain: bool) -> Run {
        let command = self.pip().args(&self.words).env("LC_ALL", "C.UTF-8");
        Run::new(command, move |output, outcome| {
            let (stdout, stderr) = (output.stdout_text(), output.stderr_text());
            if !output.succeeded() {
                let message = format!("stdout: {stdout}\n:stderr: {stderr}");
                return Err(Failure::new(message).with("cmd", [self.pip, self.words].concat()));
            }
            let signs = ["Successfully installed", "Successfully uninstalled"];
            let changed = is_certain || signs.iter().any(|sign| stdout.contains(sign));
            Ok(outcome.with("stdout", &*stdout).with("stderr", &*stderr).changed(changed))
        })
    }
}

fn python(task: &Task) -> Result<String> {
    let chosen = task.templar.variable("ansible_python_interpreter")?.map(|path| path.to_string());
    // `/usr/bin/env python3` names the program by its last word.
    let program = chosen.as_deref().and_then(|line| line.split_whitespace().next_back());
    Ok(program.filter(|name| !name.starts_with("auto")).unwrap_or("python3").into())
}
