//! The `helm_repository` module.

use converge_host::Command;
use converge_host::read::Probe;

use super::{Connection, answer};
use crate::containers::json::Json;
use crate::files::Presence;
use crate::prelude::*;
use converge_contract::Subject;

/// Adds or removes a chart repository, for the account that runs `helm` on the host.
#[derive(Params)]
#[module(name = "kubernetes.core.helm_repository", name = "community.kubernetes.helm_repository")]
#[module(
    group = "kubernetes.core.helm",
    returns("command", "stdout", "stderr", "repo_name", "repo_url")
)]
#[params(together("repo_username", "repo_password"))]
#[module(domain = &domains::KUBERNETES)]
pub struct Repository {
    /// The name that charts are then found under.
    #[param(alias = "name")]
    repo_name: String,
    /// Its URL.
    #[param(alias = "url")]
    repo_url: Option<String>,
    /// Whether it should be there.
    #[param(alias = "state", default = "present")]
    repo_state: Presence,
    /// The user to log in as.
    #[param(alias = "username")]
    repo_username: Option<String>,
    /// That user's password.
    #[param(alias = "password", secret)]
    repo_password: Option<String>,
    /// Send them to other domains than the repository's too.
    pass_credentials: bool,
    /// Add it again even if it is there, as a new URL or password needs. That always counts as a change.
    #[param(alias = "force")]
    force_update: bool,
    /// Do not check the repository's certificate.
    #[param(alias = "skip_tls_certs_check")]
    insecure_skip_tls_verify: bool,
    #[param(flatten)]
    connection: Connection,
}

impl Module for Repository {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let name = &self.repo_name;
        let now = self.current_url(task).await?;
        let is_same = |url: &str| {
            now.as_ref().is_some_and(|now| now.trim_end_matches('/') == url.trim_end_matches('/'))
        };
        let unchanged =
            Outcome::new(map! { "repo_name" => name, "repo_url" => self.repo_url.clone() }).into();
        let (command, after) = match (self.repo_state, &self.repo_url) {
            (Presence::Absent, _) if now.is_none() => return Ok(unchanged),
            (Presence::Absent, _) => (self.repo().args(["remove", "--", name]), None),
            (Presence::Present, None) => {
                return Err(Failure::at("`helm_repository` needs `repo_url`", &task.span));
            }
            (Presence::Present, Some(url)) if now.is_none() || self.force_update => {
                (self.add(url), Some(url.clone()))
            }
            (Presence::Present, Some(url)) if is_same(url) => return Ok(unchanged),
            (Presence::Present, Some(_)) => {
                return Err(Failure::new(format!(
                    "Repository already have a repository named {name}, at {}; `force_update: true` replaces it",
                    now.unwrap_or_default()
                )));
            }
        };
        let [before, after] = [now, after].map(|url| url.map(|url| map! { "url" => url }));
        let mut plan = Plan::new(Outcome::default().changed(true));
        let effect = Effect::state(Subject::Other("chart repository"), name, before, after);
        plan.add([effect], super::change(command));
        Ok(plan)
    }
}

impl Repository {
    /// It talks to no cluster, so the kubeconfig need not exist yet.
    fn repo(&self) -> Command {
        Command::new([self.connection.program(), "repo"])
    }

    fn add(&self, url: &str) -> Command {
        (self.repo().arg("add"))
            .option("--username", self.repo_username.as_ref())
            .flag("--password-stdin", self.repo_password.is_some())
            .flag("--pass-credentials", self.pass_credentials)
            .flag("--force-update", self.force_update)
            .flag("--insecure-skip-tls-verify", self.insecure_skip_tls_verify)
            .args(["--", &self.repo_name, url])
            .stdin_text(self.repo_password.as_deref().unwrap_or_default())
    }

    async fn current_url(&self, task: &Task) -> Result<Option<String>> {
        let list = self.repo().args(["list", "--output=json"]);
        let output = task.host.read(Probe(list.clone())).await?;
        if output.stderr_text().contains("no repositories to show") {
            return Ok(None);
        }
        let listed = answer(&list, &output)?;
        let found = listed.one_or_many().iter().find(|entry| entry.text("name") == self.repo_name);
        Ok(found.map(|entry| entry.text("url").to_owned()))
    }
}
