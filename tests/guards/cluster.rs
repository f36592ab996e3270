//! The quorum, HA and the guests.

use serde_json::{Value, json};

use crate::node::Node;

fn votes(node: &Node, code: i32, present: u32, expected: u32) {
    let text = format!(
        "Expected votes:   {expected}\nTotal votes:      {present}\nQuorum:           {}  \n\n    \
         Nodeid      Votes Name\n0x00000001          1 192.0.2.11 (local)\n",
        expected / 2 + 1
    );
    node.answers("pvecm status", code, &text);
}

fn members(node: &Node, quorate: u32, online: &[u32]) {
    let mut status = vec![json!({"type": "cluster", "nodes": online.len(), "quorate": quorate})];
    status.extend(online.iter().map(|online| json!({"type": "node", "online": online})));
    node.pvesh("/cluster/status", &json!(status));
}

fn ha(node: &Node, entries: &[Value]) {
    node.pvesh("/cluster/ha/status/current", &json!(entries));
}

fn service(place: &str, state: &str) -> Value {
    json!({"type": "service", "sid": "vm:100", "node": place, "state": state, "request_state": "started"})
}

fn ha_nodes(node: &Node, own: &str, other: &str) {
    let status = json!({"manager_status": {"node_status": {"pve1": own, "pve2": other}}});
    node.pvesh("/cluster/ha/status/manager_status", &status);
}

fn clustered() -> Node {
    let node = Node::new();
    node.file("etc/pve/corosync.conf", "");
    votes(&node, 0, 3, 3);
    members(&node, 1, &[1, 1, 1]);
    ha(&node, &[]);
    ha_nodes(&node, "online", "online");
    node
}

#[test]
fn the_quorum_needs_every_node_and_every_vote() {
    Node::new().passes("quorum");
    let node = clustered();
    node.passes("quorum");

    members(&node, 1, &[1, 0, 1]);
    node.blocks("quorum", "Only 2 of 3 nodes");
    members(&node, 0, &[1, 1, 1]);
    node.blocks("quorum", "file system has no quorum");

    // A QDevice that is gone.
    members(&node, 1, &[1, 1]);
    votes(&node, 0, 2, 3);
    node.blocks("quorum", "2 of 3 votes");

    votes(&node, 2, 1, 3);
    node.blocks("quorum", "The cluster has no quorum");
    node.answers("pvecm status", 0, "Something else");
    node.blocks("quorum", "does not give the votes");
}

#[test]
fn a_guest_that_is_not_stopped_must_be_one_that_ha_moves() {
    let node = clustered();
    let machine = |status: Value| {
        node.pvesh("/nodes/pve1/qemu", &json!([{"vmid": 100, "name": "VM 100", "status": status}]));
    };
    node.pvesh("/nodes/pve1/lxc", &json!([]));
    machine(json!("stopped"));
    node.passes("guests");

    for status in ["running", "paused", "unknown"] {
        machine(json!(status));
        node.blocks("guests", "HA will not move them: vm:100");
    }
    node.passes("--stop-guests guests");
    ha(&node, &[service("pve1", "ignored")]);
    node.blocks("guests", "vm:100");
    ha(&node, &[service("pve1", "started")]);
    node.passes("guests");

    node.pvesh("/nodes/pve1/lxc", &json!([{"vmid": "100", "status": "running"}]));
    node.blocks("guests", "ct:100");
    machine(Value::Null);
    node.blocks("guests", "does not understand an answer");
    node.answers("pvesh get /nodes/pve1/qemu --output-format json", 0, "VMID NAME");
    node.blocks("guests", "does not answer in JSON");
    node.answers("pvesh get /nodes/pve1/qemu --output-format json", 255, "[]");
    node.blocks("guests", "exits with 255");
}

#[test]
fn ha_must_be_able_to_move_its_guests() {
    let node = clustered();
    ha(&node, &[service("pve1", "started")]);
    node.passes("spare");

    ha_nodes(&node, "online", "maintenance");
    node.blocks("spare", "No other node can take");
    ha_nodes(&node, "online", "online");

    for state in ["error", "freeze", "fence", "something-new"] {
        ha(&node, &[service("pve1", state)]);
        node.blocks("spare", &format!("in the state '{state}'"));
    }
    ha(&node, &[service("pve1", "started"), json!({"type": "fencing", "armed-state": "disarmed"})]);
    node.blocks("spare", "HA is disarmed");

    ha(&node, &[service("pve2", "started")]);
    votes(&node, 0, 2, 2);
    node.blocks("spare", "HA would reset the others");
    ha(&node, &[]);
    node.passes("spare");
}

#[test]
fn only_one_node_is_drained() {
    let node = clustered();
    node.file("drained", "pve1\n");
    node.passes("spare");
    node.file("drained", "pve2\n");
    node.blocks("spare", "left pve2 drained");
    node.passes("--finishing pve2 spare");
}

#[test]
fn a_drain_and_a_return_wait_for_the_guests() {
    let node = clustered();
    ha(&node, &[service("pve1", "migrate")]);
    node.blocks("empty", "have not left: vm:100");
    node.blocks("in-service", "still moving vm:100");

    let mut frozen = service("pve1", "freeze");
    frozen["request_state"] = json!("stopped");
    ha(&node, &[frozen, service("pve2", "started")]);
    node.passes("empty in-service");
    ha_nodes(&node, "maintenance", "online");
    node.blocks("in-service", "does not use the node");
}
