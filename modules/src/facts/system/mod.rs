//! Facts about the operating system and the account.

mod account;
mod clock;
mod distribution;
mod kernel;
mod local;
mod managers;
mod platform;
mod python;
mod security;
mod virtualization;

pub use self::platform::QualifiedName;
use super::collector::Collector;
use crate::prelude::*;

pub const COLLECTORS: &[Collector] = &[
    platform::PLATFORM,
    distribution::DISTRIBUTION,
    distribution::LSB,
    python::PYTHON,
    account::USER,
    account::ENVIRONMENT,
    clock::DATE_TIME,
    kernel::COMMAND_LINE,
    kernel::LOAD,
    kernel::CHROOT,
    local::LOCAL,
    managers::PACKAGES,
    managers::SERVICES,
    managers::SYSTEMD,
    security::APPARMOR,
    security::CAPABILITIES,
    security::FIPS,
    security::HOST_KEYS,
    security::SELINUX,
    virtualization::VIRTUALIZATION,
    // Playbooks name these, nearly always to leave them out.
    Collector::new("facter", |_| Map::new()),
    Collector::new("ohai", |_| Map::new()),
];
