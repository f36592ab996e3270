//! Starting a shell as the right account, through sudo where needed.

use std::time::Duration;

use converge_lang::shell::join;
use tokio::io::AsyncWriteExt;

use crate::transport::{Channel, Chunk, Transport};
use crate::{HostError, Result, random_token};

const SHELL: &str = "/bin/sh";
const PROMPT_TIMEOUT: Duration = Duration::from_secs(30);

/// Whom a shell runs as.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Account {
    /// The user that logged in.
    Login,
    Become(Become),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Become {
    pub user: String,
    pub password: Option<String>,
    /// The program to call instead of `sudo`.
    pub program: Option<String>,
    /// The options to pass instead of `-H -S -n`.
    pub flags: Option<Vec<String>>,
}

pub(super) async fn open(transport: &dyn Transport, account: &Account) -> Result<Channel> {
    let sudo = match account {
        Account::Become(sudo) if transport.user() != Some(&sudo.user) => sudo,
        _ => return transport.open(format!("exec {SHELL}")).await,
    };
    let Some(password) = &sudo.password else {
        return transport.open(command_line(sudo, &["-n"], &[SHELL])).await;
    };
    let (prompt, ready) = (random_token()?, random_token()?);
    let announce = format!("echo {ready} >&2; exec {SHELL}");
    let line = command_line(sudo, &["-S", "-p", &prompt], &[SHELL, "-c", &announce]);
    let mut channel = transport.open(line).await?;
    let dialogue = answer_prompt(&mut channel, password, &prompt, &ready);
    match tokio::time::timeout(PROMPT_TIMEOUT, dialogue).await {
        Ok(Ok(())) => Ok(channel),
        Ok(Err(Refusal::WrongPassword)) => Err(HostError::failed("Incorrect sudo password")),
        Ok(Err(Refusal::Exited(complaint))) => Err(explain_exit(account, &complaint)),
        Err(_) => Err(HostError::unreachable("sudo neither asked for a password nor started")),
    }
}

fn command_line(sudo: &Become, asking: &[&str], shell: &[&str]) -> String {
    let mut words = vec![sudo.program.as_deref().unwrap_or("sudo")];
    match &sudo.flags {
        Some(flags) => words.extend(flags.iter().map(String::as_str).filter(|flag| *flag != "-n")),
        None => words.push("-H"),
    }
    words.extend(asking.iter().chain(&["-u", &sudo.user]).chain(shell));
    format!("exec {}", join(words))
}

enum Refusal {
    WrongPassword,
    Exited(String),
}

/// Sends the password only on seeing the prompt: sent blindly, it could be run as a command.
async fn answer_prompt(
    channel: &mut Channel,
    password: &str,
    prompt: &str,
    ready: &str,
) -> Result<(), Refusal> {
    let mut said = String::new();
    let mut answered = false;
    while let Some(chunk) = channel.output.recv().await {
        let Chunk::Stderr(bytes) = chunk else { continue };
        said.push_str(&String::from_utf8_lossy(&bytes));
        if said.contains(ready) {
            return Ok(());
        }
        if let Some((_, after)) = said.split_once(prompt) {
            if std::mem::replace(&mut answered, true) {
                return Err(Refusal::WrongPassword);
            }
            said = after.to_owned();
            let _ = channel.input.write_all(format!("{password}\n").as_bytes()).await;
            let _ = channel.input.flush().await;
        }
    }
    Err(Refusal::Exited(said.trim().to_owned()))
}

/// The error for a shell that ended before it answered.
pub(super) fn explain_exit(account: &Account, complaint: &str) -> HostError {
    match account {
        Account::Become(_) if complaint.contains("a password is required") => HostError::failed(
            "Missing sudo password: pass `--ask-become-pass`, or set `ansible_become_password`",
        ),
        Account::Become(sudo) if !complaint.is_empty() => {
            HostError::failed(format!("cannot become `{}`: {complaint}", sudo.user))
        }
        _ => HostError::unreachable(format!("logged in, but {SHELL} did not start: {complaint}")),
    }
}
