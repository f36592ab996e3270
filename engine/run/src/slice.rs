//! `--slice K/N`: one controller's share of the hosts.

use std::collections::HashSet;
use std::str::FromStr;

use converge_lang::{Diagnostic, Kind, Span};
use converge_project::{HostName, Inventory};
use sha2::{Digest, Sha256};

#[derive(Clone, Copy, Debug)]
pub struct Slice {
    /// From 1 to `count`.
    number: u64,
    count: u64,
}

impl FromStr for Slice {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = |(number, count): (&str, &str)| {
            Some(Self { number: number.parse().ok()?, count: count.parse().ok()? })
        };
        let slice = text
            .split_once('/')
            .and_then(parse)
            .filter(|slice| (1..=slice.count).contains(&slice.number));
        slice.ok_or("write it as K/N, with K from 1 to N")
    }
}

impl Slice {
    /// The hosts of the other slices. A host that a task adds stays with the slice that added it.
    pub(crate) fn others(self, inventory: &Inventory) -> HashSet<HostName> {
        let hosts = inventory.host_names().cloned().chain(inventory.resolve("localhost"));
        hosts.filter(|host| self.number_of(host) != self.number).collect()
    }

    /// Whether these hosts belong to more than one slice.
    pub(crate) fn divides(self, hosts: &[HostName], others: &HashSet<HostName>) -> bool {
        let number = |host: &HostName| {
            if others.contains(host) { self.number_of(host) } else { self.number }
        };
        hosts.iter().map(number).collect::<HashSet<_>>().len() > 1
    }

    /// By the name alone, so that no host moves when another is added. Controllers of different
    /// releases must agree, so this may never change.
    fn number_of(self, host: &str) -> u64 {
        let digest = Sha256::digest(host);
        digest.first_chunk().map_or(0, |start| u64::from_be_bytes(*start) % self.count) + 1
    }

    pub(crate) fn refusal(what: &str, span: &Span) -> Diagnostic {
        Diagnostic::new(
            Kind::Usage,
            format!("`--slice` would break {what}, since each slice runs by itself"),
        )
        .at(span)
        .hint("run this play from one controller, or choose its hosts with `--target`")
    }
}
