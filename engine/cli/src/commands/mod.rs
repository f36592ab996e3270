//! One file for each command.

pub mod blame;
pub mod compare;
pub mod completions;
pub mod doc;
pub mod enroll;
pub mod exec;
pub mod explain;
pub mod galaxy;
pub mod handover;
pub mod init;
pub mod inventory;
pub mod journal;
pub mod lint;
pub mod man;
pub mod ping;
pub mod plan;
pub mod playbook;
pub mod pull;
pub mod report;
pub mod resume;
pub mod salt;
pub mod status;
pub mod vault;
pub mod verify;
