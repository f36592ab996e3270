//! What converge says in its own words, as snapshots of whole commands on the local connection.
#![cfg(test)]

mod explain;
mod forecast;
mod input;
mod installing;
mod interrupts;
mod legacy;
mod limits;
mod lint;
mod mistakes;
mod project;
mod prompts;
mod reports;
mod resume;
mod runs;
mod secrets;
mod slices;
mod supplied;
mod targets;
