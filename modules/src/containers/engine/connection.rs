//! The parameters that say which engine to use, and the `docker` command that they make.

use converge_host::{Command, Output, StartFailure};

use crate::prelude::*;

const LOCAL_SOCKET: &str = "unix:///var/run/docker.sock";

#[derive(Params, Clone)]
pub struct Connection {
    /// The engine's address. By default `DOCKER_HOST`, or else `unix:///var/run/docker.sock`.
    #[param(alias = "docker_url")]
    docker_host: Option<String>,
    /// The version of the engine's API. By default `DOCKER_API_VERSION`, or else `auto`.
    #[param(alias = "docker_api_version")]
    api_version: Option<String>,
    /// Use TLS, without checking the server. By default `DOCKER_TLS`.
    tls: Option<bool>,
    /// Use TLS, and check the server's certificate. By default `DOCKER_TLS_VERIFY`.
    #[param(alias = "tls_verify")]
    validate_certs: Option<bool>,
    /// The authority to trust. By default `ca.pem` in `DOCKER_CERT_PATH`.
    #[param(alias = "ca_cert", alias = "tls_ca_cert", alias = "cacert_path")]
    ca_path: Option<HostPath>,
    /// The certificate to log in with. By default `cert.pem` in `DOCKER_CERT_PATH`.
    #[param(alias = "tls_client_cert", alias = "cert_path")]
    client_cert: Option<HostPath>,
    /// That certificate's key. By default `key.pem` in `DOCKER_CERT_PATH`.
    #[param(alias = "tls_client_key", alias = "key_path")]
    client_key: Option<HostPath>,
    /// The server's certificate is always checked against the name in `docker_host`.
    #[param(ignored)]
    _tls_hostname: Option<String>,
}

/// The connection of every module but Compose's.
#[derive(Params, Clone)]
pub struct ApiConnection {
    #[param(flatten)]
    connection: Connection,
    /// For how many seconds to wait for the engine's answer. By default `DOCKER_TIMEOUT`, or else 60.
    timeout: Option<u32>,
    /// An `ssh://` engine is reached with the host's `ssh`, whatever this says.
    _use_ssh_client: bool,
    /// Use `--diff` to see what differs.
    #[param(ignored)]
    _debug: bool,
}

/// One engine, and how the host's `docker` reaches it.
#[derive(Clone)]
pub struct Docker {
    command: Command,
    pub(super) api_version: Option<String>,
    /// Seconds to wait for the API; 0 is for ever.
    pub(super) patience: u32,
}

impl Connection {
    /// `program` and `context` are `docker_cli` and `cli_context`, for modules that have them.
    pub async fn open(
        &self,
        task: &Task,
        program: Option<&str>,
        context: Option<&str>,
    ) -> Result<Docker> {
        let address = or_variable(task, self.docker_host.clone(), "DOCKER_HOST").await?;
        if context.is_some() && self.docker_host.is_some() {
            return Err(Failure::new("parameters are mutually exclusive: docker_host|cli_context"));
        }
        let address = address.unwrap_or_else(|| LOCAL_SOCKET.into());
        let is_on = |text: Option<String>| Value::from(text).to_flag() == Some(true);
        let spelled = |flag: Option<bool>| flag.map(|flag| flag.to_string());
        let verifies =
            is_on(or_variable(task, spelled(self.validate_certs), "DOCKER_TLS_VERIFY").await?);
        let encrypts = is_on(or_variable(task, spelled(self.tls), "DOCKER_TLS").await?);
        let api_version = or_variable(task, self.api_version.clone(), "DOCKER_API_VERSION").await?;
        let api_version = api_version.filter(|version| version != "auto");
        // `docker` would read these too, but takes any text, even `false`, as a yes.
        let command = Command::new([program.unwrap_or("docker")])
            .env("DOCKER_TLS", "")
            .env("DOCKER_TLS_VERIFY", "")
            .env("DOCKER_API_VERSION", api_version.clone().unwrap_or_default())
            .option("--context", context)
            .option("--host", context.is_none().then(|| as_docker_spells(&address)))
            .flag("--tlsverify", verifies)
            .flag("--tls", !verifies && (encrypts || address.starts_with("https://")))
            .option("--tlscacert", self.ca_path.as_ref())
            .option("--tlscert", self.client_cert.as_ref())
            .option("--tlskey", self.client_key.as_ref());
        Ok(Docker { command, api_version, patience: 60 })
    }
}

impl ApiConnection {
    pub async fn open(&self, task: &Task) -> Result<Docker> {
        let docker = self.connection.open(task, None, None).await?;
        let given = self.timeout.map(|seconds| seconds.to_string());
        let Some(seconds) = or_variable(task, given, "DOCKER_TIMEOUT").await? else {
            return Ok(docker);
        };
        let problem = || Failure::new(format!("DOCKER_TIMEOUT must be a number, not `{seconds}`"));
        Ok(Docker { patience: seconds.parse().map_err(|_| problem())?, ..docker })
    }
}

async fn or_variable(task: &Task, given: Option<String>, name: &str) -> Result<Option<String>> {
    let text = match given {
        Some(text) => Some(text),
        None => task.host.variable(name).await?,
    };
    Ok(text.filter(|text| !text.is_empty()))
}

/// Ansible takes more spellings of an address, such as `unix://var/run/docker.sock`.
fn as_docker_spells(address: &str) -> String {
    match address.split_once("://") {
        Some(("unix" | "http+unix", "")) => LOCAL_SOCKET.into(),
        Some(("unix" | "http+unix", path)) => format!("unix:///{}", path.trim_start_matches('/')),
        Some(("http" | "https", rest)) => format!("tcp://{rest}"),
        _ => address.into(),
    }
}

impl Docker {
    pub fn command<S: Into<String>>(&self, words: impl IntoIterator<Item = S>) -> Command {
        self.command.clone().args(words)
    }

    /// For work that takes as long as it takes, such as waiting for a container to end.
    #[must_use]
    pub fn patiently(&self) -> Self {
        Self { patience: 0, ..self.clone() }
    }

    /// Runs one of [`Self::command`]'s commands, which must succeed.
    pub fn require(output: &Output, action: &str) -> Result<()> {
        Self::check_installed(output)?;
        output.require(action)?;
        Ok(())
    }

    pub fn check_installed(output: &Output) -> converge_host::Result<()> {
        if output.start_failure == Some(StartFailure::Program) || output.status == 127 {
            let message = format!("install Docker on the host first: {}", output.complaint());
            return Err(converge_host::HostError::failed(message));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_respelled() {
        assert_eq!(as_docker_spells("unix://var/run/docker.sock"), LOCAL_SOCKET);
        assert_eq!(as_docker_spells("https://engine:2376"), "tcp://engine:2376");
        assert_eq!(as_docker_spells("ssh://me@engine"), "ssh://me@engine");
    }
}
