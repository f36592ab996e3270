//! The names by which storage networks know the host.

use crate::facts::collector::{Collector, field};
use crate::prelude::*;

const INITIATOR: &str = "/etc/iscsi/initiatorname.iscsi";
const NVME_NAME: &str = "/etc/nvme/hostnqn";

pub const ISCSI: Collector = Collector::new("iscsi", |host| {
    map! { "iscsi_iqn" => field(host.text(INITIATOR), '=', "InitiatorName").unwrap_or_default() }
})
.files(INITIATOR);

pub const NVME: Collector = Collector::new("nvme", |host| {
    let name = host.text(NVME_NAME).lines().find(|line| line.starts_with("nqn."));
    map! { "hostnqn" => name.unwrap_or_default() }
})
.files(NVME_NAME);

pub const FIBRE_CHANNEL: Collector = Collector::new("fibre_channel_wwn", |host| {
    let port = |name| host.text(&format!("/sys/class/fc_host/{name}/port_name"));
    let ports = host.names_in("/sys/class/fc_host").into_iter().map(port);
    map! { "fibre_channel_wwn" => ports.map(|name| name.trim_start_matches("0x")).collect::<Value>() }
})
.files("/sys/class/fc_host/*/port_name");
