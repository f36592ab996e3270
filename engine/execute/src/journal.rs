//! A call's part in the undo journal. Files and units are journaled where they are changed.

use std::sync::Arc;

use converge_contract::Effect;
use converge_contract::journal::is_reversible;
use converge_host::journal::{Entry, Keeper, Pace, Run};
use converge_host::{Endpoint, Writer};
use converge_lang::{Span, secrets};

use crate::TaskResult;

/// More effects than this are one entry.
const MOST_LISTED: usize = 5;

#[derive(Clone)]
pub struct Journaling {
    pub run: Arc<Run>,
    /// Whether the controller keeps one too, for the local connection.
    pub is_local_too: bool,
}

impl Journaling {
    pub fn covers(&self, endpoint: &Endpoint) -> bool {
        self.is_local_too || !matches!(endpoint, Endpoint::Local(_))
    }

    /// For the task of this name, which notifies these handlers.
    pub fn keeper(
        &self,
        task: &str,
        span: &Span,
        notifies: &[String],
        pace: Pace,
        is_hidden: bool,
    ) -> Keeper {
        let notifies = notifies.iter().map(|name| secrets::redact(name)).collect();
        Keeper::new(
            self.run.clone(),
            secrets::redact(task),
            span.clone(),
            notifies,
            pace,
            is_hidden,
        )
    }
}

/// Notes what `undo` cannot take back of a result, once that has been judged.
pub fn journal_irreversible(host: &Writer, result: &TaskResult, is_hidden: bool) {
    // A program such as `tar` changes files behind the journal's back.
    let is_left_out = |effect: &&Effect| match effect {
        Effect::File(change) => !host.has_journaled(&change.path),
        Effect::Refresh => false,
        other => !is_reversible(other),
    };
    let left_out: Vec<_> = result.effects.iter().filter(is_left_out).collect();
    if result.changed && !left_out.is_empty() {
        let what = if is_hidden { "hidden by no_log".into() } else { summary(&left_out) };
        host.journal_later(Entry::Irreversible { what });
    }
}

fn summary(effects: &[&Effect]) -> String {
    let listed = effects.iter().take(MOST_LISTED).map(|effect| effect.summary());
    let mut words: Vec<_> =
        listed.map(|(sign, what)| format!("{sign} {what}").replace("? ", "")).collect();
    if effects.len() > MOST_LISTED {
        words.push(format!("and {} more", effects.len() - MOST_LISTED));
    }
    secrets::redact(&words.join(", "))
}
