//! Facts about interfaces, addresses and name resolution.

mod addresses;
mod interfaces;
mod resolver;

use super::collector::Collector;

pub const COLLECTORS: &[Collector] = &[interfaces::INTERFACES, resolver::RESOLVER];
