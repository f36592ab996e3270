//! The IP and MAC address filters and tests of `ansible.utils`.

pub mod checks;
pub mod hardware;
mod net;
pub mod queries;
mod ranges;
pub mod subnets;
