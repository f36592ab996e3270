//! What converge says in its own words, as snapshots of whole commands on the local connection.
#![cfg(test)]

mod legacy;
mod lint;
mod mistakes;
mod project;
mod runs;
mod targets;
