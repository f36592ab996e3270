//! A plan: effects, a predicted outcome, and the steps that carry it out.

mod apply;
mod overlay;
mod replanning;
mod run;
mod step;

use converge_host::write::FileChange;
use converge_host::{Command, Reader};
use futures::FutureExt;
use futures::future::BoxFuture;
pub use replanning::MOST_PLANS;
pub use run::{Ran, Run};
pub use step::{Block, Step};

use crate::background::Launch;
use crate::{Effect, Failure, Outcome, Result};

pub struct Plan {
    /// What check mode reports, and what applying starts from.
    pub predicted: Outcome,
    /// Lets `poll: 0` leave the plan's one command to the host.
    pub launch: Option<Launch>,
    /// The host's files that its content is taken from. A diff shows no more than they would.
    pub sources: Vec<String>,
    pub(crate) effects: Vec<Effect>,
    implied: Vec<FileChange>,
    steps: Vec<Step>,
    pub(crate) prediction: Option<Prediction>,
    /// Plans the task again, should this plan turn out stale.
    pub(crate) replan: Option<step::Planner>,
}

type Prediction = Box<dyn FnOnce(Reader) -> BoxFuture<'static, Result<Outcome>> + Send>;

impl Plan {
    /// A plan that does nothing yet.
    pub fn new(predicted: Outcome) -> Self {
        Self {
            predicted,
            launch: None,
            sources: Vec::new(),
            effects: Vec::new(),
            implied: Vec::new(),
            steps: Vec::new(),
            prediction: None,
            replan: None,
        }
    }

    /// For a module that must act before it knows, as in updating package lists. `step` does that,
    /// with the effects `first`, and ends by planning afresh. A dry run shows `guess`, the plan by
    /// the host as it is; if that failed, which acting may cure, it shows `fallback`.
    pub fn guessed(
        guess: Result<Plan>,
        fallback: Outcome,
        first: impl IntoIterator<Item = Effect>,
        step: impl Into<Step>,
    ) -> Result<Self> {
        let (predicted, effects) = match guess {
            Ok(guess) => (guess.predicted, guess.effects),
            Err(failure) if failure.unreachable => return Err(failure),
            Err(failure) => {
                let doubt = format!("may fail, as it would now: {}", failure.message.trim_end());
                (fallback, vec![Effect::unknown(doubt)])
            }
        };
        let mut plan = Self::new(predicted);
        plan.add(first.into_iter().chain(effects), step);
        Ok(plan)
    }

    /// Changes a file through the one write path. Marks the outcome as changed.
    pub fn change_file(&mut self, change: FileChange) {
        self.predicted.changed = true;
        self.effects.push(Effect::File(change.clone()));
        match self.steps.last_mut() {
            Some(Step::Files(changes)) => changes.push(change),
            _ => self.steps.push(Step::Files(vec![change])),
        }
    }

    /// Runs a command that has these effects and must succeed. Marks the outcome as changed.
    pub fn run(&mut self, effects: impl IntoIterator<Item = Effect>, command: Command) {
        self.predicted.changed = true;
        self.add(effects, Run::checked(command));
    }

    /// Any other step. `changed` is its own business, in the prediction too.
    pub fn add(&mut self, effects: impl IntoIterator<Item = Effect>, step: impl Into<Step>) {
        self.effects.extend(effects);
        self.steps.push(step.into());
    }

    /// The same for a step of a deferred plan, whose effects the outer one has named.
    #[must_use]
    pub fn with(mut self, step: impl Into<Step>) -> Self {
        self.add([], step);
        self
    }

    /// Lets the result say what the host is like after the steps so far.
    pub fn report<F>(&mut self, report: impl FnOnce(Reader, Outcome) -> F + Send + 'static)
    where
        F: Future<Output = Result<Outcome>> + Send + 'static,
    {
        self.steps.push(Step::report(report));
    }

    /// For what a real run's result has, and a dry run's lacks.
    pub fn amend(&mut self, amend: impl FnOnce(Outcome) -> Outcome + Send + 'static) {
        self.report(|_, outcome| async { Ok(amend(outcome)) });
    }

    /// For an outcome that takes as much work to foretell as to bring about. Only a dry run asks.
    pub fn predict_by<F>(&mut self, ask: impl FnOnce(Reader) -> F + Send + 'static)
    where
        F: Future<Output = Result<Outcome>> + Send + 'static,
    {
        self.prediction = Some(Box::new(|host| ask(host).boxed()));
    }

    /// What a dry run does instead of applying.
    pub async fn predict(self, host: &Reader) -> Result<Outcome> {
        match self.prediction {
            Some(ask) => ask(host.clone()).await,
            None => Ok(self.predicted),
        }
    }

    /// Something is missing that an earlier task may yet create, such as an owner or a folder.
    /// A dry run goes on as if it were there; a real run fails before it changes anything.
    pub fn lacks(&mut self, failure: Failure) {
        self.predicted.changed = true;
        self.steps.insert(0, Step::Fail(failure));
    }

    pub fn is_lacking(&self) -> bool {
        self.lack().is_some()
    }

    pub fn lack(&self) -> Option<&Failure> {
        self.steps
            .iter()
            .find_map(|step| if let Step::Fail(failure) = step { Some(failure) } else { None })
    }

    /// A change that comes with the effects, and that only later tasks of a dry run need to know of.
    pub fn implies(&mut self, change: FileChange) {
        self.implied.push(change);
    }

    /// Adds another plan's effects and steps. Of its outcome only `changed` is kept.
    pub fn append(&mut self, other: Plan) {
        self.predicted.changed |= other.predicted.changed;
        self.sources.extend(other.sources);
        self.effects.extend(other.effects);
        self.implied.extend(other.implied);
        self.steps.extend(other.steps);
    }

    /// Whether applying it does nothing, so that the prediction is the very result.
    pub fn is_settled(&self) -> bool {
        self.steps.is_empty()
    }

    pub fn effects(&self) -> &[Effect] {
        &self.effects
    }
}

impl From<Outcome> for Plan {
    fn from(predicted: Outcome) -> Self {
        Self::new(predicted)
    }
}
