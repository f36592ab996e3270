//! What a module returns: an outcome, or a failure.

use std::ops::{Deref, DerefMut};

use converge_host::{HostError, Output};
use converge_lang::{Diagnostic, Map, NodeMap, Span, Value};

pub type Result<T, E = Failure> = std::result::Result<T, E>;

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub changed: bool,
    pub skipped: bool,
    /// What `register` gets, besides `changed`, `failed`, `skipped` and the `_lines` of output.
    pub values: Map,
    /// Whether the values are the point of the task, and are shown even without `-v`.
    pub is_message: bool,
    pub updates: Vec<Update>,
    /// Variables that only the later items of the task's loop see.
    pub drafts: Map,
    /// The effects, where only a step could tell them. They replace the plan's.
    pub learned: Option<Vec<super::Effect>>,
}

/// A change to the run itself. It takes effect in check mode too.
#[derive(Clone, Debug)]
pub enum Update {
    /// Names as Ansible's modules return them, such as `ansible_distribution`.
    Facts(Map),
    /// From `set_fact`.
    Variables {
        values: Map,
        cacheable: bool,
    },
    /// From `include_vars`: rendered when they are read, and perhaps merged with earlier ones.
    IncludedVariables {
        nodes: NodeMap,
        merge: Option<bool>,
    },
    AddHost {
        name: String,
        groups: Vec<String>,
        variables: Map,
    },
    JoinGroup {
        group: String,
        parents: Vec<String>,
    },
}

impl Outcome {
    pub fn new(values: Map) -> Self {
        Self { values, ..Self::default() }
    }

    /// Returns the facts under `ansible_facts`, and gives them to the host.
    pub fn facts(facts: Map) -> Self {
        Self {
            updates: vec![Update::Facts(facts.clone())],
            ..Self::default().with("ansible_facts", facts)
        }
    }

    #[must_use]
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.values.set(key, value);
        self
    }

    #[must_use]
    pub fn changed(self, changed: bool) -> Self {
        Self { changed, ..self }
    }

    #[must_use]
    pub fn skipped(self) -> Self {
        Self { skipped: true, ..self }
    }
}

/// A task that failed. `?` makes one from a [`HostError`] or a [`Diagnostic`].
#[derive(Clone, Debug)]
pub struct Failure(Box<FailureDetails>);

#[derive(Clone, Debug, Default)]
pub struct FailureDetails {
    /// The result's `msg`, unless the values have their own.
    pub message: String,
    pub values: Map,
    pub changed: bool,
    pub unreachable: bool,
    /// The module came to no result, so `failed_when` and `until` have none to judge.
    pub is_aborted: bool,
    /// A job was killed at its deadline. It may be tried again, but `failed_when` cannot excuse it.
    pub is_overdue: bool,
    /// Set when the fault is in what the user wrote.
    pub diagnostic: Option<Diagnostic>,
    /// What changed between the plan and the write, so that planning again may cure the failure.
    pub stale: Option<String>,
    /// What is wrong with the thing that the task names, for a caller that acts on it.
    pub defect: Option<Defect>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Defect {
    Missing,
    /// The host cannot load its definition.
    Malformed,
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(FailureDetails { message: message.into(), ..FailureDetails::default() }))
    }

    /// A fault in the task's arguments.
    pub fn at(message: impl Into<String>, span: &Span) -> Self {
        Diagnostic::invalid(message).at(span).into()
    }

    #[must_use]
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.values.set(key, value);
        self
    }

    #[must_use]
    pub fn aborted(mut self) -> Self {
        self.is_aborted = true;
        self
    }

    #[must_use]
    pub fn because(mut self, defect: Defect) -> Self {
        self.defect = Some(defect);
        self
    }

    /// Adds a command's `rc`, `stdout` and `stderr`.
    #[must_use]
    pub fn with_output(self, output: &Output) -> Self {
        self.with("rc", output.status)
            .with("stdout", &*output.stdout_text())
            .with("stderr", &*output.stderr_text())
    }

    /// For a step after which the task must not be planned again.
    #[must_use]
    pub fn for_good(mut self) -> Self {
        self.stale = None;
        self
    }

    /// Fails with what the outcome holds.
    #[must_use]
    pub fn with_outcome(mut self, outcome: Outcome) -> Self {
        self.changed = outcome.changed;
        self.values.extend(outcome.values);
        self
    }
}

impl Deref for Failure {
    type Target = FailureDetails;

    fn deref(&self) -> &FailureDetails {
        &self.0
    }
}

impl DerefMut for Failure {
    fn deref_mut(&mut self) -> &mut FailureDetails {
        &mut self.0
    }
}

impl From<HostError> for Failure {
    fn from(error: HostError) -> Self {
        match error {
            HostError::Rejected(output) => Failure::new("failed to validate")
                .with("exit_status", output.status)
                .with("stdout", &*output.stdout_text())
                .with("stderr", &*output.stderr_text()),
            HostError::Stale(ref name) => {
                let mut failure = Failure::new(error.to_string());
                failure.stale = Some(name.clone());
                failure
            }
            HostError::Failed(message) => Failure::new(message),
            HostError::Overdue => {
                let mut failure = Failure::new(error.to_string());
                failure.is_overdue = true;
                failure
            }
            HostError::CutOff(message) => {
                Failure::new(message).with_outcome(Outcome::default().changed(true)).aborted()
            }
            HostError::Unreachable(message) | HostError::Lost(message) => {
                Self(Box::new(FailureDetails { message, unreachable: true, ..Default::default() }))
            }
        }
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        let mut failure = Failure::new(&diagnostic.message);
        failure.diagnostic = Some(diagnostic);
        failure
    }
}
