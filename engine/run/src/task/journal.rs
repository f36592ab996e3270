//! A task's part in the undo journal. Files and units are journaled where they are changed.

use converge_host::journal::{Entry, Keeper};
use converge_host::{Endpoint, Writer};
use converge_lang::{NodeMap, json, secrets};
use converge_modules::journal::{REPEATABLE, is_reversible};
use converge_modules::{Declaration, Effect};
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
            .filter(|journaling| journaling.is_local_too || !is_local)?;
        let notifies =
            self.notifications().unwrap_or_default().into_iter().map(|(name, _)| name).collect();
        writer.keep_journal(Keeper {
            run: journaling.run.clone(),
            task: self.site.info.name.clone(),
            notifies,
        });
        Some(Unjournaled { writer: writer.clone(), module, arguments: arguments.clone() })
    }

    pub(super) fn finish_journal(&self, rest: Unjournaled, result: &TaskResult) {
        let writes = result.effects.iter().any(|effect| matches!(effect, Effect::File(_)));
        let only_acts = REPEATABLE.contains(&rest.module.short_name());
        if self.site.info.is_handler
            && !result.failed
            && !rest.module.about.on_controller
            && (only_acts || !writes)
        {
            return rest.writer.journal_later(self.handler_entry(&rest, result));
        }
        let others: Vec<_> = result
            .effects
            .iter()
            .filter(|effect| result.changed && !is_reversible(effect))
            .map(Effect::summary)
            .collect();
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
                secrets::mask(&words.join(", ")).into_owned()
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
            .flat_map(|name| task.handler_names(&secrets::mask(&name)))
            .chain([name.clone()])
            .collect();
        let arguments = json::dump(&rest.arguments.unrendered().into(), &json::Style::default());
        let is_plain = !self.is_hidden()
            && result.delegate.is_none()
            && rest.writer.environment().is_empty()
            && secrets::mask(&arguments) == arguments;
        Entry::Handler {
            answers,
            module: rest.module.full_name().into(),
            arguments: is_plain.then_some(arguments),
        }
    }
}
