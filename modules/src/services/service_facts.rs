use converge_host::Command;
use converge_host::read::Probe;

use crate::prelude::*;

/// Red Hat's `service` has another format, and hands every service to systemd anyway.
const SCRIPTS: &str = r#"
PATH=$PATH:/sbin:/usr/sbin
command -v chkconfig >/dev/null || service --status-all 2>&1"#;

const FAULTS: [&str; 3] = ["not-found", "masked", "failed"];

/// Lists systemd's services and the init scripts in the fact `services`, each with its `name`,
/// `state`, `status` and `source`.
#[derive(Params)]
#[module(name = "ansible.builtin.service_facts", returns("ansible_facts"))]
#[module(domain = &domains::SERVICES, gathers_facts)]
#[module(prefetchable)]
pub struct ServiceFacts {}

impl Module for ServiceFacts {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let list = |verb| {
            Probe(
                Command::new([
                    "systemctl",
                    verb,
                    "--type=service",
                    "--all",
                    "--plain",
                    "--no-legend",
                    "--full",
                ])
                .aside(),
            )
        };
        let query =
            (Probe(Command::script(SCRIPTS).aside()), list("list-units"), list("list-unit-files"));
        let (scripts, units, files) = task.host.read(query).await?;
        let mut services: Vec<_> =
            scripts.stdout_text().lines().filter_map(Service::from_script).collect();
        if units.succeeded() {
            files.require("list systemd's unit files")?;
            services.extend(units.stdout_text().lines().filter_map(Service::from_unit));
            add_unit_files(task, &mut services, &files.stdout_text()).await?;
        }
        if services.is_empty() {
            let message = "Failed to find any services. This can be due to privileges or some other configuration issue.";
            return Ok(Outcome::default().with("msg", message).skipped().into());
        }
        let facts: Map = services.iter().map(|service| (&service.name, service.facts())).collect();
        Ok(Outcome::facts(map! { "services" => facts }).into())
    }
}

struct Service {
    name: String,
    state: String,
    /// Init scripts have none.
    status: Option<String>,
}

impl Service {
    /// From ` [ + ]  ssh`.
    fn from_script(line: &str) -> Option<Self> {
        let ["[", sign @ ("+" | "-"), "]", name] = line.split_whitespace().collect::<Vec<_>>()[..]
        else {
            return None;
        };
        Some(Self { name: name.into(), state: running(sign == "+"), status: None })
    }

    /// From `ssh.service loaded active running ...`.
    fn from_unit(line: &str) -> Option<Self> {
        let [name, load, active, detail, ..] = line.split_whitespace().collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let status =
            [load, active].into_iter().find(|word| FAULTS.contains(word)).unwrap_or(active);
        Some(Self {
            name: name.into(),
            state: running(detail == "running"),
            status: Some(status.into()),
        })
    }

    fn facts(&self) -> Map {
        let mut facts = map! { "name" => &self.name, "state" => &self.state };
        if let Some(status) = &self.status {
            facts.set("status", status);
        }
        facts.set("source", if self.status.is_some() { "systemd" } else { "sysv" });
        facts
    }
}

fn running(is_running: bool) -> String {
    if is_running { "running" } else { "stopped" }.into()
}

/// Gives the loaded units their files' status, and adds those that are not loaded under that name.
async fn add_unit_files(task: &Task, services: &mut Vec<Service>, listing: &str) -> Result<()> {
    let mut others = Vec::new();
    for line in listing.lines() {
        let [name, status, ..] = line.split_whitespace().collect::<Vec<_>>()[..] else { continue };
        match services.iter_mut().find(|service| service.name == name) {
            Some(service) if service.status.as_deref().is_some_and(|s| FAULTS.contains(&s)) => {}
            Some(service) => service.status = Some(status.into()),
            None => others.push(Service {
                name: name.into(),
                state: "unknown".into(),
                status: Some(status.into()),
            }),
        }
    }
    // A template has no state. The rest may be aliases of units that run.
    let concrete: Vec<_> =
        others.iter_mut().filter(|service| !service.name.contains("@.")).collect();
    let show = Command::new(["systemctl", "show", "--property=ActiveState", "--"]);
    let shown =
        task.host.read(Probe(show.args(concrete.iter().map(|service| &service.name)))).await?;
    let text = shown.stdout_text();
    let states = text.lines().filter_map(|line| line.strip_prefix("ActiveState="));
    for (service, state) in concrete.into_iter().zip(states) {
        service.state = state.into();
    }
    services.extend(others);
    Ok(())
}
