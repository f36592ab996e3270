//! Waiting for objects: first for them to exist, then for their condition.

use std::time::{Duration, Instant};

use super::api::has_reason;
use super::object;
use crate::containers::json::Json;
use crate::prelude::*;

const FIRST_PAUSE: Duration = Duration::from_millis(250);

#[derive(Params, Clone)]
pub struct Wait {
    /// Wait until the objects exist and are ready, or are gone. Without `wait_condition`, Deployments,
    /// StatefulSets, DaemonSets and Pods have a readiness, and any other object is ready at once.
    pub wait: bool,
    /// The condition in `status.conditions` that counts as ready.
    wait_condition: Option<Condition>,
    /// The most seconds between two looks.
    #[param(default = "5")]
    wait_sleep: u32,
    /// The seconds after which the task fails.
    #[param(default = "120")]
    pub wait_timeout: u32,
}

#[derive(Params, Clone)]
struct Condition {
    /// Such as `Ready`.
    r#type: Option<String>,
    /// The status that it must have.
    #[param(default = "True")]
    status: Status,
    /// The reason that it must give.
    reason: Option<String>,
}

#[derive(Choice, Clone, Copy)]
enum Status {
    #[choice("True", "true")]
    True,
    #[choice("False", "false")]
    False,
    #[choice("Unknown")]
    Unknown,
}

/// Paces the looks of one wait.
pub struct Clock {
    started: Instant,
    limit: Duration,
    pause: Duration,
    longest_pause: Duration,
}

impl Clock {
    pub fn new(limit: u32, longest_pause: u32) -> Self {
        let [limit, longest] =
            [limit, longest_pause].map(|seconds| Duration::from_secs(seconds.into()));
        Self {
            started: Instant::now(),
            limit,
            pause: FIRST_PAUSE,
            longest_pause: longest.max(FIRST_PAUSE),
        }
    }

    /// Pauses before the next look. False once the time is up.
    pub async fn tick(&mut self) -> bool {
        let Some(left) = self.limit.checked_sub(self.started.elapsed()) else { return false };
        tokio::time::sleep(self.pause.min(left)).await;
        self.pause = (self.pause * 2).min(self.longest_pause);
        true
    }
}

/// How a wait ended.
pub struct Waited {
    pub objects: Vec<Value>,
    pub seconds: u64,
    /// What was still lacking when the time was up.
    pub obstacle: Option<String>,
}

impl Wait {
    /// Looks until the objects are as wanted. An API that is down or restarting is waited for too.
    pub async fn until<F>(&self, wants_them: bool, look: impl Fn() -> F) -> Result<Waited>
    where
        F: Future<Output = Result<Vec<Value>>>,
    {
        let mut clock = Clock::new(self.wait_timeout, self.wait_sleep);
        loop {
            let (obstacle, objects) = match look().await {
                Ok(objects) => (self.obstacle(wants_them, &objects), objects),
                Err(failure) if is_final(&failure) => return Err(failure),
                Err(failure) => (Some(failure.message.clone()), Vec::new()),
            };
            if obstacle.is_none() || !clock.tick().await {
                return Ok(Waited {
                    objects,
                    seconds: clock.started.elapsed().as_secs(),
                    obstacle,
                });
            }
        }
    }

    fn obstacle(&self, wants_them: bool, objects: &[Value]) -> Option<String> {
        match (wants_them, objects.first()) {
            (true, None) => Some("no such object exists".to_owned()),
            (true, Some(_)) => objects.iter().find(|object| !self.is_ready(object)).map(account),
            (false, first) => first.map(|object| {
                let finalizers = object.at("metadata.finalizers").one_or_many().iter();
                let holders =
                    String::from_iter(finalizers.map(|name| format!("; {name} holds it")));
                format!("{} is still there{holders}", object::title(object))
            }),
        }
    }

    fn is_ready(&self, object: &Value) -> bool {
        let wanted = self.wait_condition.as_ref();
        let Some((wanted, name)) =
            wanted.and_then(|wanted| Some((wanted, wanted.r#type.as_ref()?)))
        else {
            return has_rolled_out(object);
        };
        object.at("status.conditions").one_or_many().iter().any(|condition| {
            condition.text("type") == name
                && condition.text("status") == wanted.status.to_string()
                && wanted.reason.as_ref().is_none_or(|reason| condition.text("reason") == reason)
                && !is_stale(object, condition)
                && !is_stale(object, object.at("status"))
        })
    }
}

fn is_final(failure: &Failure) -> bool {
    failure.unreachable
        || !failure.values.contains_key("reason")
        || ["Forbidden", "BadRequest"].iter().any(|reason| has_reason(failure, reason))
        || failure.message.contains("must be logged in")
}

/// Whether a status speaks of an earlier version of the object.
fn is_stale(object: &Value, status: &Value) -> bool {
    let seen = status.at("observedGeneration").as_int();
    seen.zip(object.at("metadata.generation").as_int()).is_some_and(|(seen, now)| seen < now)
}

fn has_rolled_out(object: &Value) -> bool {
    let count = |path: &str| object.at(path).as_int().unwrap_or(0);
    let all_are = |wanted: i128, names: &[&str]| {
        count("status.observedGeneration") >= count("metadata.generation").max(1)
            && names.iter().all(|name| count(&format!("status.{name}")) == wanted)
    };
    // With `OnDelete` or a partition, old pods are meant to stay.
    let keeps_old_pods = object.text("spec.updateStrategy.type") == "OnDelete"
        || count("spec.updateStrategy.rollingUpdate.partition") > 0;
    let (replicas, scheduled) = (count("spec.replicas"), count("status.desiredNumberScheduled"));
    match (object.text("apiVersion"), object.text("kind")) {
        ("apps/v1", "Deployment") => {
            all_are(replicas, &["replicas", "updatedReplicas", "availableReplicas"])
        }
        ("apps/v1", "StatefulSet") => {
            all_are(replicas, &["replicas", "readyReplicas"])
                && (keeps_old_pods || all_are(replicas, &["updatedReplicas"]))
        }
        ("apps/v1", "DaemonSet") => {
            all_are(scheduled, &["numberReady"])
                && (keeps_old_pods || all_are(scheduled, &["updatedNumberScheduled"]))
        }
        ("v1", "Pod") => {
            let containers = object.at("status.containerStatuses").one_or_many();
            !containers.is_empty()
                && containers.iter().all(|container| container.at("ready").is_truthy())
        }
        _ => true,
    }
}

/// Such as `Deployment web/front is not ready; Available is False (...)`.
fn account(object: &Value) -> String {
    let conditions = object.at("status.conditions").one_or_many().iter().map(|condition| {
        let [name, status, message] = ["type", "status", "message"].map(|key| condition.text(key));
        let message = if message.is_empty() { String::new() } else { format!(" ({message})") };
        format!("; {name} is {status}{message}")
    });
    format!("{} is not ready{}", object::title(object), String::from_iter(conditions))
}

#[cfg(test)]
mod tests {
    use converge_lang::yaml::parse_data;

    use super::*;

    fn workload(kind: &str, status: &str) -> Value {
        let start = "apiVersion: apps/v1, metadata: {generation: 2}, spec: {replicas: 2}";
        parse_data(&format!("{{{start}, kind: {kind}, status: {{{status}}}}}")).unwrap()
    }

    #[test]
    fn a_rollout_is_done_when_only_new_pods_run() {
        let is_done = |seen, all, new| {
            let counts = format!(
                "replicas: {all}, updatedReplicas: {new}, availableReplicas: 2, readyReplicas: 2"
            );
            let status = format!("observedGeneration: {seen}, {counts}");
            ["Deployment", "StatefulSet"].map(|kind| has_rolled_out(&workload(kind, &status)))
        };
        assert_eq!(is_done(2, 2, 2), [true; 2]);
        assert_eq!([is_done(1, 2, 2), is_done(2, 3, 2), is_done(2, 2, 1)], [[false; 2]; 3]);
        assert!(!has_rolled_out(&workload("DaemonSet", "")));
    }

    #[test]
    fn a_condition_of_an_earlier_generation_does_not_count() {
        let condition =
            Condition { r#type: Some("Ready".into()), status: Status::True, reason: None };
        let wait =
            Wait { wait: true, wait_condition: Some(condition), wait_sleep: 1, wait_timeout: 1 };
        let is_ready = |seen| {
            let status = format!(
                "conditions: [{{type: Ready, status: 'True', observedGeneration: {seen}}}]"
            );
            wait.is_ready(&workload("Widget", &status))
        };
        assert_eq!([is_ready(1), is_ready(2)], [false, true]);
    }
}
