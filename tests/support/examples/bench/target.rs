//! The ways to a lab host: straight, or through a slow network.

use std::fs;
use std::time::Duration;

use converge_test_support::Result;
use converge_test_support::lab::Lab;
use converge_test_support::relay::Relay;

const FAR_ROUND_TRIP: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, PartialEq)]
pub enum Distance {
    Near,
    Far,
}

#[derive(Clone)]
pub struct Target<'a> {
    pub lab: &'a Lab,
    pub host: &'a str,
    pub address: String,
    pub port: u16,
    relay: Option<Relay>,
}

impl<'a> Target<'a> {
    /// A far one counts round trips, and so serves one run.
    pub fn new(lab: &'a Lab, host: &'a str, distance: Distance) -> Result<Self> {
        let address = lab.address(host)?;
        if distance == Distance::Near {
            return Ok(Self { lab, host, address, port: 22, relay: None });
        }
        let relay = Relay::to(&format!("{address}:22"), FAR_ROUND_TRIP)?;
        let known = fs::read_to_string(lab.file("known_hosts"))?;
        let key = known.lines().find_map(|line| line.strip_prefix(&format!("{address} ")));
        let line = format!("[127.0.0.1]:{} {}\n", relay.port, key.unwrap_or_default());
        fs::write(lab.file("known_hosts"), format!("{known}{line}"))?;
        Ok(Self { lab, host, address: "127.0.0.1".into(), port: relay.port, relay: Some(relay) })
    }

    pub fn round_trips(&self) -> Option<u64> {
        self.relay.as_ref().map(Relay::round_trips)
    }

    pub fn key(&self) -> String {
        self.lab.file("key").display().to_string()
    }

    pub fn known_hosts(&self) -> String {
        self.lab.file("known_hosts").display().to_string()
    }

    /// For OpenSSH's programs.
    pub fn ssh_options(&self) -> [String; 3] {
        [
            format!("-i{}", self.key()),
            format!("-oUserKnownHostsFile={}", self.known_hosts()),
            format!("-oPort={}", self.port),
        ]
    }

    pub fn login(&self) -> String {
        format!("root@{}", self.address)
    }

    pub fn inventory_line(&self) -> String {
        format!(
            "{} ansible_host={} ansible_port={} ansible_user=root ansible_ssh_private_key_file={} \
             ansible_ssh_common_args=-oUserKnownHostsFile={}\n",
            self.host,
            self.address,
            self.port,
            self.key(),
            self.known_hosts()
        )
    }
}
