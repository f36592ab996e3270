//! The IP and MAC address filters and tests of `ansible.utils`.

pub mod checks;
pub mod hardware;
pub mod net;
pub mod queries;
pub mod ranges;
pub mod subnets;
