//! The things that are done to a container.

use std::time::{Duration, Instant};

use converge_host::Writer;

use super::compare::Rule;
use super::networks::{self, Endpoint};
use crate::containers::engine::{Docker, Json, Object, Request};
use crate::prelude::*;

const POLL: Duration = Duration::from_millis(250);
/// The drivers whose output the engine can read back.
const READABLE_LOGS: [&str; 3] = ["json-file", "journald", "local"];

#[derive(Params, Clone)]
pub struct Manners {
    /// Stop it with a signal, and without waiting.
    #[param(alias = "forcekill")]
    force_kill: bool,
    /// That signal, in place of `SIGKILL`.
    kill_signal: Option<String>,
    /// Keep the anonymous volumes of a container that is removed.
    #[param(default = "true")]
    keep_volumes: bool,
    /// For how many seconds to wait for a container to go. By default for ever.
    removal_wait_timeout: Option<f64>,
    /// For how many seconds `healthy` waits; 0 is for ever.
    #[param(default = "300")]
    healthy_wait_timeout: f64,
    /// With `detach: false`, remove the container when it has ended.
    cleanup: bool,
    /// With `detach: false`, show what it printed.
    output_logs: bool,
}

#[derive(Clone)]
pub struct Creation {
    pub name: String,
    pub platform: Option<String>,
    pub body: Map,
}

pub enum Act {
    Stop,
    Remove,
    Create(Creation),
    /// Makes the container under no name and removes it again, to learn whether the engine takes it.
    Try(Creation),
    Update(Map),
    /// Decided when its turn comes, since the engine puts a new container in some networks itself.
    Connect(Vec<Endpoint>, Rule),
    Start,
    /// Starts it, and waits for its end.
    Run,
    Restart,
    Pause(bool),
    AwaitHealth,
}

pub struct Worker {
    pub host: Writer,
    pub docker: Docker,
    pub manners: Manners,
    pub stop_timeout: Option<Value>,
    /// The container's id, or nothing while there is none.
    pub id: String,
}

impl Worker {
    pub async fn perform(mut self, steps: Vec<Act>, mut outcome: Outcome) -> Result<Outcome> {
        outcome.values.take("container");
        for step in steps {
            match step {
                Act::Stop => self.stop().await?,
                Act::Remove => self.remove(false).await?,
                Act::Create(new) => self.id = self.create(&new, Some(&new.name)).await?,
                Act::Try(new) => {
                    let id = self.create(&new, None).await?;
                    let request =
                        Request::delete(format!("/containers/{id}")).query("v", Some(true));
                    self.call(request, "remove the trial container").await?;
                }
                Act::Update(body) => self.act("update", |request| request.body(body)).await?,
                Act::Connect(wanted, rule) => self.connect(&wanted, rule).await?,
                Act::Start => self.act("start", |request| request).await?,
                Act::Run => return self.run(outcome).await,
                Act::Restart => self.halt("restart").await?,
                Act::Pause(true) => self.act("pause", |request| request).await?,
                Act::Pause(false) => self.act("unpause", |request| request).await?,
                Act::AwaitHealth => self.await_health().await?,
            }
        }
        outcome.values.extend(self.describe().await?.map(|found| ("container".into(), found)));
        Ok(outcome)
    }

    /// Returns its id.
    async fn create(&self, new: &Creation, name: Option<&str>) -> Result<String> {
        let request = Request::post("/containers/create").query("name", name);
        let request = request.query("platform", new.platform.as_ref()).body(new.body.clone());
        let made = self.call(request, &format!("create the container {}", new.name)).await?;
        Ok(made.text("Id").into())
    }

    async fn describe(&self) -> Result<Option<Value>> {
        if self.id.is_empty() {
            return Ok(None);
        }
        self.docker.find(&self.host, Object::Container(self.id.clone())).await
    }

    async fn call(&self, request: Request, action: &str) -> Result<Value> {
        self.docker.call(&self.host, request, action).await
    }

    fn request(&self, verb: &str) -> Request {
        Request::post(format!("/containers/{}/{verb}", self.id))
    }

    async fn act(&self, verb: &str, refine: impl FnOnce(Request) -> Request) -> Result<()> {
        self.call(refine(self.request(verb)), &format!("{verb} the container")).await.map(drop)
    }

    /// Stops or restarts it, which takes as long as the container is allowed.
    async fn halt(&self, verb: &str) -> Result<()> {
        let request = self.request(verb).query("t", self.stop_timeout.as_ref());
        self.docker
            .patiently()
            .call(&self.host, request, &format!("{verb} the container"))
            .await
            .map(drop)
    }

    async fn stop(&self) -> Result<()> {
        if !self.manners.force_kill {
            return self.halt("stop").await;
        }
        self.act("kill", |request| request.query("signal", self.manners.kill_signal.as_ref())).await
    }

    /// With `auto_remove` the engine may have begun to remove it, or be done.
    async fn remove(&mut self, is_forced: bool) -> Result<()> {
        let request = Request::delete(format!("/containers/{}", self.id))
            .query("v", Some(!self.manners.keep_volumes))
            .query("force", Some(is_forced));
        let response = self.docker.send(&self.host, request).await?;
        if response.status == 409 && response.complaint().contains("already in progress") {
            let limit = self.manners.removal_wait_timeout;
            self.wait_until("to be removed", limit, |found| found.is_none()).await?;
        } else if response.status != 404 {
            response.require("remove the container")?;
        }
        self.id.clear();
        Ok(())
    }

    async fn connect(&self, wanted: &[Endpoint], rule: Rule) -> Result<()> {
        let container = self.describe().await?.unwrap_or_default();
        let moves = networks::moves(wanted, &container, rule);
        let requests: Vec<_> = moves.iter().flat_map(|one| one.requests(&self.id)).collect();
        for (request, action) in requests {
            self.call(request, &action).await?;
        }
        Ok(())
    }

    async fn await_health(&self) -> Result<()> {
        let limit = Some(self.manners.healthy_wait_timeout).filter(|seconds| *seconds > 0.0);
        self.wait_until("to be healthy", limit, |found| found.is_some_and(is_healthy)).await
    }

    async fn wait_until(
        &self,
        goal: &str,
        seconds: Option<f64>,
        is_done: fn(Option<&Value>) -> bool,
    ) -> Result<()> {
        let start = Instant::now();
        loop {
            let found = self.describe().await?;
            if is_done(found.as_ref()) {
                return Ok(());
            }
            let waited = start.elapsed();
            if found.is_none() || seconds.is_some_and(|limit| waited.as_secs_f64() > limit) {
                let message = format!(
                    "gave up after {} s of waiting for the container {goal}",
                    waited.as_secs()
                );
                return Err(Failure::new(message).with("container", found));
            }
            tokio::time::sleep((waited / 10).clamp(POLL, POLL * 20)).await;
        }
    }

    async fn run(mut self, outcome: Outcome) -> Result<Outcome> {
        let made = self.describe().await?.unwrap_or_default();
        let requests = [self.request("start"), self.request("wait")];
        let [started, ended] = self.docker.patiently().send_all(&self.host, requests).await?;
        started.require("start the container")?;
        let status = ended.require("wait for the container")?.at("StatusCode").clone();
        let driver = made.text("HostConfig.LogConfig.Type");
        let output = if made.at("HostConfig.AutoRemove").is_truthy() {
            "Cannot retrieve result as auto_remove is enabled".into()
        } else if READABLE_LOGS.contains(&driver) {
            self.docker.logs(&self.host, &made).await?
        } else {
            format!("Result logged using `{driver}` driver")
        };
        if self.manners.cleanup {
            self.remove(true).await?;
        }
        let container = self.describe().await?;
        let mut container = container.as_ref().and_then(Value::as_map).cloned().unwrap_or_default();
        container.set("Output", &output);
        let mut outcome = outcome.with("status", status.clone()).with("container", container);
        if status.is_truthy() {
            return Err(Failure::new(output).with_outcome(outcome));
        }
        if self.manners.output_logs {
            outcome.values.set("stdout", output);
        }
        Ok(outcome)
    }
}

/// A container that has no check counts as healthy.
pub fn is_healthy(container: &Value) -> bool {
    ["", "none", "healthy"].contains(&container.text("State.Health.Status"))
}
