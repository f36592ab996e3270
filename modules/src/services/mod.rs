//! Services and systemd's other units.

mod init_scripts;
mod service;
mod service_facts;
mod systemd_service;
mod units;

use crate::prelude::*;
use converge_contract::{Defect, Subject};

pub fn modules() -> Vec<Declaration> {
    vec![
        declare::<service::Service>(),
        declare::<service_facts::ServiceFacts>(),
        declare::<systemd_service::SystemdService>(),
    ]
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum State {
    Reloaded,
    Restarted,
    Started,
    Stopped,
}

impl State {
    /// The verb that brings a service into this state, if one is needed.
    fn verb(self, is_running: bool) -> Option<&'static str> {
        match (self, is_running) {
            (Self::Started, true) | (Self::Stopped, false) => None,
            (Self::Stopped, true) => Some("stop"),
            (_, false) => Some("start"),
            (Self::Reloaded, true) => Some("reload"),
            (Self::Restarted, true) => Some("restart"),
        }
    }

    /// What the service is afterwards.
    fn result(self) -> &'static str {
        if self == Self::Stopped { "stopped" } else { "started" }
    }

    fn effect(self, name: &str, is_running: bool) -> Effect {
        let (before, after) = if is_running {
            ("started", self.to_string())
        } else {
            ("stopped", self.result().into())
        };
        unit_change(name, "state", before, after)
    }
}

fn missing(name: &str) -> Failure {
    Failure::new(format!("Could not find the requested service {name}: host"))
        .because(Defect::Missing)
}

fn unit_change(
    name: &str,
    property: &str,
    before: impl Into<Value>,
    after: impl Into<Value>,
) -> Effect {
    let (before, after) = (map! { property => before.into() }, map! { property => after.into() });
    Effect::state(Subject::Unit, name, Some(before), Some(after))
}
