//! Helm's releases and repositories, through the host's `helm`, version 3.13 or later.

mod edits;
mod manifests;
mod options;
mod release;
mod repository;
mod values;

use converge_host::{Command, HostError, Output};
use converge_lang::{json, secrets};
pub use release::Helm;
pub use repository::Repository;

use super::tool::{self, Tool, setting};
use crate::prelude::*;

#[derive(Params)]
struct Connection {
    /// The `helm` program, if it is not on `PATH`.
    binary_path: Option<HostPath>,
    /// A kubeconfig's path on the host, or its content as a mapping. By default `helm`'s own.
    #[param(alias = "kubeconfig_path")]
    kubeconfig: Option<Value>,
    /// The context in it to use.
    #[param(alias = "kube_context")]
    context: Option<String>,
    /// The API's URL.
    host: Option<String>,
    /// A bearer token.
    #[param(secret)]
    api_key: Option<String>,
    /// The file on the host with the authority that signed the API's certificate.
    #[param(alias = "ssl_ca_cert")]
    ca_cert: Option<HostPath>,
    /// Whether to check the API's certificate.
    #[param(alias = "verify_ssl")]
    validate_certs: Option<bool>,
}

impl Connection {
    fn program(&self) -> &str {
        self.binary_path.as_deref().unwrap_or("helm")
    }

    async fn open(&self, task: &Task) -> Result<Tool> {
        let kubeconfig = tool::kubeconfig(task, self.kubeconfig.as_ref()).await?;
        let mut helm = Tool::new(task, self.program(), kubeconfig.as_ref()).await?;
        let token = setting(task, self.api_key.as_deref(), "API_KEY").await?;
        if let Some(token) = &token {
            secrets::hide(token);
        }
        let is_insecure = tool::skips_verification(task, self.validate_certs).await?;
        let variables = [
            ("HELM_KUBETOKEN", token),
            ("HELM_KUBECONTEXT", setting(task, self.context.as_deref(), "CONTEXT").await?),
            ("HELM_KUBEAPISERVER", setting(task, self.host.as_deref(), "HOST").await?),
            (
                "HELM_KUBECAFILE",
                setting(task, self.ca_cert.as_deref(), "SSL_CA_CERT")
                    .await?
                    .filter(|_| !is_insecure),
            ),
            ("HELM_KUBEINSECURE_SKIP_TLS_VERIFY", is_insecure.then(|| "true".to_owned())),
        ];
        for (name, value) in variables.into_iter().filter_map(|(name, value)| Some((name, value?)))
        {
            helm.base = helm.base.env(name, value);
        }
        Ok(helm)
    }
}

/// The command as a person would type it.
fn spelled(command: &Command) -> String {
    command.to_string().trim_start_matches("(script) ").to_owned()
}

/// What a result says of a command, if it succeeded.
fn report(command: &Command, output: &Output) -> Result<Map> {
    tool::check_installed("helm", output)?;
    let (stdout, stderr) = (output.stdout_text(), output.stderr_text());
    let values = map! { "command" => spelled(command), "stdout" => &*stdout, "stderr" => &*stderr };
    if output.succeeded() {
        return Ok(values);
    }
    let hint = match stderr.contains("another operation") {
        true => ". If that one was cut short, `helm rollback` or `helm uninstall` ends it",
        false => "",
    };
    let message = format!(
        "Failure when executing Helm command. Exited {}: {}{hint}",
        output.status,
        output.complaint()
    );
    Err(Failure::new(message).with_outcome(Outcome::new(values)))
}

fn answer(command: &Command, output: &Output) -> Result<Value> {
    report(command, output)?;
    let text = output.stdout_text();
    // Pulling from a registry prints some lines of its own first.
    let parsed =
        json::parse(&text).or_else(|_| json::parse(text.lines().last().unwrap_or_default()));
    Ok(parsed.map_err(|_| HostError::garbled("Helm"))?)
}

/// Runs a command whose report is the result.
fn change(command: Command) -> Run {
    Run::new(command.clone(), move |output, _| {
        Ok(Outcome::new(report(&command, output)?).changed(true))
    })
}
