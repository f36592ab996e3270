//! The `helm` module.

use converge_host::read::{Probe, StatOf};
use converge_host::{Command, Reader};

use super::manifests::Manifests;
use super::options::{Chart, Manner};
use super::values::Values;
use super::{Connection, answer, edits, report, spelled};
use crate::containers::json::Json;
use crate::files::Presence;
use crate::kubernetes::object;
use crate::kubernetes::tool::Tool;
use crate::prelude::*;
use converge_contract::Subject;

const EVERY_STATE: [&str; 5] =
    ["--deployed", "--failed", "--pending", "--uninstalled", "--uninstalling"];

/// In a dry run's complaint, these mean a lack that an earlier task, or the chart itself, may mend.
const CURABLE: [&str; 5] = [
    "Error: repo ",
    "Error: path ",
    "no matches for kind",
    "namespaces \"",
    "has no deployed releases",
];

/// Installs, upgrades and removes a Helm release, through `helm` on the host.
#[derive(Params)]
#[module(name = "kubernetes.core.helm", name = "community.kubernetes.helm")]
#[module(group = "kubernetes.core.helm", returns("command", "status", "stdout", "stderr"))]
#[module(domain = &domains::KUBERNETES)]
pub struct Helm {
    /// The release's name.
    #[param(alias = "name")]
    release_name: String,
    /// Its namespace.
    #[param(alias = "namespace")]
    release_namespace: String,
    /// Whether it should be installed.
    #[param(alias = "state", default = "present")]
    release_state: Presence,
    /// Run `helm repo update` first. A dry run does not.
    update_repo_cache: bool,
    /// Fetch the dependencies of a chart in a folder first. A dry run does not.
    #[param(alias = "dep_up")]
    dependency_update: bool,
    #[param(flatten)]
    chart: Chart,
    #[param(flatten)]
    values: Values,
    #[param(flatten)]
    manner: Manner,
    #[param(flatten)]
    connection: Connection,
}

impl Module for Helm {
    async fn plan(self, task: &Task) -> Result<Plan> {
        if self.release_state == Presence::Present && self.chart.chart_ref.is_none() {
            return Err(Failure::at("`helm` needs `chart_ref` to install a release", &task.span));
        }
        self.values.check(task)?;
        let release = Release {
            helm: self.connection.open(task).await?,
            name: self.release_name.clone(),
            namespace: self.release_namespace.clone(),
        };
        let mut guess = self.decide(&task.host, &release).await;
        let refreshes = self.refreshes(&task.host, &release.helm).await?;
        if refreshes.is_empty() {
            return guess;
        }
        let follows_newest = self.dependency_update || self.chart.chart_version.is_none();
        if let Ok(plan) = &mut guess
            && follows_newest
            && self.release_state == Presence::Present
        {
            plan.add_unknown(task, "upgrades to what a fresh index of charts offers");
        }
        let refresh = |command: Command| {
            Step::from(Run::new(command.clone(), move |output, outcome| {
                report(&command, output).map(|_| outcome)
            }))
        };
        let mut steps: Vec<_> = refreshes.into_iter().map(refresh).collect();
        steps.push(Step::deferred(|host, _| async move { self.decide(&host, &release).await }));
        Plan::guessed(guess, Outcome::default().changed(true), [], steps)
    }
}

#[derive(Clone)]
struct Release {
    helm: Tool,
    name: String,
    namespace: String,
}

impl Release {
    fn start(&self, words: &[&str]) -> Command {
        self.helm.base.clone().args(words.iter().copied()).args(["--namespace", &self.namespace])
    }

    fn get(&self, words: &[&str]) -> Command {
        self.helm.fed(self.start(&[&["get"], words].concat()).args(["--", &self.name]), "")
    }

    /// Its line in `helm list`, with its values.
    async fn status(&self, host: &Reader) -> Result<Option<Value>> {
        let filter = format!("--filter=^{}$", self.name.replace('.', r"\."));
        let list =
            self.helm.fed(self.start(&["list", "--output=json", &filter]).args(EVERY_STATE), "");
        let get = self.get(&["values", "--output=json"]);
        let (listed, values) = host.read((Probe(list.clone()), Probe(get.clone()))).await?;
        let listed = answer(&list, &listed)?;
        let Some(status) =
            listed.one_or_many().iter().find(|entry| entry.text("name") == self.name)
        else {
            return Ok(None);
        };
        let values = object::fields(&answer(&get, &values)?);
        Ok(Some(object::with(
            &object::with(status, "release_values", values.clone()),
            "values",
            values,
        )))
    }

    async fn manifests(&self, host: &Reader) -> Result<Manifests> {
        let outputs = host
            .read(Vec::from(["hooks", "manifest"].map(|part| Probe(self.get(&[part])))))
            .await?;
        let mut texts = Vec::new();
        for output in &outputs {
            texts.push(output.require("read the release")?.stdout_text());
        }
        Ok(Manifests::parse(texts.iter().map(|text| &**text)))
    }

    /// What would put back the objects that were deleted or edited by hand.
    async fn reversals(&self, host: &Reader, is_helm_3: bool) -> Result<Vec<Effect>> {
        let status = self.start(&["status", "--output=json"]).flag("--show-resources", is_helm_3);
        let status = self.helm.fed(status.args(["--", &self.name]), "");
        Ok(edits::reversals(&answer(&status, &host.read(Probe(status.clone())).await?)?))
    }

    fn effect(&self, before: Option<&Value>, after: Option<Map>) -> Effect {
        let before =
            before.map(|now| summary(now.text("chart"), now.text("status"), now.at("values")));
        Effect::state(
            Subject::Other("release"),
            format!("{}/{}", self.namespace, self.name),
            before,
            after,
        )
    }

    fn unchanged(&self, status: Option<Value>) -> Plan {
        Outcome::new(map! { "command" => spelled(&self.helm.base), "stdout" => "", "stderr" => "", "status" => status }).into()
    }

    fn change(
        &self,
        status: Option<&Value>,
        declared: Value,
        effects: Vec<Effect>,
        command: Command,
    ) -> Plan {
        let current = status.map(|status| status.entries("values")).unwrap_or_default();
        let values = map! { "current" => current, "declared" => declared };
        let foretold = map! { "values" => values.clone(), "release_values" => values };
        let predicted = map! { "command" => spelled(&command), "stdout" => "", "stderr" => "", "status" => foretold };
        let (mut plan, release) = (Plan::new(Outcome::new(predicted).changed(true)), self.clone());
        plan.add(effects, super::change(command));
        plan.report(|host, outcome| async move {
            Ok(outcome.with("status", release.status(&host).await?))
        });
        plan
    }
}

/// Values are often passwords, so a diff has only their names. The objects show what becomes of them.
fn summary(chart: &str, status: &str, values: &Value) -> Map {
    let mut lines = Map::new();
    object::flatten("", values, &mut lines);
    let names = Vec::from_iter(lines.keys().map(Value::to_string));
    map! { "chart" => chart, "status" => status, "values" => names.join(", ") }
}

impl Helm {
    fn chart_ref(&self) -> &str {
        self.chart.chart_ref.as_deref().unwrap_or_default()
    }

    /// The chart's folder or package, if it is one on the host.
    fn local_chart(&self) -> Option<StatOf> {
        (self.chart.chart_repo_url.is_none() && !self.chart_ref().is_empty())
            .then(|| StatOf::target(self.chart_ref()))
    }

    async fn refreshes(&self, host: &Reader, helm: &Tool) -> Result<Vec<Command>> {
        let is_wanted = self.dependency_update && self.release_state == Presence::Present;
        let local = host.read(self.local_chart().filter(|_| is_wanted)).await?.flatten();
        let dependencies = local
            .filter(|chart| !chart.is_file())
            .map(|_| helm.command(["dependency", "update", "--", self.chart_ref()]));
        Ok(self
            .update_repo_cache
            .then(|| helm.command(["repo", "update"]))
            .into_iter()
            .chain(dependencies)
            .collect())
    }

    async fn decide(&self, host: &Reader, release: &Release) -> Result<Plan> {
        let status = release.status(host).await?;
        match (self.release_state, status) {
            (Presence::Present, status) => self.install(host, release, status).await,
            (Presence::Absent, Some(status))
                if self.manner.purge || status.text("status") != "uninstalled" =>
            {
                let command = self.manner.add_common_to(release.start(&["uninstall"]));
                let command =
                    command.flag("--keep-history", !self.manner.purge).args(["--", &release.name]);
                let effects = vec![release.effect(Some(&status), None)];
                Ok(release.change(
                    Some(&status),
                    Map::new().into(),
                    effects,
                    release.helm.fed(command, ""),
                ))
            }
            (Presence::Absent, status) => Ok(release.unchanged(status)),
        }
    }

    /// Ends a command that installs or upgrades.
    fn with_chart(&self, release: &Release, command: Command, is_upgrade: bool) -> Command {
        let command = self.values.add_to(self.chart.add_to(command), is_upgrade);
        release
            .helm
            .fed(command.args(["--", &release.name, self.chart_ref()]), &self.values.input())
    }

    async fn install(
        &self,
        host: &Reader,
        release: &Release,
        status: Option<Value>,
    ) -> Result<Plan> {
        let dry_run = release.start(&["upgrade", "--install", "--dry-run=server", "--output=json"]);
        let dry_run = self.with_chart(release, dry_run, true);
        let version = Probe(release.helm.command(["version", "--template={{.Version}}"]));
        let (version, rendered, local) =
            host.read((version, Probe(dry_run.clone()), self.local_chart())).await?;
        let is_helm_3 = version.require("run `helm version`")?.stdout_text().starts_with("v3.");
        let verb =
            if self.manner.replace { ["install", "--replace"] } else { ["upgrade", "--install"] };
        let command = self.manner.add_to(release.start(&verb), is_helm_3)?;
        let command = self.with_chart(release, command, !self.manner.replace);

        let wanted = match answer(&dry_run, &rendered) {
            Err(failure) if CURABLE.iter().any(|sign| failure.message.contains(sign)) => {
                let doubt = format!(
                    "installs {}, which now fails: {}",
                    self.chart_ref(),
                    rendered.complaint()
                );
                let declared = self.values.release_values.clone().into();
                return Ok(release.change(
                    status.as_ref(),
                    declared,
                    vec![Effect::unknown(doubt)],
                    command,
                ));
            }
            wanted => wanted?,
        };
        let chart = format!(
            "{}-{}",
            wanted.text("chart.metadata.name"),
            wanted.text("chart.metadata.version")
        );
        let (values, after) = (Value::from(wanted.entries("config")), Manifests::rendered(&wanted));
        let installed = status.as_ref().filter(|now| now.text("status") != "uninstalled");
        let is_same = installed.is_some_and(|now| {
            (now.text("status"), now.text("chart")) == ("deployed", &chart)
                && now.text("app_version") == wanted.text("chart.metadata.appVersion")
                && object::canonical(now.at("values")) == object::canonical(&values)
                && !self.manner.force
        });
        let reversals =
            if is_same { release.reversals(host, is_helm_3).await? } else { Vec::new() };
        if !reversals.is_empty() {
            return Ok(release.change(status.as_ref(), values, reversals, command));
        }
        // A published chart's version says what is in it. That of one on the host need not.
        if is_same && local.flatten().is_none() {
            return Ok(release.unchanged(status));
        }
        let before =
            if installed.is_some() { release.manifests(host).await? } else { Manifests::default() };
        let mut effects = before.effects_of_becoming(&after);
        if is_same
            && (effects.is_empty() || before.agree_with(&after, &render(host, &dry_run).await?))
        {
            return Ok(release.unchanged(status));
        }
        effects.insert(0, release.effect(installed, Some(summary(&chart, "deployed", &values))));
        Ok(release.change(status.as_ref(), values, effects, command))
    }
}

async fn render(host: &Reader, dry_run: &Command) -> Result<Manifests> {
    Ok(Manifests::rendered(&answer(dry_run, &host.read(Probe(dry_run.clone())).await?)?))
}
