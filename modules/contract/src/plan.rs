//! A plan: effects, a predicted outcome, and the steps that carry it out.

use converge_host::write::FileChange;
use converge_host::{Command, Reader, Writer};
use futures::FutureExt;
use futures::future::BoxFuture;

use super::{Effect, Failure, Outcome, Result};
use crate::background::Launch;
use crate::journal;

pub struct Plan {
    /// What check mode reports, and what applying starts from.
    pub predicted: Outcome,
    /// Lets `poll: 0` leave the plan's one command to the host.
    pub launch: Option<Launch>,
    /// The host's files that its content is taken from. A diff shows no more than they would.
    pub sources: Vec<String>,
    pub(super) effects: Vec<Effect>,
    pub(super) implied: Vec<FileChange>,
    steps: Vec<Step>,
    pub(crate) prediction: Option<Prediction>,
    /// Plans the task again, should this plan turn out stale.
    pub(super) replan: Option<Replan>,
}

type Prediction = Box<dyn FnOnce(Reader) -> BoxFuture<'static, Result<Outcome>> + Send>;

type Replan = Box<dyn Fn() -> BoxFuture<'static, Result<Plan>> + Send + Sync>;

enum Step {
    Lack(Failure),
    Files(Vec<FileChange>),
    Custom(Custom),
    /// It only adds values to the result.
    Describe(Custom),
}

type Custom = Box<dyn FnOnce(Writer, Outcome) -> BoxFuture<'static, Result<Outcome>> + Send>;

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

    /// For a module that must act before it knows, as in updating package lists. `replan` does
    /// that, with the effects `first`, and plans afresh. A dry run shows `guess`, the plan by the
    /// host as it is; if that failed, which acting may cure, it shows `fallback`.
    pub fn replanned<F>(
        guess: Result<Plan>,
        fallback: Outcome,
        first: impl IntoIterator<Item = Effect>,
        replan: impl FnOnce(Writer) -> F + Send + 'static,
    ) -> Result<Self>
    where
        F: Future<Output = Result<Plan>> + Send + 'static,
    {
        let (predicted, effects) = match guess {
            Ok(guess) => (guess.predicted, guess.effects),
            Err(failure) if failure.unreachable => return Err(failure),
            Err(failure) => {
                let doubt = format!("may fail, as it would now: {}", failure.message.trim_end());
                (fallback, vec![Effect::unknown(doubt)])
            }
        };
        let mut plan = Self::new(predicted);
        plan.perform(first.into_iter().chain(effects), |host, _| async move {
            replan(host.clone()).await?.apply(&host).await
        });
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
        self.perform(effects, |host, outcome| async move {
            let output = host.run(command.clone()).await?;
            if output.succeeded() {
                return Ok(outcome);
            }
            Err(Failure::new(output.complaint())
                .with("cmd", command.to_string())
                .with_output(&output))
        });
    }

    /// Any other step. It gets the outcome so far and returns it, amended; `changed` is its own
    /// business, both there and in the prediction.
    pub fn perform<F>(
        &mut self,
        effects: impl IntoIterator<Item = Effect>,
        step: impl FnOnce(Writer, Outcome) -> F + Send + 'static,
    ) where
        F: Future<Output = Result<Outcome>> + Send + 'static,
    {
        self.effects.extend(effects);
        self.steps.push(Step::Custom(Box::new(|host, outcome| step(host, outcome).boxed())));
    }

    /// A step that only asks the host for values of the result.
    pub fn describe<F>(&mut self, step: impl FnOnce(Writer, Outcome) -> F + Send + 'static)
    where
        F: Future<Output = Result<Outcome>> + Send + 'static,
    {
        self.steps.push(Step::Describe(Box::new(|host, outcome| step(host, outcome).boxed())));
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
        self.steps.insert(0, Step::Lack(failure));
    }

    pub fn is_lacking(&self) -> bool {
        self.lack().is_some()
    }

    pub fn lack(&self) -> Option<&Failure> {
        self.steps
            .iter()
            .find_map(|step| if let Step::Lack(failure) = step { Some(failure) } else { None })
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

    pub async fn apply(mut self, host: &Writer) -> Result<Outcome> {
        match self.replan.take() {
            Some(replan) => self.apply_or_replan(host, replan).await,
            None => self.apply_once(host).await,
        }
    }

    pub(super) async fn apply_once(self, host: &Writer) -> Result<Outcome> {
        host.journal_now(self.effects.iter().flat_map(journal::unit_entries).collect()).await?;
        let changes_accounts = self.effects.iter().any(Effect::changes_account);
        if changes_accounts {
            host.release_accounts().await;
        }
        let mut outcome = self.predicted;
        let mut has_written = false;
        for step in self.steps {
            let writes = matches!(step, Step::Files(_));
            let done = match step {
                Step::Lack(failure) => Err(failure),
                Step::Files(changes) => {
                    journal::change_files(host, &changes).await.map(|()| outcome)
                }
                Step::Custom(step) | Step::Describe(step) => step(host.clone(), outcome).await,
            };
            outcome = done.map_err(|mut failure| {
                // The next plan will find that part done.
                failure.changed |= has_written && failure.stale.is_some();
                failure
            })?;
            has_written |= writes;
        }
        if changes_accounts {
            host.renew_login().await;
        }
        Ok(outcome)
    }
}

impl From<Outcome> for Plan {
    fn from(predicted: Outcome) -> Self {
        Self::new(predicted)
    }
}
