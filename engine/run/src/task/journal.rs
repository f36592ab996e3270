//! A task's part in the undo journal. Files and units are journaled where they are changed.

use converge_contract::journal::{is_reversible, secret_entries};
use converge_contract::{Declaration, Effect, Failure};
use converge_host::journal::{Entry, Keeper, Pace};
use converge_host::{Endpoint, Writer};
use converge_lang::{Node, NodeMap, json, secrets};
use converge_project::playbook::Keyword;

use super::Job;
use crate::TaskResult;

/// More effects than this are one entry.
const MOST_LISTED: usize = 5;

/// What is left to journal once the result has been judged.
pub(crate) struct Unjournaled {
    writer: Writer,
    module: &'static Declaration,
    arguments: NodeMap,
}

impl Job<'_> {
    pub(super) fn keep_journal(
        &self,
        writer: &Writer,
        module: &'static Declaration,
        arguments: &NodeMap,
    ) -> Option<Unjournaled> {
        let is_local = matches!(writer.endpoint(), Endpoint::Local(_));
        let journaling = self
            .site
            .runner
            .options
            .journal
            .as_ref()
            .filter(|journaling| journaling.is_local_too || !is_local)
            .filter(|_| !self.is_look(module, arguments))?;
        let notifies = self
            .notifications()
            .unwrap_or_default()
            .into_iter()
            .map(|(name, _)| secrets::redact(&name))
            .collect();
        let (run, name) = (journaling.run.clone(), secrets::redact(&self.site.info.name));
        writer.keep_journal(Keeper::new(run, name, notifies, self.pace(), self.is_hidden()));
        Some(Unjournaled { writer: writer.clone(), module, arguments: arguments.clone() })
    }

    /// Tells the journal what it cannot see of a plan that is about to be applied.
    pub(super) async fn brief_journal(
        &self,
        arguments: &NodeMap,
        effects: &[Effect],
        sources: &[String],
        host: &Writer,
    ) -> Result<(), Failure> {
        if effects.is_empty() || self.site.runner.options.journal.is_none() {
            return Ok(());
        }
        if self.is_hidden() && !self.leaves_nothing() {
            host.journal_hidden_work().await?;
        }
        if !self.is_hidden() {
            host.journal_now(secret_entries(effects)).await?;
        }
        if !sources.is_empty() {
            host.journal_sources(sources.to_vec());
        }
        let provenance = &self.site.runner.provenance;
        let source =
            arguments.get("src").and_then(Node::as_str).filter(|_| provenance.has_fetched_any());
        let source =
            source.and_then(|name| self.site.task.frame.search_path().find("files", name).ok());
        if source.is_some_and(|path| provenance.has_fetched(&path))
            || effects.iter().any(|effect| provenance.is_written_by(effect))
        {
            host.journal_as_generated();
        }
        Ok(())
    }

    fn pace(&self) -> Pace {
        let options = &self.site.runner.options;
        let throttle = self.keywords().number(Keyword::Throttle).ok().flatten();
        let throttle = throttle.and_then(|limit| usize::try_from(limit).ok()).filter(|it| *it > 0);
        let forks = options.keeps_host_order.then_some(options.forks);
        Pace {
            batch: self.site.variables.batch_name(),
            at_once: throttle.into_iter().chain(forks).min(),
        }
    }

    pub(super) async fn finish_journal(&self, rest: Unjournaled, result: &TaskResult) {
        let writes = result.effects.iter().any(|effect| matches!(effect, Effect::File(_)));
        let only_acts = rest.module.about.repeatable;
        // One that failed counts too: a restart that a bad file has broken is due once that is gone.
        if self.site.info.is_handler && !rest.module.about.on_controller && (only_acts || !writes) {
            let entry = self.handler_entry(&rest, result);
            return match result.unreachable {
                true => rest.writer.journal_later(entry),
                // A host that is lost by now fails its next task.
                false => _ = rest.writer.journal_now(vec![entry]).await,
            };
        }
        // A program such as `tar` changes files behind the journal's back.
        let is_left_out = |effect: &&Effect| match effect {
            Effect::File(change) => !rest.writer.has_journaled(&change.path),
            Effect::Refresh => false,
            other => !is_reversible(other),
        };
        let others = result.effects.iter().filter(is_left_out).filter(|_| result.changed);
        let others: Vec<_> = others.map(Effect::summary).collect();
        let mut words: Vec<_> = others
            .iter()
            .take(MOST_LISTED)
            .map(|(sign, what)| format!("{sign} {what}").replace("? ", ""))
            .collect();
        words.extend(
            (others.len() > MOST_LISTED)
                .then(|| format!("and {} more", others.len() - MOST_LISTED)),
        );
        if !words.is_empty() {
            let what = if self.is_hidden() {
                "hidden by no_log".into()
            } else {
                secrets::redact(&words.join(", "))
            };
            rest.writer.journal_later(Entry::Irreversible { what });
        }
    }

    fn handler_entry(&self, rest: &Unjournaled, result: &TaskResult) -> Entry {
        // A task that a handler includes answers to that handler's names.
        let (task, name) = (&self.site.task, &self.site.info.name);
        let written = [Keyword::Name, Keyword::Listen]
            .into_iter()
            .flat_map(|keyword| task.frame.accumulated(keyword));
        let written =
            written.map(|node| self.templar.render(&node).unwrap_or_default().to_string());
        let answers = written
            .flat_map(|name| task.handler_names(&secrets::redact(&name)))
            .chain([secrets::redact(name)])
            .collect();
        let arguments = json::dump(&rest.arguments.unrendered().into(), &json::Style::default());
        let is_plain = !self.is_hidden()
            && result.delegate.is_none()
            && !self.is_job()
            && rest.writer.environment().is_empty()
            && !secrets::is_in_text(&arguments);
        Entry::Handler {
            answers,
            module: rest.module.full_name().into(),
            arguments: is_plain.then_some(arguments),
        }
    }
}
