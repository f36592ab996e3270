//! What all the connections of one run share.

use std::sync::Arc;

use converge_lang::{Diagnostic, Warnings};

use crate::ssh;

pub struct Prompt {
    pub text: String,
    /// Whether the answer is shown as it is typed.
    pub echo: bool,
}

type Ask = Arc<dyn Fn(&Prompt) -> Option<String> + Send + Sync>;

pub struct Network {
    pub warnings: Warnings,
    pub(crate) ssh: ssh::Shared,
    ask: Option<Ask>,
    terminal: tokio::sync::Mutex<()>,
}

/// The sole use of the terminal, so that hosts put their questions one at a time.
pub(crate) struct Terminal<'a> {
    ask: &'a Ask,
    _turn: tokio::sync::MutexGuard<'a, ()>,
}

impl Network {
    /// One that asks nobody.
    pub fn new(warnings: Warnings) -> Self {
        let (ssh, terminal) = Default::default();
        Self { warnings, ssh, ask: None, terminal }
    }

    /// Someone is there to confirm a host key or type a passphrase. `ask` may block.
    #[must_use]
    pub fn attended(self, ask: impl Fn(&Prompt) -> Option<String> + Send + Sync + 'static) -> Self {
        Self { ask: Some(Arc::new(ask)), ..self }
    }

    pub fn warn(&self, warning: impl Into<String>) {
        self.warnings.warn(Diagnostic::invalid(warning));
    }

    /// `None` if nobody is there.
    pub(crate) async fn terminal(&self) -> Option<Terminal<'_>> {
        Some(Terminal { ask: self.ask.as_ref()?, _turn: self.terminal.lock().await })
    }
}

impl Terminal<'_> {
    pub async fn ask(&self, text: String, echo: bool) -> Option<String> {
        let ask = self.ask.clone();
        tokio::task::spawn_blocking(move || ask(&Prompt { text, echo })).await.ok()?
    }
}
