//! Docker, through the host's `docker` program.

mod compose;
mod container;
mod container_exec;
mod container_info;
mod engine;
mod host_info;
mod image;
mod image_info;
mod image_pull;
mod login;
mod network;
mod network_info;
mod prune;
mod volume;
mod volume_info;

pub(crate) use engine::json;

use crate::prelude::*;

pub fn modules() -> Vec<Declaration> {
    vec![
        declare::<compose::Compose>(),
        declare::<container::Container>(),
        declare::<container_exec::ContainerExec>(),
        declare::<container_info::ContainerInfo>(),
        declare::<host_info::HostInfo>(),
        declare::<image::Image>(),
        declare::<image_info::ImageInfo>(),
        declare::<image_pull::ImagePull>(),
        declare::<login::Login>(),
        declare::<network::Network>(),
        declare::<network_info::NetworkInfo>(),
        declare::<prune::Prune>(),
        declare::<volume::Volume>(),
        declare::<volume_info::VolumeInfo>(),
    ]
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum Presence {
    Present,
    Absent,
}

/// Ansible's complaint about parameters that another's value calls for.
fn lacking(condition: &str, names: &str) -> Failure {
    Failure::new(format!("{condition} but all of the following are missing: {names}"))
}

/// The plan of a module that describes things of these kinds. The engine knows nothing of what
/// `verify` has planned for such things, so its answer is then in doubt.
fn description(task: &Task, nouns: &[&str], values: Map) -> Plan {
    let mut plan = Plan::new(Outcome::new(values));
    let is_planned = |noun: &&&str| {
        task.host.overlay().is_some_and(|overlay| !overlay.things.things(noun).is_empty())
    };
    if let Some(noun) = nouns.iter().find(is_planned) {
        plan.add_unknown(task, format!("may be affected by a planned change of some {noun}"));
    }
    plan
}
