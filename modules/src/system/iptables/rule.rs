//! A rule, in the words of iptables' command line.
//!
//! iptables finds a rule only with its matches in the same order, so that order is Ansible's.

use super::Family;
use crate::prelude::*;

#[derive(Params)]
#[params(
    together("match_set", "match_set_flags"),
    exclusive("set_dscp_mark", "set_dscp_mark_class")
)]
pub struct Rule {
    /// The protocol, such as `tcp`. Here and in the other tests, a leading `!` turns the test around.
    protocol: Option<String>,
    /// The source address or network.
    source: Option<String>,
    /// The destination address or network.
    destination: Option<String>,
    /// Extensions to load. Those that other parameters need are loaded anyway.
    r#match: Vec<String>,
    /// The TCP flags to look at, and those among them that must be set.
    tcp_flags: Option<TcpFlags>,
    /// What to do with a packet that matches: a target such as `ACCEPT`, or a chain.
    jump: Option<String>,
    /// Where `jump: TEE` sends its copies.
    gateway: Option<String>,
    /// The text before each message. Implies `jump: LOG`.
    log_prefix: Option<String>,
    /// The messages' level, by name or from 0 to 7. Implies `jump: LOG`.
    log_level: Option<String>,
    /// The new destination, for `jump: DNAT`.
    to_destination: Option<String>,
    /// Several destination ports or ranges.
    destination_ports: Vec<String>,
    /// The new source, for `jump: SNAT`.
    to_source: Option<String>,
    /// A chain to go on in, without coming back.
    goto: Option<String>,
    /// The interface on which packets arrive.
    in_interface: Option<String>,
    /// The interface on which packets leave.
    out_interface: Option<String>,
    /// Match only the later fragments of a packet; with `!`, all but those.
    fragment: Option<String>,
    /// A new rule's counts of packets and bytes.
    set_counters: Option<String>,
    /// The source port, or a range such as `1000:2000`.
    source_port: Option<String>,
    /// The destination port, or a range.
    destination_port: Option<String>,
    /// The new port or range, for `jump: REDIRECT` and its kin.
    to_ports: Option<String>,
    /// The number that `jump: DSCP` marks packets with.
    set_dscp_mark: Option<String>,
    /// The class that `jump: DSCP` marks packets with.
    set_dscp_mark_class: Option<String>,
    /// Whether to match only packets that open a TCP connection, or only the others.
    #[param(default = "ignore")]
    syn: Syn,
    /// The connection's states, such as `ESTABLISHED`.
    ctstate: Vec<String>,
    /// A range of source addresses.
    src_range: Option<String>,
    /// A range of destination addresses.
    dst_range: Option<String>,
    /// The name of an ipset.
    match_set: Option<String>,
    /// What to look up in the ipset: `src`, `dst`, or two of them with a comma.
    match_set_flags: Option<String>,
    /// The highest rate at which packets match, such as `5/second`.
    limit: Option<String>,
    /// How many packets match before `limit` sets in.
    limit_burst: Option<String>,
    /// The user who sends the packet.
    uid_owner: Option<String>,
    /// The group that sends the packet.
    gid_owner: Option<String>,
    /// The error to answer with. Implies `jump: REJECT`.
    reject_with: Option<String>,
    /// The ICMP type, by name or number.
    icmp_type: Option<String>,
    /// A note to keep with the rule.
    comment: Option<String>,
}

#[derive(Params)]
struct TcpFlags {
    /// The flags to look at.
    flags: Vec<String>,
    /// Those that must be set.
    flags_set: Vec<String>,
}

#[derive(Choice, Clone, Copy, PartialEq, Eq)]
enum Syn {
    Ignore,
    Match,
    Negate,
}

struct Words<'a> {
    all: Vec<String>,
    /// The extensions that the task loads itself.
    loaded: &'a [String],
}

impl Words<'_> {
    fn push<const N: usize>(&mut self, words: [&str; N]) {
        self.all.extend(words.map(String::from));
    }

    /// An option whose value may start with `!`.
    fn test(&mut self, option: &str, value: &Option<String>) {
        match value.as_deref().map(|value| (value, value.strip_prefix('!'))) {
            Some((_, Some(negated))) => self.push(["!", option, negated.trim_start()]),
            Some((value, None)) => self.push([option, value]),
            None => {}
        }
    }

    fn text(&mut self, option: &str, value: Option<&str>) {
        if let Some(value) = value {
            self.push([option, value]);
        }
    }

    fn list(&mut self, option: &str, values: &[String]) {
        self.test(option, &(!values.is_empty()).then(|| values.join(",")));
    }

    fn has_loaded(&self, extension: &str) -> bool {
        self.loaded.iter().any(|name| name == extension)
    }

    fn load(&mut self, extension: &str, is_needed: bool) {
        if is_needed && !self.has_loaded(extension) {
            self.push(["-m", extension]);
        }
    }
}

impl Rule {
    fn logs(&self) -> bool {
        self.log_prefix.is_some() || self.log_level.is_some()
    }

    fn target(&self) -> Option<&str> {
        let marks = self.set_dscp_mark.is_some() || self.set_dscp_mark_class.is_some();
        self.jump.as_deref().or(self.logs().then_some("LOG")).or(marks.then_some("DSCP"))
    }

    pub fn objection(&self) -> Option<&'static str> {
        let tees = self.target().is_some_and(|target| target.eq_ignore_ascii_case("TEE"));
        if self.logs() && self.target() != Some("LOG") {
            Some("`log_prefix` and `log_level` need `jump: LOG`")
        } else if tees != self.gateway.is_some() {
            Some("`jump: TEE` and `gateway` need each other")
        } else if self
            .tcp_flags
            .as_ref()
            .is_some_and(|tcp| tcp.flags.is_empty() != tcp.flags_set.is_empty())
        {
            Some("`tcp_flags` needs both `flags` and `flags_set`, which may be `NONE`")
        } else {
            None
        }
    }

    /// The options for a rule that is being added, which `--check` would refuse.
    pub fn counters(&self) -> Vec<&str> {
        let counts = self.set_counters.iter().flat_map(|text| text.split([' ', ',']));
        self.set_counters.iter().map(|_| "-c").chain(counts).collect()
    }

    pub fn words(&self, family: Family) -> Vec<String> {
        let mut words = Words { all: Vec::new(), loaded: &self.r#match };
        words.test("-p", &self.protocol);
        words.test("-s", &self.source);
        words.test("-d", &self.destination);
        for name in &self.r#match {
            words.push(["-m", name]);
        }
        if let Some(tcp) = self.tcp_flags.as_ref().filter(|tcp| !tcp.flags.is_empty()) {
            words.push(["--tcp-flags", &tcp.flags.join(","), &tcp.flags_set.join(",")]);
        }
        self.add_target_and_ports(&mut words);
        self.add_extensions(&mut words);
        words.text(
            "-j",
            self.reject_with.as_ref().filter(|_| self.jump.is_none()).map(|_| "REJECT"),
        );
        words.test("--reject-with", &self.reject_with);
        words.test(
            if family == Family::Ipv6 { "--icmpv6-type" } else { "--icmp-type" },
            &self.icmp_type,
        );
        words.load("comment", self.comment.is_some());
        words.text("--comment", self.comment.as_deref());
        words.all
    }

    fn add_target_and_ports(&self, words: &mut Words) {
        words.text("-j", self.target());
        words.test("--gateway", &self.gateway);
        words.text("--log-prefix", self.log_prefix.as_deref());
        words.test("--log-level", &self.log_level);
        words.test("--to-destination", &self.to_destination);
        words.load("multiport", !self.destination_ports.is_empty());
        words.list("--dports", &self.destination_ports);
        words.test("--to-source", &self.to_source);
        words.test("-g", &self.goto);
        words.test("-i", &self.in_interface);
        words.test("-o", &self.out_interface);
        match self.fragment.as_deref() {
            Some(value) if value.starts_with('!') => words.push(["!", "-f"]),
            Some(value) if Value::from(value).to_flag() != Some(false) => words.push(["-f"]),
            _ => {}
        }
        words.test("--source-port", &self.source_port);
        words.test("--destination-port", &self.destination_port);
        words.test("--to-ports", &self.to_ports);
        words.test("--set-dscp", &self.set_dscp_mark);
        words.test("--set-dscp-class", &self.set_dscp_mark_class);
        match self.syn {
            Syn::Match => words.push(["--syn"]),
            Syn::Negate => words.push(["!", "--syn"]),
            Syn::Ignore => {}
        }
    }

    fn add_extensions(&self, words: &mut Words) {
        let has_old_state = words.has_loaded("state") && !words.has_loaded("conntrack");
        words.load("conntrack", !self.ctstate.is_empty() && !has_old_state);
        words.list(if has_old_state { "--state" } else { "--ctstate" }, &self.ctstate);
        words.load("iprange", self.src_range.is_some() || self.dst_range.is_some());
        words.test("--src-range", &self.src_range);
        words.test("--dst-range", &self.dst_range);
        words.load("set", self.match_set.is_some());
        words.test("--match-set", &self.match_set);
        words.all.extend(self.match_set_flags.clone());
        words.load("limit", self.limit.is_some() || self.limit_burst.is_some());
        words.test("--limit", &self.limit);
        words.test("--limit-burst", &self.limit_burst);
        for (option, owner) in [("--uid-owner", &self.uid_owner), ("--gid-owner", &self.gid_owner)]
        {
            words.load("owner", owner.is_some());
            words.test(option, owner);
        }
    }
}
