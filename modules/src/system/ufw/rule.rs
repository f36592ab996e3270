//! A rule, in the words of ufw's command line.

use converge_host::Command;

use super::Direction;
use super::saved::Saved;
use crate::prelude::*;

#[derive(Params)]
pub struct Rule {
    /// What to do with the packets that match. `limit` allows them, but not too many connections.
    pub rule: Option<Verdict>,
    /// Remove the rule instead of adding it.
    delete: bool,
    /// Match packets that are passed on, instead of the host's own.
    route: bool,
    /// The place of a new rule, from 1. Unless given, it goes last.
    insert: Option<i64>,
    /// The rule from which `insert` counts, with that rule as 0.
    #[param(default = "zero")]
    insert_relative_to: Origin,
    /// The interface, together with `direction`.
    #[param(alias = "if")]
    interface: Option<String>,
    /// The interface on which packets arrive.
    #[param(alias = "if_in")]
    interface_in: Option<String>,
    /// The interface on which packets leave.
    #[param(alias = "if_out")]
    interface_out: Option<String>,
    /// Log new connections that match.
    log: bool,
    /// The source address or network.
    #[param(default = "any", alias = "from", alias = "src")]
    from_ip: String,
    /// The source port.
    from_port: Option<String>,
    /// The destination address or network.
    #[param(default = "any", alias = "dest", alias = "to")]
    to_ip: String,
    /// The destination port, a list such as `80,443`, or a range such as `60000:61000`.
    #[param(alias = "port")]
    to_port: Option<String>,
    /// The protocol.
    #[param(alias = "protocol")]
    proto: Option<Protocol>,
    /// An application's profile in `/etc/ufw/applications.d`, in place of ports.
    #[param(alias = "app")]
    name: Option<String>,
    /// A note to keep with the rule.
    comment: Option<String>,
}

#[derive(Choice, Clone, Copy)]
pub enum Verdict {
    Allow,
    Deny,
    Limit,
    Reject,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum Origin {
    Zero,
    #[choice("first-ipv4")]
    FirstIpv4,
    #[choice("last-ipv4")]
    LastIpv4,
    #[choice("first-ipv6")]
    FirstIpv6,
    #[choice("last-ipv6")]
    LastIpv6,
}

#[derive(Choice, Clone, Copy)]
enum Protocol {
    Any,
    Tcp,
    Udp,
    Ipv6,
    Esp,
    Ah,
    Gre,
    Igmp,
    Vrrp,
}

fn given(text: &Option<String>) -> Option<&str> {
    text.as_deref().filter(|text| !text.is_empty())
}

impl Rule {
    pub fn objection(&self, direction: Option<Direction>) -> Option<&'static str> {
        self.rule?;
        if !matches!(direction, None | Some(Direction::In | Direction::Out)) {
            Some("a rule's `direction` is `in` or `out`")
        } else if given(&self.interface).is_some() && direction.is_none() {
            Some("`interface` needs `direction`")
        } else if given(&self.interface_in).and(given(&self.interface_out)).is_some() && !self.route
        {
            Some("`interface_in` and `interface_out` go together only with `route: true`")
        } else {
            None
        }
    }

    /// Whether ufw has noted this very rule, for each family that it is for. ufw tidies addresses and
    /// ports first, so `false` says nothing.
    pub fn is_among(&self, saved: &Saved, direction: Option<Direction>) -> bool {
        let addresses =
            [&self.to_ip, &self.from_ip].map(|it| Some(&**it).filter(|it| *it != "any"));
        let has = |mark| addresses.iter().flatten().any(|address| address.contains(mark));
        let has_six = saved.setting("IPV6") == "yes";
        if has(':') && !has_six {
            return false;
        }
        let is_for = [!has(':'), has(':') || !has('.') && has_six];
        let is_noted = |family: usize| {
            let addresses = addresses.map(|it| it.unwrap_or(["0.0.0.0/0", "::/0"][family]));
            self.note(addresses, direction).is_some_and(|note| saved.rules[family].contains(&note))
        };
        (0..2).filter(|family| is_for[*family]).all(is_noted)
    }

    /// The line that ufw keeps of a simple rule.
    fn note(&self, [to, from]: [&str; 2], direction: Option<Direction>) -> Option<String> {
        let others = [&self.name, &self.interface_in, &self.interface_out];
        if self.delete
            || self.route
            || self.insert.is_some()
            || others.iter().any(|it| it.is_some())
        {
            return None;
        }
        let verdict = self.rule?.to_string() + if self.log { "_log" } else { "" };
        let protocol = self.proto.unwrap_or(Protocol::Any);
        let [to_port, from_port] =
            [&self.to_port, &self.from_port].map(|port| given(port).unwrap_or("any"));
        let mut note = format!("{verdict} {protocol} {to_port} {to} {from_port} {from} ");
        note += &direction.unwrap_or(Direction::In).to_string();
        note.extend(given(&self.interface).map(|name| format!("_{name}")));
        note.extend(given(&self.comment).map(|text| format!(" comment={}", hex::encode(text))));
        Some(note)
    }

    /// ufw has no number for the place after the last rule.
    fn place(&self, [four, six]: [i64; 2]) -> Option<i64> {
        let insert = self.insert.filter(|_| !self.delete)?;
        let origin = match self.insert_relative_to {
            Origin::Zero => return Some(insert),
            Origin::FirstIpv4 => 1,
            Origin::LastIpv4 => four.max(1),
            Origin::FirstIpv6 => four + 1,
            Origin::LastIpv6 => four + six.max(1),
        };
        Some(insert.saturating_add(origin)).filter(|place| *place <= four + six)
    }

    /// Adds the rule's words to `ufw`. `counts` are the numbers of rules for IPv4 and IPv6.
    pub fn words(
        &self,
        ufw: Command,
        direction: Option<Direction>,
        counts: [i64; 2],
    ) -> Option<Command> {
        let side =
            |word, interface| given(interface).into_iter().flat_map(move |name| [word, "on", name]);
        let command = ufw
            .flag("route", self.route)
            .flag("delete", self.delete)
            .option("insert", self.place(counts))
            .arg(self.rule?.to_string())
            .args(direction.map(|direction| direction.to_string()))
            .option("on", given(&self.interface))
            .args(side("in", &self.interface_in).chain(side("out", &self.interface_out)))
            .flag("log", self.log)
            .option("from", Some(&self.from_ip).filter(|address| !address.is_empty()))
            .option("port", given(&self.from_port))
            .option("to", Some(&self.to_ip).filter(|address| !address.is_empty()))
            .option("port", given(&self.to_port))
            .option("proto", self.proto)
            .option("app", given(&self.name))
            .option("comment", given(&self.comment));
        Some(command)
    }
}
