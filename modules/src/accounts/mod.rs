//! Users, groups, their SSH keys and their rights.

mod authorized_key;
mod getent;
mod group;
mod home;
mod known_hosts;
mod openssh_keypair;
mod records;
mod sudoers;
mod tools;
mod user;

pub use self::tools::sbin;
use crate::prelude::*;

pub fn modules() -> Vec<Declaration> {
    vec![
        declare::<authorized_key::AuthorizedKey>(),
        declare::<getent::Getent>(),
        declare::<group::Group>(),
        declare::<known_hosts::KnownHosts>(),
        declare::<openssh_keypair::OpensshKeypair>(),
        declare::<sudoers::Sudoers>(),
        declare::<user::User>(),
    ]
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum State {
    Absent,
    Present,
}

/// `local` tools cannot be given the limits that replace those of `login.defs`.
fn refuse_with_local(local: bool, given: &[(&str, bool)]) -> Result<()> {
    match given.iter().find(|parameter| local && parameter.1) {
        Some((name, _)) => Err(Failure::new(format!("'{name}' can not be used with 'local'"))),
        None => Ok(()),
    }
}
