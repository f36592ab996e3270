//! Answering the password prompt of sudo, su or doas.

use std::time::Duration;

use converge_lang::shell::quote;

use super::{Become, BecomeMethod};
use crate::transport::{Channel, Chunk, Transcript};
use crate::{ConnectError, Result, SHELL, random_token};

const TIME_LIMIT: Duration = Duration::from_secs(60);

pub(super) struct Dialogue<'a> {
    wanted: &'a Become,
    /// Each is printed once: after the login's noise, by sudo, and as the account.
    start: String,
    prompt: String,
    ready: String,
}

impl<'a> Dialogue<'a> {
    pub fn new(wanted: &'a Become) -> Result<Self> {
        Ok(Self { wanted, start: random_token()?, prompt: random_token()?, ready: random_token()? })
    }

    /// The shell drops all input up to our go-ahead, so a password that was sent by mistake never runs.
    pub fn command(&self) -> Vec<String> {
        let Self { start, prompt, ready, .. } = self;
        // Printed in two halves, since a refusal may quote the command. `sudo -i` would
        // expand a variable without braces too early.
        let (first, second) = ready.split_at(1);
        let inner = format!(
            "printf %s {first} {second} >&2; while read -r line; do test \"${{line}}\" = go && exec {SHELL}; done"
        );
        let outer = format!("printf %s {} >&2; exec \"$@\"", quote(start));
        let lead = [SHELL, "-c", &outer, "sh"].map(String::from);
        [&lead[..], &self.wanted.words(prompt, &[SHELL, "-c", &inner])].concat()
    }

    pub async fn hold(&self, channel: &mut Channel, terminal: Option<&mut Channel>) -> Result<()> {
        tokio::time::timeout(TIME_LIMIT, self.answer(channel, terminal)).await.map_err(
            |_| {
                let name = self.wanted.method.name();
                ConnectError::unreachable(format!(
                    "{name} neither asked for a password nor started"
                ))
            },
        )??;
        channel.send("go\n").await;
        Ok(())
    }

    async fn answer(
        &self,
        channel: &mut Channel,
        mut terminal: Option<&mut Channel>,
    ) -> Result<()> {
        let (mut said, mut has_started, mut has_answered) = (Transcript::default(), false, false);
        loop {
            let (chunk, is_from_terminal) = tokio::select! {
                Some(chunk) = next_of(&mut terminal) => (Some(chunk), true),
                chunk = channel.output.recv() => (chunk, false),
            };
            match chunk {
                None => return Err(self.explain_exit(said.0.trim(), has_answered)),
                // BusyBox's su asks on stdout, where the noise of a login may still be on its way.
                Some(Chunk::Stdout(bytes)) if !is_from_terminal && bytes != b"Password: " => {
                    continue;
                }
                Some(chunk) => said.push(&chunk),
            }
            if let Some(at) = said.0.find(&self.start) {
                said.0.drain(..at + self.start.len());
                has_started = true;
            }
            if said.0.contains(&self.ready) {
                return Ok(());
            }
            if !(has_started || is_from_terminal) || !self.is_prompt(&said.0) {
                continue;
            }
            if std::mem::replace(&mut has_answered, true) {
                return Err(self.wrong_password());
            }
            let password =
                self.wanted.password.as_ref().ok_or_else(|| self.wanted.missing_password())?;
            let asker = terminal.as_deref_mut().filter(|_| is_from_terminal).unwrap_or(channel);
            asker.send(format!("{password}\n")).await;
            said.0.clear();
        }
    }

    /// In any language, a prompt is an open line that ends with a colon.
    fn is_prompt(&self, said: &str) -> bool {
        let line = said.rsplit('\n').next().unwrap_or_default().trim_end();
        match self.wanted.method {
            BecomeMethod::Sudo => said.contains(&self.prompt),
            // Their complaints come in pieces, of which the first is their name and a colon.
            method => {
                line.ends_with([':', '：']) && !line.starts_with(&format!("{}:", method.name()))
            }
        }
    }

    fn explain_exit(&self, complaint: &str, has_answered: bool) -> ConnectError {
        let is_refusal =
            ["Authentication fail", "incorrect password"].iter().any(|w| complaint.contains(w));
        if has_answered && is_refusal {
            self.wrong_password()
        } else {
            self.wanted.explain_exit(complaint)
        }
    }

    fn wrong_password(&self) -> ConnectError {
        ConnectError::failed(format!("Incorrect {} password", self.wanted.method.name()))
    }
}

async fn next_of(terminal: &mut Option<&mut Channel>) -> Option<Chunk> {
    terminal.as_mut()?.output.recv().await
}
