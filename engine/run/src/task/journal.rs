//! What only a playbook can tell the undo journal: a task's pace, its handlers and its sources.

use converge_contract::{Declaration, Effect, Failure};
use converge_execute::journal_irreversible;
use converge_host::Writer;
use converge_host::journal::{Entry, Pace};
use converge_lang::{Node, NodeMap, json, secrets};
use converge_project::playbook::Keyword;

use super::TaskContext;
use crate::TaskResult;

/// What is left to journal once the result has been judged.
pub(crate) struct Unjournaled {
    writer: Writer,
    module: &'static Declaration,
    arguments: NodeMap,
}

impl TaskContext<'_> {
    pub(super) fn keep_journal(
        &self,
        writer: &Writer,
        module: &'static Declaration,
        arguments: &NodeMap,
    ) -> Option<Unjournaled> {
        let journaling = self.site.runner.options.journal.as_ref()?;
        if !journaling.covers(writer.endpoint()) || self.is_look(module, arguments) {
            return None;
        }
        let notifications = self.notifications().unwrap_or_default();
        let notifies: Vec<_> = notifications.into_iter().map(|(name, _)| name).collect();
        let (name, span) = (&self.site.info.name, &self.site.info.span);
        writer.keep_journal(journaling.keeper(
            name,
            span,
            &notifies,
            self.pace(),
            self.is_hidden(),
        ));
        Some(Unjournaled { writer: writer.clone(), module, arguments: arguments.clone() })
    }

    /// Tells the journal what it cannot see of a plan that is about to be applied.
    pub(super) async fn brief_journal(
        &self,
        arguments: &NodeMap,
        effects: &[Effect],
        host: &Writer,
    ) -> Result<(), Failure> {
        if effects.is_empty() || self.site.runner.options.journal.is_none() {
            return Ok(());
        }
        if self.is_hidden() && !self.leaves_nothing() {
            host.journal_hidden_work().await?;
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
        Pace {
            batch: self.site.variables.batch_name(),
            at_once: throttle.into_iter().chain(options.hosts_at_once()).min(),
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
        journal_irreversible(&rest.writer, result, self.is_hidden());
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
            environment: Vec::new(),
        }
    }
}
