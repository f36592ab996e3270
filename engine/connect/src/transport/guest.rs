//! A container, pod or chroot as a host, through a program that starts commands in it.

use std::sync::Arc;
use std::time::Duration;

use converge_lang::shell::join;
use futures::FutureExt;
use futures::future::BoxFuture;
use tokio::process::Command;

use super::{Channel, Transport, process};
use crate::ssh::{self, SshOptions};
use crate::{ConnectError, Network, Result, SHELL, random_token};

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Guest {
    /// Such as "the container web".
    pub description: String,
    /// The program and its words, which a command's own follow.
    pub entry: Vec<String>,
    /// The program's environment. That keeps values that may be secrets out of its words.
    pub environment: Vec<(String, String)>,
    /// The account that commands run as, where it is known.
    pub user: Option<String>,
    /// The guest's `su`, where the program cannot choose that account itself.
    pub su: Option<String>,
    /// The host that has the program, unless that is the controller.
    pub hypervisor: Option<SshOptions>,
    pub timeout: Duration,
}

struct Entered {
    guest: Guest,
    hypervisor: Option<Arc<dyn Transport>>,
}

impl Guest {
    /// Fails, with what the program says, unless a shell starts there.
    pub(crate) async fn enter(&self, network: &Arc<Network>) -> Result<Arc<dyn Transport>> {
        let hypervisor = match &self.hypervisor {
            Some(options) => Some(ssh::connect(options, network).await?),
            None => None,
        };
        let (entered, ready) = (Entered { guest: self.clone(), hypervisor }, random_token()?);
        // In two parts, since a program's complaint may repeat the command.
        let mut channel = entered.open(format!("echo {}''{}", &ready[..1], &ready[1..])).await?;
        channel.await_word(&ready, self.timeout).await.map_err(|said| {
            ConnectError::unreachable(format!(
                "cannot enter {}: {said}. Check that it runs, and its name in the inventory",
                self.description
            ))
        })?;
        Ok(Arc::new(entered))
    }

    fn words(&self, command_line: &str) -> Vec<String> {
        let command = match (&self.su, &self.user) {
            (Some(su), Some(user)) => {
                let inner = format!("exec {}", join([SHELL, "-c", command_line]));
                vec![su.clone(), "-c".into(), inner, "--".into(), user.clone()]
            }
            _ => vec![SHELL.into(), "-c".into(), command_line.into()],
        };
        [self.entry.clone(), command].concat()
    }
}

impl Transport for Entered {
    fn open(&self, command_line: String) -> BoxFuture<'_, Result<Channel>> {
        let words = self.guest.words(&command_line);
        if let Some(hypervisor) = &self.hypervisor {
            return hypervisor.open(format!("exec {}", join(words)));
        }
        let mut program = Command::new(&words[0]);
        program.args(&words[1..]).envs(self.guest.environment.iter().cloned());
        async move { process::spawn_apart(&mut program) }.boxed()
    }

    fn user(&self) -> Option<&str> {
        self.guest.user.as_deref()
    }

    fn is_closed(&self) -> bool {
        self.hypervisor.as_ref().is_some_and(|hypervisor| hypervisor.is_closed())
    }
}
