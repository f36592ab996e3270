//! Docker, through the host's `docker` program.

mod compose;
mod container;
mod container_info;
mod engine;
mod image;
mod image_pull;
mod login;
mod network;
mod prune;
mod volume;

pub(crate) use engine::json;

use crate::prelude::*;

pub fn modules() -> Vec<Declaration> {
    vec![
        declare::<compose::Compose>(),
        declare::<container::Container>(),
        declare::<container_info::ContainerInfo>(),
        declare::<image::Image>(),
        declare::<image_pull::ImagePull>(),
        declare::<login::Login>(),
        declare::<network::Network>(),
        declare::<prune::Prune>(),
        declare::<volume::Volume>(),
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
