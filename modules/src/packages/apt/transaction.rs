//! Runs of apt-get. Each is simulated first, which gives its effects and its likely result.

use converge_host::read::Probe;
use converge_host::{Command, Output};

use super::{printed, simulation};
use crate::packages::debian::{LockIsHeld, Offer, Offers, when_unlocked};
use crate::prelude::*;

const NOTHING_TO_DO: &str = "\n0 upgraded, 0 newly installed, 0 to remove";

/// STATUS COMMAND...: the host's own policy is put back however the command ends.
const WITH_POLICY: &str = r#"
policy=/usr/sbin/policy-rc.d kept=/usr/sbin/policy-rc.d.converge-kept
there() { [ -e "$1" ] || [ -L "$1" ]; }
there $kept || ! there $policy || mv $policy $kept || exit
trap 'rm -f $policy; ! there $kept || mv $kept $policy' EXIT
trap 'exit 1' HUP PIPE TERM
rm -f $policy && printf '#!/bin/sh\nexit %s\n' "$1" >$policy && chmod 755 $policy || exit
shift
"$@""#;

#[derive(Params, Clone)]
pub struct Options {
    /// Let a package that is on hold be changed.
    allow_change_held_packages: bool,
    /// Let an older version replace a newer one.
    #[param(alias = "allow-downgrade", alias = "allow_downgrades", alias = "allow-downgrades")]
    pub allow_downgrade: bool,
    /// Accept packages whose signature cannot be checked.
    #[param(alias = "allow-unauthenticated")]
    allow_unauthenticated: bool,
    /// Also remove the packages that were installed for others and are no longer needed.
    pub autoremove: bool,
    /// The release to take packages from, such as `bookworm-backports`.
    #[param(alias = "default-release")]
    pub default_release: Option<String>,
    /// Options for dpkg, without their dashes and with commas between them.
    #[param(default = "force-confdef,force-confold")]
    dpkg_options: String,
    /// Fail rather than remove a package in order to install or upgrade another.
    fail_on_autoremove: bool,
    /// Give apt-get `--force-yes`, which overrides its safeguards.
    pub force: bool,
    /// Whether recommended packages are installed too. The host's setting is the default.
    #[param(alias = "install-recommends")]
    pub install_recommends: Option<bool>,
    /// How many seconds to wait for a lock that another program holds.
    #[param(default = "60")]
    pub lock_timeout: u64,
    /// Leave out the packages that are not installed.
    pub only_upgrade: bool,
    /// The status that `policy-rc.d` gives meanwhile: 101 keeps services from starting.
    policy_rc_d: Option<i32>,
    /// Delete configuration files along with their packages.
    pub purge: bool,
}

impl Options {
    pub fn for_dpkg(&self) -> impl Iterator<Item = String> {
        let options = self.dpkg_options.split(',').map(str::trim).filter(|word| !word.is_empty());
        options.map(|option| format!("--{option}"))
    }
}

#[derive(Clone)]
pub struct AptGet {
    pub task: Task,
    pub options: Options,
    simulates: bool,
}

/// A run's words, and how to read what it prints.
struct Transaction {
    words: Vec<String>,
    is_change: fn(&str) -> bool,
    /// Whether what it prints is also the result's `msg`.
    has_message: bool,
}

impl Transaction {
    fn new(verb: &str, flags: &[(&str, bool)], is_change: fn(&str) -> bool) -> Self {
        let flags = flags.iter().filter(|flag| flag.1).map(|flag| flag.0);
        let words = std::iter::once(verb).chain(flags).map(String::from).collect();
        Self { words, is_change, has_message: false }
    }

    fn on(mut self, packages: &[String]) -> Self {
        self.words.push("--".into());
        self.words.extend_from_slice(packages);
        self
    }

    fn judge(&self, task: &Task, output: &Output, so_far: Outcome) -> Result<Outcome> {
        let (stdout, stderr) = (output.stdout_text(), output.stderr_text());
        if !output.succeeded() {
            let message = format!("'apt-get {}' failed: {stderr}", self.words.join(" "));
            return Err(Failure::new(message)
                .with_outcome(so_far.changed(false))
                .with_output(output));
        }
        let mut outcome = so_far.changed((self.is_change)(&stdout));
        outcome.values.extend(printed(&stdout, &stderr).values);
        let diff = task.wants_diff.then(|| map! { "prepared" => summary(&stdout) });
        outcome.values.set("diff", diff.unwrap_or_default());
        Ok(if self.has_message { outcome.with("msg", &*stdout) } else { outcome })
    }
}

/// The lines in which apt-get lists and counts the packages that it is about to change.
fn summary(printed: &str) -> String {
    let lines: Vec<_> = printed.lines().collect();
    let start = lines.iter().position(|line| *line == "Reading state information...");
    let end = lines.iter().position(|line| line.contains(" upgraded, "));
    let range = start.map_or(0, |start| start + 1)..end.map_or(lines.len(), |end| end + 1);
    lines.get(range).unwrap_or_default().join("\n")
}

fn has_work(printed: &str) -> bool {
    !printed.contains(NOTHING_TO_DO)
}

impl AptGet {
    pub fn new(task: &Task, options: &Options) -> Self {
        Self { task: task.clone(), options: options.clone(), simulates: true }
    }

    /// For a plan that is applied at once, and whose effects nobody reads.
    pub fn unsimulated(self) -> Self {
        Self { simulates: false, ..self }
    }

    pub async fn offers(&self, names: Vec<String>) -> Result<Vec<Offer>> {
        let release = self.options.default_release.clone();
        Ok(self.task.host.read(Offers { names, release }).await?)
    }

    pub async fn install(&self, packages: &[String], outcome: Outcome) -> Result<Plan> {
        self.plan(self.installation("install", |_| true).on(packages), outcome).await
    }

    pub async fn fix(&self, packages: &[String], outcome: Outcome) -> Result<Plan> {
        let is_change =
            |printed: &str| has_work(printed) || printed.contains("not fully installed");
        let mut transaction = self.installation("install", is_change);
        transaction.words.push("--fix-broken".into());
        self.plan(transaction.on(packages), outcome).await
    }

    pub async fn build_dependencies(&self, sources: &[String], outcome: Outcome) -> Result<Plan> {
        self.plan(self.installation("build-dep", has_work).on(sources), outcome).await
    }

    pub async fn remove(&self, packages: &[String]) -> Result<Plan> {
        let flags = [
            ("-q", true),
            ("--purge", self.options.purge),
            ("--auto-remove", self.options.autoremove),
            ("--allow-change-held-packages", self.options.allow_change_held_packages),
        ];
        self.plan(Transaction::new("remove", &flags, |_| true).on(packages), Outcome::default())
            .await
    }

    pub async fn upgrade(&self, may_remove: bool) -> Result<Plan> {
        let mut transaction =
            self.addition(if may_remove { "dist-upgrade" } else { "upgrade" }, has_work);
        transaction.words.extend((!may_remove).then(|| "--with-new-pkgs".into()));
        self.plan(Transaction { has_message: true, ..transaction }, Outcome::default()).await
    }

    pub async fn autoremove(&self) -> Result<Plan> {
        let transaction =
            Transaction::new("autoremove", &[("--purge", self.options.purge)], has_work);
        self.plan(transaction, Outcome::default()).await
    }

    pub async fn autoclean(&self) -> Result<Plan> {
        let transaction = Transaction::new("autoclean", &[], |printed| printed.contains("\nDel "));
        self.plan(transaction, Outcome::default()).await
    }

    /// Records that packages are `manual` or `auto`, which Ansible does not count as a change.
    pub fn mark(&self, plan: &mut Plan, mark: &'static str, names: Vec<String>) {
        if names.is_empty() {
            return;
        }
        let command = Command::new(["apt-mark", mark, "--"]).args(names);
        plan.add([], Run::required(command, format!("mark the packages as {mark}")));
    }

    /// Runs apt-get or dpkg so that it asks no question.
    pub fn execute(
        &self,
        words: Vec<String>,
        judge: impl FnOnce(&Ran, Outcome) -> Result<Outcome> + Send + 'static,
    ) -> Run {
        let command = match self.options.policy_rc_d {
            Some(status) => Command::script(WITH_POLICY).arg(status.to_string()).args(words),
            None => Command::new(words),
        };
        let command = command
            .env("DEBIAN_FRONTEND", "noninteractive")
            .env("DEBIAN_PRIORITY", "critical")
            .env("LC_ALL", "C.UTF-8")
            .env("LANGUAGE", "C");
        when_unlocked(Run::new(command, judge), &self.task, self.options.lock_timeout)
    }

    /// What installing and upgrading have in common.
    fn addition(&self, verb: &str, is_change: fn(&str) -> bool) -> Transaction {
        let options = &self.options;
        let flags = [
            ("--auto-remove", options.autoremove),
            ("--no-remove", options.fail_on_autoremove),
            ("--allow-unauthenticated", options.allow_unauthenticated),
            ("--allow-downgrades", options.allow_downgrade),
        ];
        let mut transaction = Transaction::new(verb, &flags, is_change);
        transaction
            .words
            .extend(options.default_release.iter().flat_map(|name| ["-t".into(), name.clone()]));
        transaction
    }

    fn installation(&self, verb: &str, is_change: fn(&str) -> bool) -> Transaction {
        let options = &self.options;
        let flags = [
            ("--only-upgrade", options.only_upgrade),
            ("--allow-change-held-packages", options.allow_change_held_packages),
            ("-oAPT::Install-Recommends=yes", options.install_recommends == Some(true)),
            ("-oAPT::Install-Recommends=no", options.install_recommends == Some(false)),
        ];
        let mut transaction = self.addition(verb, is_change);
        transaction.words.extend(flags.iter().filter(|flag| flag.1).map(|flag| flag.0.to_owned()));
        transaction
    }

    fn words(&self, transaction: &Transaction, first: Option<&str>) -> Vec<String> {
        let force = self.options.force.then_some("--force-yes");
        let fixed = ["apt-get", "-y"].into_iter().chain(first).chain(force).map(String::from);
        let for_dpkg = self.options.for_dpkg().map(|option| format!("-oDpkg::Options::={option}"));
        fixed.chain(for_dpkg).chain(transaction.words.iter().cloned()).collect()
    }

    async fn plan(&self, transaction: Transaction, so_far: Outcome) -> Result<Plan> {
        let (predicted, mut effects) = match self.simulate(&transaction).await? {
            Some(output) => (
                transaction.judge(&self.task, &output, so_far)?,
                simulation::effects(&output.stdout_text()),
            ),
            None => (so_far.changed(true), Vec::new()),
        };
        if effects.is_empty() && predicted.changed {
            effects
                .push(Effect::unknown(format!("runs `apt-get {}`", transaction.words.join(" "))));
        }
        let mut plan = Plan::new(predicted);
        if !effects.is_empty() {
            let (task, words) = (self.task.clone(), self.words(&transaction, None));
            let judge = move |output: &Ran, so_far| transaction.judge(&task, output, so_far);
            plan.add(effects, self.execute(words, judge));
        }
        Ok(plan)
    }

    /// `None` if there is no telling: packages look broken while another program changes them.
    async fn simulate(&self, transaction: &Transaction) -> Result<Option<Output>> {
        if !self.simulates {
            return Ok(None);
        }
        let simulation = Probe(Command::new(self.words(transaction, Some("--simulate"))));
        let (was_busy, output) = self.task.host.read((LockIsHeld, simulation)).await?;
        Ok((output.succeeded() || !was_busy).then_some(output))
    }
}
