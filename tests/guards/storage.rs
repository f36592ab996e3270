//! DRBD, LINSTOR and Ceph.

use serde_json::{Value, json};

use crate::node::Node;

const DRBD: &str = "drbdsetup status --json";
const LINSTOR: &str = "linstor -m --output-version v1 node list";
const DISK: &str = "/devices/0";
const PEER: &str = "/connections/0";
const PEER_DISK: &str = "/connections/0/peer_devices/0";

/// A healthy resource with two copies, apart from these fields of one of its parts.
fn resource(part: &str, fields: &Value) -> Value {
    let mut resource = json!({
        "name": "pm-1", "role": "Secondary", "suspended": false,
        "devices": [{"disk-state": "UpToDate", "client": false, "quorum": true}],
        "connections": [{
            "name": "pve2", "connection-state": "Connected", "peer-role": "Primary",
            "peer_devices": [
                {"replication-state": "Established", "peer-disk-state": "UpToDate", "peer-client": false}
            ],
        }],
    });
    for (key, value) in fields.as_object().unwrap() {
        resource.pointer_mut(part).unwrap()[key] = value.clone();
    }
    json!([resource])
}

#[test]
fn drbd_passes_only_in_states_known_to_be_good() {
    let node = Node::new();
    for (part, fields) in [
        ("", json!({})),
        (DISK, json!({"disk-state": "Diskless", "client": true})),
        (PEER_DISK, json!({"peer-disk-state": "Diskless", "peer-client": true})),
        (PEER_DISK, json!({"replication-state": "VerifyS"})),
    ] {
        node.json(DRBD, &resource(part, &fields));
        node.passes("drbd");
    }
    for (part, fields, reason) in [
        (DISK, json!({"disk-state": "Diskless"}), "its disk is Diskless"),
        (DISK, json!({"disk-state": "Detaching"}), "its disk is Detaching"),
        (DISK, json!({"disk-state": null}), "does not understand"),
        (DISK, json!({"quorum": false}), "no quorum"),
        (PEER, json!({"connection-state": "StandAlone"}), "pve2 is StandAlone"),
        (PEER_DISK, json!({"peer-disk-state": "Diskless"}), "the disk on pve2 is Diskless"),
        (PEER_DISK, json!({"peer-disk-state": "Outdated"}), "the disk on pve2 is Outdated"),
        (PEER_DISK, json!({"replication-state": "SyncSource"}), "is SyncSource"),
        ("", json!({"suspended": true}), "suspended"),
        ("", json!({"devices": []}), "no volume"),
    ] {
        node.json(DRBD, &resource(part, &fields));
        node.blocks("drbd", reason);
    }
}

#[test]
fn drbd_may_be_silent_only_where_it_has_no_resources() {
    let node = Node::new();
    node.file("etc/drbd.d/linstor-resources.res", "");
    node.answers(DRBD, 20, "");
    node.passes("drbd");
    node.answers(DRBD, 124, "");
    node.blocks("drbd", "exits with 124");

    node.file("var/lib/linstor.d/pm-1.res", "");
    node.answers(DRBD, 20, "");
    node.blocks("drbd", "exits with 20");
    node.json(DRBD, &json!([]));
    node.blocks("drbd", "pm-1 is not up");
}

#[test]
fn the_only_copy_of_a_disk_in_use_cannot_be_spared() {
    let node = Node::new();
    node.json(DRBD, &resource("", &json!({})));
    node.passes("spare");
    node.json(
        DRBD,
        &resource(PEER_DISK, &json!({"peer-disk-state": "Diskless", "peer-client": true})),
    );
    node.blocks("spare", "the only copy of pm-1");
    node.json(DRBD, &resource("", &json!({"connections": []})));
    node.passes("spare");
}

#[test]
fn every_satellite_must_be_online() {
    let node = Node::new();
    node.file("lib/systemd/system/linstor-satellite.service", "");
    node.pvesh("/storage", &json!([]));
    let nodes = |first: &str, status: &str| {
        json!([[
            {"name": first, "type": "COMBINED", "connection_status": "ONLINE"},
            {"name": "pve2", "type": "SATELLITE", "connection_status": status},
            {"name": "head", "type": "CONTROLLER", "connection_status": "NO_STLT_CONN"},
        ]])
    };
    node.json(LINSTOR, &nodes("pve1", "ONLINE"));
    node.passes("drbd");
    node.json(LINSTOR, &nodes("pve1", "VERSION_MISMATCH"));
    node.blocks("drbd", "pve2 is VERSION_MISMATCH. See `make pve-linstor-upgrade`");
    node.json(LINSTOR, &nodes("pve1", "CONNECTED"));
    node.blocks("drbd", "pve2 is CONNECTED");
    node.json(LINSTOR, &nodes("pve10", "ONLINE"));
    node.blocks("drbd", "does not know this node");
    node.json(LINSTOR, &json!([{"ret_code": i64::MIN / 2, "message": "Access denied"}]));
    node.blocks("drbd", "answers with an error: Access denied");
    node.answers(LINSTOR, 20, "");
    node.blocks("drbd", "exits with 20");

    // A node that another hand has set up may have the controller's address only in Proxmox's storage.
    node.pvesh("/storage", &json!([{"type": "drbd", "controller": "192.0.2.11"}]));
    node.json(&LINSTOR.replace(" -m", " --controllers 192.0.2.11 -m"), &nodes("pve1", "ONLINE"));
    node.passes("drbd");
}

#[test]
fn a_node_is_back_only_with_all_that_it_had() {
    let node = Node::new();
    node.file("before", "storage local\naddress 192.0.2.11/24\ngateway 192.0.2.1\ndrbd pm-1\n");
    let storage = |active: u32| json!([{"storage": "local", "active": active}]);
    let bridge_over = |port: &str| {
        json!([
            {"ifname": "vmbr0", "operstate": "UP", "linkinfo": {"info_kind": "bridge"},
             "addr_info": [{"local": "192.0.2.11", "prefixlen": 24, "scope": "global"}]},
            {"ifname": "port", "operstate": "UP", "master": "vmbr0", "linkinfo": {"info_kind": port}, "addr_info": []},
        ])
    };
    let parts = [
        (
            "pvesh get /nodes/pve1/storage --output-format json",
            storage(1),
            storage(0),
            "storage local",
        ),
        (
            "ip -json -details address show",
            bridge_over("bond"),
            bridge_over("tun"),
            "address 192.0.2.11/24",
        ),
        (
            "ip -json route show default",
            json!([{"gateway": "192.0.2.1"}]),
            json!([]),
            "gateway 192.0.2.1",
        ),
        (DRBD, resource("", &json!({})), json!([]), "drbd pm-1"),
    ];
    for (command, good, ..) in &parts {
        node.json(command, good);
    }
    node.passes("restored");
    for (command, good, bad, lost) in &parts {
        node.json(command, bad);
        node.blocks("restored", &format!("had '{lost}' before"));
        node.json(command, good);
    }
}

#[test]
fn ceph_must_be_healthy_and_able_to_do_without_the_node() {
    let node = Node::new();
    node.passes("ceph");
    node.file("etc/pve/ceph.conf", "");
    let flags = |flags: &str| node.json("ceph osd dump --format json", &json!({"flags": flags}));
    let health = |code: &str, severity: &str, muted: bool| {
        let check = json!({"severity": severity, "muted": muted, "summary": {"message": "text"}});
        let status = if muted { "HEALTH_OK" } else { severity };
        node.json("ceph health --format json", &json!({"status": status, "checks": {code: check}}));
    };

    flags("noout,sortbitwise");
    health("OSDMAP_FLAGS", "HEALTH_WARN", false);
    node.blocks("ceph", "OSDMAP_FLAGS");
    node.passes("--tolerate OSDMAP_FLAGS ceph");
    flags("nodown,noout,sortbitwise");
    node.blocks("--tolerate OSDMAP_FLAGS ceph", "the flag nodown");

    flags("sortbitwise");
    health("OSD_FULL", "HEALTH_ERR", false);
    node.blocks("--tolerate OSD_FULL ceph", "OSD_FULL");
    health("AUTH_INSECURE_SERVICE_TICKETS", "HEALTH_ERR", false);
    node.passes("--tolerate AUTH_INSECURE_SERVICE_TICKETS ceph");
    health("DAEMON_OLD_VERSION", "HEALTH_ERR", false);
    node.passes("--tolerate DAEMON_OLD_VERSION ceph");
    health("POOL_NO_REDUNDANCY", "HEALTH_WARN", true);
    node.passes("ceph");
    health("OSD_DOWN", "HEALTH_WARN", true);
    node.blocks("ceph", "OSD_DOWN");
    node.json("ceph health --format json", &json!({}));
    node.blocks("ceph", "does not understand");

    node.file("var/lib/ceph/osd/ceph-0/keyring", "");
    node.file("var/lib/ceph/osd/ceph-3/keyring", "");
    node.answers("ceph osd ok-to-stop 0 3", 0, "");
    node.passes("spare");
    node.answers("ceph osd ok-to-stop 0 3", 16, "");
    node.blocks("spare", "without osd 0 3");
    node.passes("--tolerate NOT_OK_TO_STOP spare");
}
