//! Starting shells on one host as one account.

use std::sync::Arc;

use crate::transport::{Channel, Transport};
use crate::{Account, Become, ConnectError, Result, SHELL, escalation};

#[derive(Clone)]
pub struct Starter {
    transport: Arc<dyn Transport>,
    /// `None` if the login is the account already.
    escalation: Option<Become>,
    on_terminal: bool,
}

impl Starter {
    pub fn new(transport: Arc<dyn Transport>, account: &Account) -> Self {
        let escalation = account.escalation(&*transport).cloned();
        let on_terminal = escalation.as_ref().is_some_and(Become::starts_with_terminal);
        Self { transport, escalation, on_terminal }
    }

    /// Whether the account is reached through sudo or its kin.
    pub fn is_escalated(&self) -> bool {
        self.escalation.is_some()
    }

    /// A POSIX shell that reads its source from the channel. It may yet turn out not to have started.
    pub async fn open(&self) -> Result<Channel> {
        match &self.escalation {
            Some(wanted) => wanted.open(&*self.transport, self.on_terminal).await,
            None => self.transport.open(format!("exec {SHELL}")).await,
        }
    }

    /// The same with a terminal, if the lack of one is what this failure's message blames.
    pub fn with_terminal_after(&self, failure: &str) -> Option<Self> {
        let helps =
            self.is_escalated() && !self.on_terminal && escalation::asks_for_terminal(failure);
        helps.then(|| Self { on_terminal: true, ..self.clone() })
    }

    /// The error for a shell that ended with this complaint before it answered.
    pub fn explain_exit(&self, complaint: &str) -> ConnectError {
        match &self.escalation {
            Some(wanted) => wanted.explain_exit(complaint),
            None => Self::not_started(complaint),
        }
    }

    pub fn not_started(reason: &str) -> ConnectError {
        ConnectError::Lost(format!(
            "logged in, but {SHELL} did not start: {reason}. Check the account's shell and its start-up files"
        ))
    }
}
