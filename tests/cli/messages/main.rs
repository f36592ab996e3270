//! What converge says in its own words, as snapshots of whole commands on the local connection.
#![cfg(test)]

mod installing;
mod interrupts;
mod legacy;
mod lint;
mod mistakes;
mod project;
mod prompts;
mod reports;
mod runs;
mod supplied;
mod targets;
