use converge_host::read::Access;

use super::State;
use super::init_scripts::{self, Settings};
use crate::prelude::*;
use converge_contract::registry;

/// Starts, stops and enables a service with whatever the host has: systemd, OpenRC or init scripts.
#[derive(Params)]
#[module(
    name = "ansible.builtin.service",
    returns("enabled", "name", "state", "status"),
    stand_in = "OpenRC and chkconfig are untested"
)]
#[module(prefetchable)]
#[module(domain = &domains::SERVICES, repeatable, passes_on)]
pub struct Service {
    /// The service.
    name: Option<String>,
    /// `restarted` and `reloaded` always act, and start a service that is not running.
    state: Option<State>,
    /// Whether it starts at boot.
    enabled: Option<bool>,
    /// `systemd`, `sysvinit` or `service`. `auto` takes the fact `service_mgr`, or looks.
    #[param(default = "auto")]
    r#use: String,
    #[param(flatten)]
    settings: Settings,
    /// Under systemd, any other parameter of `systemd_service`.
    #[param(rest)]
    others: Map,
}

impl Module for Service {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let chosen = Some(self.r#use.to_lowercase()).filter(|name| name != "auto");
        let manager = if chosen.is_some() { chosen } else { task.fact("service_mgr")? };
        let manager = manager.as_deref().and_then(|name| name.rsplit('.').next());
        let plan = match manager {
            Some("systemd" | "systemd_service") => Some(self.with_systemd(task).await),
            Some("sysvinit" | "openrc") => None,
            _ => self.if_systemd_runs(task).await?,
        };
        if let Some(plan) = plan {
            for name in self.settings.given() {
                task.warn(format!("Ignoring \"{name}\" as it is not used in \"systemd\""));
            }
            return plan;
        }
        if let Some(name) = self.others.keys().next() {
            return Err(Failure::new(format!(
                "`{name}` is no parameter of `service` without systemd"
            )));
        }
        let name = self.name.ok_or_else(|| Failure::new("missing required arguments: name"))?;
        init_scripts::plan(task, &name, self.state, self.enabled, &self.settings).await
    }
}

impl Service {
    async fn with_systemd(&self, task: &Task) -> Result<Plan> {
        let state = self.state.map(|state| state.to_string());
        let mut given =
            map! { "name" => self.name.clone(), "state" => state, "enabled" => self.enabled };
        given.retain(|_, value| !value.is_null());
        given.extend(self.others.clone());
        let module = registry::find("systemd").ok_or_else(|| Failure::new("no systemd module"))?;
        module.plan_with(&given, task).await
    }

    /// Most hosts have systemd, and an answer from it saves asking whether they do.
    async fn if_systemd_runs(&self, task: &Task) -> Result<Option<Result<Plan>>> {
        let attempt = self.with_systemd(task).await;
        let runs = attempt.as_ref().is_ok_and(|plan| plan.predicted.values.flag("status"))
            || task.host.read(Access("/run/systemd/system".into())).await?.executable;
        Ok(runs.then_some(attempt))
    }
}
