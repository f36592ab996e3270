//! The `async` and `poll` keywords: turns any module's plan into one that runs as a job.

use std::time::{Duration, Instant};

use converge_host::{Command, HostError, Job, Writer};
use converge_lang::{Map, Value, json, map};
use futures::FutureExt;
use futures::future::BoxFuture;

use crate::timing::Stopwatch;
use crate::{HostPath, Outcome, Plan, Result, Step, Task};

/// The id that a dry run gives every job.
pub const NEVER_STARTED: &str = "check-mode";

const WRITE_RESULT: &str = include_str!("result.sh");
const SAVE: &str = r#"mkdir -p "${1%/*}" && umask 077 && cat >"$1""#;
/// A job's own supervisor is quicker to say that time is up, and kills it too.
const GRACE: Duration = Duration::from_secs(15);

/// Makes a module's own output the result.
const KEEP_RESULT: &str = r#"umask 077
if [ "$(cat "$1.status")" = timeout ]; then
    echo '{"failed": true, "msg": "Timeout exceeded"}' >"$1.stdout"
fi
mv "$1.stdout" "$1"; rm -f "$1".*"#;

/// A plan that is one command, which the host can finish and report on by itself.
pub enum Launch {
    Command {
        command: Command,
        /// The result's `cmd`.
        written: Value,
        strip_empty_ends: bool,
    },
    /// The command prints the result, and is known only once the module's code has been sent.
    Module(Box<dyn FnOnce(Writer) -> BoxFuture<'static, Result<Command>> + Send>),
}

pub async fn results_file(task: &Task, id: &str) -> Result<String> {
    let folder = task.templar.variable("ansible_async_dir")?.map(|folder| folder.to_string());
    let folder =
        HostPath::expand(&task.host, folder.as_deref().unwrap_or("~/.ansible_async")).await?;
    Ok(format!("{}/{id}", folder.trim_end_matches('/')))
}

/// Two numbers, as playbooks know them from Ansible.
fn job_id(token: &str) -> String {
    let number = |digits: &str| u64::from_str_radix(digits, 16).unwrap_or_default();
    format!("j{}.{}", number(&token[..12]), number(&token[12..16]))
}

pub fn state(id: &str, file: &str, is_finished: bool) -> Map {
    map! { "ansible_job_id" => id, "results_file" => file, "started" => true, "finished" => is_finished }
}

/// Leaves the plan as it is unless the task has `async`.
pub async fn adapt(mut plan: Plan, task: &Task) -> Result<Plan> {
    let Some(background) = task.background.clone() else { return Ok(plan) };
    let id = job_id(&converge_host::random_token()?);
    let file = results_file(task, &id).await?;
    let mut outer = Plan::new(plan.predicted.clone());
    outer.predicted.values.extend(state(NEVER_STARTED, &file, background.poll.is_some()));
    outer.prediction = plan.prediction.take();
    let (effects, launch) = (plan.effects().to_vec(), plan.launch.take());
    if background.poll.is_none() && launch.is_none() && !effects.is_empty() {
        task.warn(
            "only `command`, `shell` and Python modules go on in the background with `poll: 0`; this task is \
             finished before the next begins, and `async_status` then has its result",
        );
    }
    let controller = task.controller.clone();
    let supervise = Step::opaque(move |host, _| async move {
        let job = Job { stem: file.clone(), deadline: Instant::now() + background.limit };
        if let Some(interval) = background.poll {
            let result =
                polling(finish(plan, &host, job), interval, || controller.note_poll(&id)).await;
            return with_values(result, state(&id, &file, true));
        }
        match launch {
            Some(launch) => launch.start(&host, &job, &id).await?,
            None => save(&host, &file, record(finish(plan, &host, job).await)?).await?,
        }
        Ok(Outcome::new(state(&id, &file, false)).changed(true))
    });
    outer.add(effects, supervise);
    Ok(outer)
}

async fn finish(plan: Plan, host: &Writer, job: Job) -> Result<Outcome> {
    let last_moment = job.deadline + GRACE;
    let detached = host.detached(job);
    let applied = tokio::time::timeout_at(last_moment.into(), plan.apply(&detached)).await;
    applied.unwrap_or_else(|_| Err(HostError::Overdue.into()))
}

/// The job's end is noticed at once. A poll only tells that it has not come yet.
async fn polling<T>(job: impl Future<Output = T>, interval: Duration, poll: impl Fn()) -> T {
    let mut job = std::pin::pin!(job);
    loop {
        match tokio::time::timeout(interval, &mut job).await {
            Ok(result) => return result,
            Err(_) => poll(),
        }
    }
}

fn with_values(mut result: Result<Outcome>, values: Map) -> Result<Outcome> {
    match &mut result {
        Ok(outcome) => outcome.values.extend(values),
        Err(failure) => failure.values.extend(values),
    }
    result
}

/// A result as its file holds it.
fn record(result: Result<Outcome>) -> Result<Map> {
    let (mut record, values) = match result {
        Ok(outcome) => (map! { "changed" => outcome.changed }, outcome.values),
        Err(failure) if failure.unreachable => return Err(failure),
        Err(failure) => (
            map! { "changed" => failure.changed, "failed" => true, "msg" => &failure.message },
            failure.values.clone(),
        ),
    };
    record.extend(values);
    Ok(record)
}

async fn save(host: &Writer, file: &str, record: Map) -> Result<()> {
    let text = json::dump(&record.into(), &json::Style::default());
    host.run(Command::script(SAVE).arg(file).stdin(text))
        .await?
        .require(format!("write `{file}`"))?;
    Ok(())
}

impl Launch {
    pub fn of_module<F>(command: impl FnOnce(Writer) -> F + Send + 'static) -> Self
    where
        F: Future<Output = Result<Command>> + Send + 'static,
    {
        Self::Module(Box::new(|host| command(host).boxed()))
    }

    async fn start(self, host: &Writer, job: &Job, id: &str) -> Result<()> {
        let (command, afterwards) = match self {
            Self::Module(command) => {
                (command(host.clone()).await?, Command::script(KEEP_RESULT).arg(&job.stem))
            }
            Self::Command { command, written, strip_empty_ends } => {
                let trim = if strip_empty_ends { r"s/\(\\u000[ad]\)*$//" } else { "" };
                let afterwards = Command::script(WRITE_RESULT).args([
                    job.stem.clone(),
                    json::dump(&written, &json::Style::default()),
                    Stopwatch::start().moments().0,
                    escaping_script(),
                    trim.to_owned(),
                ]);
                (command, afterwards)
            }
        };
        save(
            host,
            &job.stem,
            map! { "started" => true, "finished" => false, "ansible_job_id" => id },
        )
        .await?;
        Ok(host.start_job(job, command, afterwards).await?)
    }
}

/// For `sed`. Every escape has the form `\u00XX`, so that none can be mistaken for part of another.
fn escaping_script() -> String {
    let special = ['"'].into_iter().chain('\x01'..' ').filter(|character| *character != '\n');
    let rules =
        special.map(|character| format!(r"s/{character}/\\u{:04x}/g;", u32::from(character)));
    format!(r"s/\\/\\u005c/g;{}$!s/$/\\u000a/", rules.collect::<String>())
}
