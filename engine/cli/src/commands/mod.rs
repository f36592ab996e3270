//! One file for each command.

pub mod exec;
pub mod galaxy;
pub mod inventory;
pub mod ping;
pub mod playbook;
pub mod vault;
pub mod verify;
