//! A host's interfaces and routes as `ip` prints them, for grains and for the `network` functions.

use std::collections::BTreeSet;

use converge_host::read::Probe;
use converge_lang::library::network::net::{Net, V6};
use converge_lang::{Result, Value};

use super::{Minion, probe};

pub const INTERFACES: &str = "exec ip address show";
pub const ROUTES: &str = "ip -4 route show; echo; exec ip -6 route show";

#[derive(Default)]
pub struct Interface {
    pub name: String,
    pub parent: Option<String>,
    pub is_up: bool,
    pub hardware: Option<String>,
    pub addresses: Vec<Address>,
}

pub struct Address {
    pub net: Net,
    pub broadcast: Option<String>,
    pub scope: Option<String>,
    pub label: String,
    pub is_secondary: bool,
}

pub struct Route {
    pub is_v6: bool,
    /// `default`, or a network.
    pub destination: String,
    pub gateway: Option<String>,
    pub interface: Option<String>,
}

impl Interface {
    pub fn parse_all(output: &str) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        for line in output.lines() {
            let words = Vec::from_iter(line.split_whitespace());
            match (&words[..], all.last_mut()) {
                ([_, name, flags, ..], _) if !line.starts_with(' ') => {
                    let mut names = name.trim_end_matches(':').split('@').map(String::from);
                    let (name, parent) = (names.next().unwrap_or_default(), names.next());
                    let is_up = flags.split(['<', ',', '>']).any(|flag| flag == "UP");
                    all.push(Self { name, parent, is_up, ..Self::default() });
                }
                ([kind, address, ..], Some(last)) if kind.starts_with("link/") => {
                    last.hardware = Some((*address).into());
                }
                (["inet" | "inet6", ..], Some(last)) => {
                    last.addresses.extend(Address::parse(&words))
                }
                _ => {}
            }
        }
        all
    }

    pub fn of(&self, is_v6: bool) -> impl Iterator<Item = &Address> {
        self.addresses.iter().filter(move |address| (address.net.bits == V6) == is_v6)
    }
}

impl Address {
    fn parse(words: &[&str]) -> Option<Self> {
        Some(Self {
            net: Net::parse(words.get(1)?)?,
            broadcast: after(words, "brd"),
            scope: after(words, "scope"),
            label: (*words.last()?).into(),
            is_secondary: words.contains(&"secondary"),
        })
    }
}

impl Route {
    pub fn parse_all(output: &str) -> Vec<Self> {
        let (mut all, mut is_v6) = (Vec::new(), false);
        for line in output.lines().filter(|line| !line.starts_with(['\t', ' '])) {
            let words = Vec::from_iter(line.split_whitespace());
            match words.first() {
                Some(first) => all.push(Self {
                    is_v6,
                    destination: (*first).into(),
                    gateway: after(&words, "via"),
                    interface: after(&words, "dev"),
                }),
                None => is_v6 = true,
            }
        }
        all
    }

    pub fn is_default(&self) -> bool {
        self.destination == "default"
    }
}

pub fn after(words: &[&str], key: &str) -> Option<String> {
    words.iter().skip_while(|word| **word != key).nth(1).map(|word| (*word).into())
}

pub fn sorted_addresses<'a>(all: impl Iterator<Item = &'a Address>) -> Vec<String> {
    let alone = all.map(|address| Net { prefix: 0, ..address.net });
    BTreeSet::from_iter(alone).into_iter().map(Net::ip).collect()
}

/// The addresses in the output of `getent ahosts`.
pub fn resolved(entries: &str) -> Vec<&str> {
    let lines = entries.lines().filter(|line| line.contains(" STREAM"));
    lines.filter_map(|line| line.split(' ').next()).collect()
}

impl Minion {
    pub fn interfaces(&self) -> Result<Vec<Interface>> {
        Ok(Interface::parse_all(&self.read(probe(INTERFACES))?.stdout_text()))
    }

    /// The names that the host's addresses resolve to.
    pub fn reverse_names(&self) -> Result<Value> {
        let interfaces = self.interfaces()?;
        let all = interfaces.iter().filter(|one| one.name != "lo").flat_map(|one| &one.addresses);
        let Probe(command) = probe(r#"exec getent hosts "$@""#);
        let output = self.read(Probe(command.args(sorted_addresses(all))))?;
        let entries = output.stdout_text();
        let names = entries.lines().flat_map(|line| {
            let names = line.split_whitespace().skip(1).enumerate();
            names.filter(|(index, name)| *index == 0 || name.contains('.')).map(|(_, name)| name)
        });
        Ok(BTreeSet::from_iter(names).into_iter().collect())
    }
}
