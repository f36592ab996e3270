//! Several hosts at once: batches, and hosts that are down.

use std::fs;

use converge_test_support::Result;

use crate::scene::{Expect, HOST_FAILED, Scene, UNREACHABLE};

crate::tests![
    serial_finishes_each_host_and_stops_at_a_failure,
    a_dead_host_is_reported_while_the_others_finish,
    a_host_that_dies_during_a_task_is_unreachable,
];

fn serial_finishes_each_host_and_stops_at_a_failure() -> Result {
    let scene = Scene::new(&["web1", "web2", "web3"])?;
    let log = scene.sandbox.out().join("order");
    let rollout = |variables: &str| {
        fs::write(&log, "")?;
        scene.converge(&["serial.yaml", "-e", &format!("log={} {variables}", log.display())])
    };

    rollout("release=1 broken=nobody")?.exits(0);
    assert_eq!(
        fs::read_to_string(&log)?,
        "web1 task\nweb1 handler\nweb2 task\nweb2 handler\nweb3 task\nweb3 handler\n"
    );

    rollout("release=2 broken=web2")?.exits(HOST_FAILED).counts("web2", "failed=1");
    assert_eq!(fs::read_to_string(&log)?, "web1 task\nweb1 handler\nweb2 task\n");
    assert_eq!(scene.lab.sh("web3", "cat /etc/release")?, "1\n");
    Ok(())
}

fn a_dead_host_is_reported_while_the_others_finish() -> Result {
    let scene = Scene::new(&["web1", "dead", "web3"])?;
    scene.converge(&["ping"])?.exits(0).says("web1").says("dead").says("web3");

    scene.lab.sh("dead", "systemctl stop ssh")?;
    let refused = format!("cannot connect to {} port 22", scene.lab.address("dead")?);
    scene.converge(&["ping"])?.exits(UNREACHABLE).says(&refused);
    scene.converge(&["ping", "-t", "web1"])?.exits(0).never_says("web3");

    let run = scene.converge(&["whoami.yaml"])?;
    run.exits(UNREACHABLE).says(&refused).counts("dead", "ok=0 unreachable=1");
    run.counts("web1", "ok=2 unreachable=0").counts("web3", "ok=2 unreachable=0");
    Ok(())
}

fn a_host_that_dies_during_a_task_is_unreachable() -> Result {
    let scene = Scene::new(&["web1", "dying"])?;
    let run = scene.converge(&["cut-off.yaml"])?;
    run.exits(UNREACHABLE).counts("dying", "ok=0 unreachable=1").counts("web1", "ok=1");
    Ok(())
}
