//! One file for each command.

pub mod exec;
pub mod ping;
pub mod playbook;
pub mod verify;
