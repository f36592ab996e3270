//! The parameters that say which cluster, and as whom.

use converge_host::read::Probe;
use converge_lang::secrets;

use super::Api;
use crate::kubernetes::tool::{self, Tool, setting};
use crate::prelude::*;

/// The kubeconfig's user that holds a task's own credentials.
const OWN_USER: &str = "converge-task";

#[derive(Params)]
pub struct Connection {
    /// A kubeconfig's path on the host, or its content as a mapping. By default `kubectl`'s own.
    kubeconfig: Option<Value>,
    /// The context in it to use.
    context: Option<String>,
    /// The API's URL.
    host: Option<String>,
    /// A bearer token.
    #[param(secret)]
    api_key: Option<String>,
    /// The user, for Basic authentication.
    username: Option<String>,
    /// That user's password.
    #[param(secret)]
    password: Option<String>,
    /// The file on the host with the certificate to log in with.
    #[param(alias = "cert_file")]
    client_cert: Option<HostPath>,
    /// The file with that certificate's key.
    #[param(alias = "key_file")]
    client_key: Option<HostPath>,
    /// The file with the authority that signed the API's certificate.
    #[param(alias = "ssl_ca_cert")]
    ca_cert: Option<HostPath>,
    /// Whether to check the API's certificate.
    #[param(alias = "verify_ssl")]
    validate_certs: Option<bool>,
    /// The user to act as.
    impersonate_user: Option<String>,
    /// The groups to act as.
    impersonate_groups: Vec<String>,
    /// The URL of a proxy, which may hold a user and a password.
    proxy: Option<String>,
    /// The hosts to reach without it, with commas between them.
    no_proxy: Option<String>,
    /// Put the user and the password into `proxy`.
    #[param(refused, secret)]
    _proxy_headers: Map,
    /// `kubectl` keeps refreshed tokens by itself.
    #[param(ignored)]
    _persist_config: bool,
}

impl Connection {
    pub async fn open(&self, task: &Task) -> Result<Api> {
        let kubeconfig = tool::kubeconfig(task, self.kubeconfig.as_ref()).await?;
        let server = setting(task, self.host.as_deref(), "HOST").await?;
        let mut kubectl = Tool::new(task, "kubectl", kubeconfig.as_ref()).await?;
        self.add_options(task, &mut kubectl).await?;
        kubectl.base = kubectl.base.option("--server", server.as_ref());
        if self.add_user(task, &mut kubectl).await? && kubeconfig.is_none() {
            let usual = match (&server, task.host.variable("KUBECONFIG").await?) {
                (Some(_), _) => String::new(),
                (None, Some(paths)) => paths,
                (None, None) => HostPath::expand(&task.host, "~/.kube/config").await?.0,
            };
            kubectl.base = kubectl.base.env("KUBECONFIG", usual);
        }
        let server = match server {
            Some(server) => server,
            None => configured_server(task, &kubectl).await?,
        };
        let prefix = missing_prefix(task, &kubectl, &server).await?;
        Ok(Api::new(task, kubectl, prefix))
    }

    async fn add_options(&self, task: &Task, kubectl: &mut Tool) -> Result<()> {
        let is_insecure = tool::skips_verification(task, self.validate_certs).await?;
        let authority = setting(task, self.ca_cert.as_deref(), "SSL_CA_CERT").await?;
        let groups = Some(self.impersonate_groups.join(",")).filter(|all| !all.is_empty());
        let groups = setting(task, groups.as_deref(), "IMPERSONATE_GROUPS").await?;
        let groups = groups.iter().flat_map(|all| all.split(','));
        let mut base = (kubectl.base.clone())
            .option("--context", setting(task, self.context.as_deref(), "CONTEXT").await?)
            .option("--certificate-authority", authority.filter(|_| !is_insecure))
            .flag("--insecure-skip-tls-verify", is_insecure)
            .option(
                "--as",
                setting(task, self.impersonate_user.as_deref(), "IMPERSONATE_USER").await?,
            )
            .args(groups.map(|group| format!("--as-group={group}")));
        if let Some(proxy) = setting(task, self.proxy.as_deref(), "PROXY").await? {
            base = base.env("HTTPS_PROXY", &proxy).env("HTTP_PROXY", proxy);
        }
        if let Some(hosts) = setting(task, self.no_proxy.as_deref(), "NO_PROXY").await? {
            base = base.env("NO_PROXY", hosts);
        }
        kubectl.base = base;
        Ok(())
    }

    /// Puts the task's credentials in place of the context's, and says whether it has any.
    async fn add_user(&self, task: &Task, kubectl: &mut Tool) -> Result<bool> {
        let token = setting(task, self.api_key.as_deref(), "API_KEY").await?;
        let password = setting(task, self.password.as_deref(), "PASSWORD").await?;
        let certificate = setting(task, self.client_cert.as_deref(), "CERT_FILE").await?;
        if token.is_none() && password.is_none() && certificate.is_none() {
            return Ok(false);
        }
        for secret in token.iter().chain(&password) {
            secrets::hide(secret);
        }
        let user = match token {
            Some(token) => map! { "token" => token },
            None => map! {
                "username" => setting(task, self.username.as_deref(), "USERNAME").await?,
                "password" => password,
            },
        };
        let config =
            kubectl.config.get_or_insert(map! { "apiVersion" => "v1", "kind" => "Config" });
        let mut users =
            config.get("users").map(|all| all.one_or_many().to_vec()).unwrap_or_default();
        users.push(map! { "name" => OWN_USER, "user" => user }.into());
        config.set("users", users);
        kubectl.base = (kubectl.base.clone().args(["--user", OWN_USER]))
            .option("--client-certificate", certificate)
            .option("--client-key", setting(task, self.client_key.as_deref(), "KEY_FILE").await?);
        Ok(true)
    }
}

/// Asked before any request, since without a context `kubectl` would try `localhost:8080`.
async fn configured_server(task: &Task, kubectl: &Tool) -> Result<String> {
    let view = ["config", "view", "--minify", "--output=jsonpath={.clusters[0].cluster.server}"];
    let output = task.host.read(Probe(kubectl.command(view))).await?;
    tool::check_installed("kubectl", &output)?;
    if output.succeeded() && !output.stdout.is_empty() {
        return Ok(output.stdout_text().trim().to_owned());
    }
    let is_unset = output.complaint().contains("current-context must exist");
    if is_unset && task.host.variable("KUBERNETES_SERVICE_HOST").await?.is_some() {
        // In a pod, `kubectl` uses the service account.
        return Ok(String::new());
    }
    Err(Failure::new(format!(
        "no cluster is configured for this account on the host; set `kubeconfig`, `context` or `host` ({})",
        output.complaint()
    )))
}

/// The path in the server's URL, as Rancher has one, unless this `kubectl` adds it to a raw request
/// itself. Its log says so; a guess could reach another cluster behind the same address.
async fn missing_prefix(task: &Task, kubectl: &Tool, server: &str) -> Result<String> {
    let url = url::Url::parse(server).ok().filter(url::Url::has_host);
    let prefix = url.as_ref().map_or("", |url| url.path().trim_end_matches('/'));
    if prefix.is_empty() {
        return Ok(String::new());
    }
    let trial =
        kubectl.command(["get", "-v=6", &format!("--raw={prefix}/api"), super::USUAL_OUTPUT]);
    let log = task.host.read(Probe(trial)).await?;
    let is_added = log.stderr_text().contains(&format!("{prefix}{prefix}/api"));
    Ok(if is_added { String::new() } else { prefix.to_owned() })
}
