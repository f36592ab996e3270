//! Notifications that no handler answers.

use std::collections::HashSet;
use std::sync::Arc;

use converge_lang::{Diagnostic, Kind, Node, SourceFile};

use super::Linter;
use crate::playbook::{Keyword, Task};

#[derive(Default)]
pub(super) struct Notifications {
    sent: Vec<Node>,
    /// The names and topics of the handlers, unrendered.
    labels: HashSet<String>,
    /// Whether something that could bring more handlers was not loaded.
    pub may_lack_handlers: bool,
}

impl Notifications {
    pub fn add_task(&mut self, task: &Task) {
        let nearest = task.frame.nearest_first(Keyword::Notify).next();
        let names = nearest.map(Node::one_or_many).unwrap_or_default();
        self.sent.extend(names.iter().filter(|name| name.is_literal()).cloned());
    }

    pub fn add_handler(&mut self, handler: &Task) {
        let name = handler.frame.own(Keyword::Name).map(|name| name.unrendered().to_string());
        self.labels.extend(name.iter().flat_map(|name| handler.handler_names(name)));
        self.labels.extend(handler.topics());
    }

    /// An error that may have kept a handler out must not cause more errors.
    pub fn allow_for(&mut self, load_errors: &[Diagnostic]) {
        let may_hold_handlers = |file: &Arc<SourceFile>| {
            file.path().iter().any(|part| part == "handlers" || part == "meta")
                || file.text().contains("handlers:")
        };
        self.may_lack_handlers |= load_errors.iter().any(|error| {
            error.kind != Kind::Syntax || error.span.file().is_none_or(may_hold_handlers)
        });
    }

    fn is_answered(&self, name: &str) -> bool {
        let could_render_to_it = |label: &String| {
            let (start, end) = label.split_once('{').zip(label.rsplit_once('}'))?;
            Some(name.starts_with(start.0) && name.ends_with(end.1))
        };
        self.labels.contains(name)
            || self.labels.iter().any(|l| could_render_to_it(l) == Some(true))
    }
}

impl Linter<'_> {
    /// Ends a play.
    pub(super) fn check_notifications(&mut self) {
        let play = std::mem::take(&mut self.found.notifications);
        for node in play.sent.iter().filter(|_| !play.may_lack_handlers) {
            let name = node.unrendered().to_string();
            if name.is_empty() || play.is_answered(&name) {
                continue;
            }
            let message = format!("no handler is named `{name}` or listens to it");
            let error = Diagnostic::new(Kind::NotFound, message).at(&node.span);
            let error = error.suggest(&name, &play.labels);
            match self.project.settings.error_on_missing_handler {
                true => self.found.errors.push(error),
                false => self.warn(error),
            }
        }
        let earlier = &mut self.found.earlier_notifications;
        earlier.labels.extend(play.labels);
        earlier.may_lack_handlers |= play.may_lack_handlers;
    }
}
