//! A container as a host, through the controller's `docker exec`.

use std::time::Duration;

use futures::FutureExt;
use futures::future::BoxFuture;
use tokio::process::Command;

use super::{Channel, Transport, process};
use crate::SHELL;
use crate::{ConnectError, Result, random_token};

/// Which container, and how to enter it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Container {
    pub name: String,
    pub user: Option<String>,
    /// Options for `docker` itself, such as `-H`.
    pub arguments: Vec<String>,
    pub environment: Vec<(String, String)>,
    pub directory: Option<String>,
    pub privileged: bool,
    pub timeout: Duration,
}

impl Container {
    /// Fails, with what `docker` says, unless a shell starts there.
    pub(crate) async fn check(&self) -> Result<()> {
        let ready = random_token()?;
        let mut channel = self.open(format!("echo {ready}")).await?;
        channel.await_word(&ready, self.timeout).await.map_err(|said| {
            ConnectError::unreachable(format!(
                "cannot enter the container {}: {said}. Check that it runs, and ansible_host",
                self.name
            ))
        })
    }
}

impl Transport for Container {
    fn open(&self, command_line: String) -> BoxFuture<'_, Result<Channel>> {
        let mut docker = Command::new("docker");
        docker.args(&self.arguments).args(["exec", "--interactive"]);
        docker.args(self.user.iter().flat_map(|user| ["--user", user]));
        docker.args(self.directory.iter().flat_map(|path| ["--workdir", path]));
        docker.args(self.privileged.then_some("--privileged"));
        // Named only, since the values may be secrets.
        for (name, value) in &self.environment {
            docker.args(["--env", name]).env(name, value);
        }
        docker.args(["--", &self.name, SHELL, "-c", &command_line]);
        async move { process::spawn_apart(&mut docker) }.boxed()
    }

    fn user(&self) -> Option<&str> {
        self.user.as_deref()
    }
}
