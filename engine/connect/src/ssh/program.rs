//! The same session over the system's `ssh`: one master process, and a client of it for each channel.

use std::os::unix::fs::PermissionsExt;
use std::time::Duration;
use std::{fs, io};

use converge_lang::shell;
use futures::FutureExt;
use futures::future::BoxFuture;
use tempfile::TempDir;
use tokio::process::Command;

use super::{Failure, SshOptions, options};
use crate::SHELL;
use crate::transport::{Channel, Transport, process};
use crate::{Network, Result, random_token};

/// Someone may have to touch a key.
const LOGIN_LIMIT: Duration = Duration::from_secs(120);
const SECRET_VARIABLE: &str = "CONVERGE_SSH_SECRET";
/// Whether to trust a host is not its question to answer.
const ASKPASS: &str = "#!/bin/sh
case $1 in *yes/no*) exit 1 ;; esac
printf '%s\\n' \"$CONVERGE_SSH_SECRET\"
";

pub(super) struct Program {
    invocation: Invocation,
    /// It ends with its input, and so with this process.
    master: Channel,
}

struct Invocation {
    options: SshOptions,
    words: Vec<String>,
    /// Private, for the master's socket.
    folder: TempDir,
}

impl Program {
    pub async fn connect(options: &SshOptions, network: &Network) -> Result<Self, Failure> {
        let invocation = Invocation::new(options)?;
        let secret = options.password.as_ref().or(options.passphrase.as_ref());
        let terminal = if secret.is_none() { network.terminal().await } else { None };
        let asks = secret.is_some() || terminal.is_some();
        let batch = if asks { "-oNumberOfPasswordPrompts=1" } else { "-oBatchMode=yes" };
        let ready = random_token().map_err(|error| error.to_string())?;
        let line = format!("echo {ready}; exec cat");
        let mut ssh = invocation.command(&["-T", "-oControlMaster=yes", batch], &line);
        if let Some(secret) = secret {
            let helper = invocation
                .askpass()
                .map_err(|error| format!("cannot pass the password on: {error}"))?;
            ssh.env("SSH_ASKPASS", helper)
                .env("SSH_ASKPASS_REQUIRE", "force")
                .env(SECRET_VARIABLE, secret);
        }
        // It stays in the foreground, where it can ask its questions.
        let mut master = process::spawn(&mut ssh).map_err(|error| error.to_string())?;
        match master.await_word(&ready, LOGIN_LIMIT).await {
            Ok(()) => Ok(Self { invocation, master }),
            Err(said) => Err(failure(&options.host, &said)),
        }
    }

    fn client(&self, terminal: &str, command_line: &str) -> BoxFuture<'_, Result<Channel>> {
        // Without its master a client would log in by itself; the proxy stops that.
        let own = [terminal, "-oControlMaster=no", "-oProxyCommand=false", "-oLogLevel=ERROR"];
        let mut ssh = self.invocation.command(&own, command_line);
        async move { process::spawn_apart(&mut ssh) }.boxed()
    }
}

fn failure(host: &str, said: &str) -> Failure {
    let reason = format!("cannot connect to {host}: {}", said.replace("\r\n", "; "));
    let is_network = ["ssh: connect to", "kex_exchange_identification", "timed out"];
    if is_network.iter().any(|words| said.contains(words)) {
        Failure::Transient(reason)
    } else {
        Failure::Permanent(reason)
    }
}

impl Invocation {
    fn new(options: &SshOptions) -> Result<Self, String> {
        options::check_name(&options.host)?;
        let mut words = Vec::new();
        words.extend(options.user.iter().flat_map(|user| ["-l".into(), user.clone()]));
        words.extend(options.port.map(|port| format!("-oPort={port}")));
        words.extend(
            options
                .private_key_file
                .iter()
                .flat_map(|key| ["-i".into(), key.display().to_string()]),
        );
        for line in &options.arguments {
            words.extend(shell::split(line).map_err(|error| format!("in `{line}`, {error}"))?);
        }
        words.extend((!options.host_key_checking).then(|| "-oStrictHostKeyChecking=no".into()));
        words.push(format!("-oConnectTimeout={}", options.timeout.as_secs()));
        words.push("-oServerAliveInterval=30".into());
        let mut builder = tempfile::Builder::new();
        let folder =
            builder.prefix("converge-").permissions(fs::Permissions::from_mode(0o700)).tempdir();
        let folder = folder.map_err(|error| format!("cannot make a folder for `ssh`: {error}"))?;
        Ok(Self { options: options.clone(), words, folder })
    }

    /// Of two `-o` options the first counts, and of two `-S` the last.
    fn command(&self, own: &[&str], command_line: &str) -> Command {
        let mut ssh = Command::new(SHELL);
        ssh.args(["-c", "trap '' INT; exec \"$@\"", "sh"]);
        ssh.arg(self.options.executable.as_deref().unwrap_or("ssh"));
        ssh.args(own).args(["-oControlPersist=no", "-oRemoteCommand=none", "-oEscapeChar=none"]);
        ssh.args(&self.words).arg("-S").arg(self.folder.path().join("master"));
        ssh.args(["--", &self.options.host, command_line]);
        ssh
    }

    fn askpass(&self) -> io::Result<std::path::PathBuf> {
        let path = self.folder.path().join("askpass");
        fs::write(&path, ASKPASS)?;
        fs::set_permissions(&path, fs::Permissions::from_mode(0o700)).map(|()| path)
    }
}

impl Transport for Program {
    fn open(&self, command_line: String) -> BoxFuture<'_, Result<Channel>> {
        self.client("-T", &command_line)
    }

    fn open_terminal(&self, command_line: String) -> BoxFuture<'_, Result<Channel>> {
        self.client("-tt", &command_line)
    }

    fn user(&self) -> Option<&str> {
        self.invocation.options.user.as_deref()
    }

    fn is_closed(&self) -> bool {
        self.master.output.is_closed()
    }
}
