//! `ansible_check_mode` in `verify`, which is a dry run but speaks for a real one.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use converge_lang::scope::{Binding, Scope, Scopes};
use converge_lang::template::Templar;
use converge_lang::{Diagnostic, Node, Result};

const NAME: &str = "ansible_check_mode";

/// Whether a template has asked if this is a dry run.
#[derive(Clone, Default)]
pub(crate) struct Question(Arc<AtomicBool>);

impl Question {
    pub fn was_asked(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// The same variables, with this answer to the question.
    pub(super) fn answered(&self, below: &Arc<dyn Scope>, is_dry: bool) -> Arc<dyn Scope> {
        Arc::new(Answering { below: below.clone(), question: self.clone(), is_dry })
    }

    /// The variables of a dry run, which note the question.
    pub fn watch(&self, templar: &Templar) -> Templar {
        templar.within(self.answered(templar.scope(), true))
    }
}

struct Answering<T> {
    below: T,
    question: Question,
    is_dry: bool,
}

impl Scope for Answering<Arc<dyn Scope>> {
    fn get(&self, name: &str) -> Option<Binding> {
        if name == NAME {
            self.question.0.store(true, Ordering::Relaxed);
            return Some(Binding::Node(Node::data(self.is_dry)));
        }
        let (question, is_dry) = (&self.question, self.is_dry);
        Some(match self.below.get(name)? {
            Binding::Scopes(below) => {
                Binding::Scopes(Arc::new(Answering { below, question: question.clone(), is_dry }))
            }
            node => node,
        })
    }

    fn names(&self) -> Vec<Arc<str>> {
        self.below.names()
    }
}

impl Scopes for Answering<Arc<dyn Scopes>> {
    fn scope(&self, name: &str) -> Option<Arc<dyn Scope>> {
        Some(self.question.answered(&self.below.scope(name)?, self.is_dry))
    }

    fn names(&self) -> Vec<Arc<str>> {
        self.below.names()
    }
}

impl super::PlayVariables {
    /// Renders what chooses a whole play's hosts or variables, and so leaves no task to call unknown.
    pub fn render_choice<T>(
        &self,
        keyword: &str,
        templar: &Templar,
        render: impl FnOnce(&Templar) -> Result<T>,
    ) -> Result<T> {
        if !self.runner.options.verifies {
            return render(templar);
        }
        let question = Question::default();
        let chosen = render(&question.watch(templar))?;
        if question.was_asked() {
            let message = format!("`verify` cannot judge a play whose `{keyword}` use `{NAME}`");
            return Err(Diagnostic::invalid(message).hint("use `--check`, or choose with `when`"));
        }
        Ok(chosen)
    }
}
