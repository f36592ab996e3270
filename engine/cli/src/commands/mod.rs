//! One file for each command.

pub mod doc;
pub mod exec;
pub mod galaxy;
pub mod inventory;
pub mod lint;
pub mod ping;
pub mod playbook;
pub mod vault;
pub mod verify;
