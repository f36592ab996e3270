//! What converge says in its own words, as snapshots of whole commands on the local connection.
#![cfg(test)]

mod callbacks;
mod compose;
mod enroll;
mod explain;
mod facts;
mod fetching;
mod forecast;
mod galaxy;
mod hashi_vault;
mod input;
mod installing;
mod interrupts;
mod legacy;
mod limits;
mod lint;
mod locks;
mod losses;
mod meddling;
mod mistakes;
mod private_files;
mod project;
mod prompts;
mod provisioned;
mod proxmox;
mod pull;
mod reports;
mod resume;
mod runs;
mod secrets;
mod slices;
mod stray_bytes;
mod supplied;
mod targets;
mod verdicts;
mod writes;
