//! What a run does to hosts: the workload, check mode, drift, and the example fleet's role.

use converge_test_support::Result;
use converge_test_support::lab::expect_same;

use crate::scene::{DRIFT, Expect, Scene, path_of};

crate::tests![
    the_workload_converges_without_python_and_verify_finds_drift,
    check_mode_leaves_a_host_as_it_was,
    the_common_role_converges,
    a_bind_mounted_file_is_written_in_place,
];

const HOST: &str = "web1";

fn the_workload_converges_without_python_and_verify_finds_drift() -> Result {
    let (scene, workload) = (Scene::new(&[HOST])?, path_of("tests/workload/site.yml"));
    assert_eq!(scene.lab.sh(HOST, "find /usr/bin /usr/local/bin -name 'python*'")?, "");
    scene.converge(&[&workload])?.exits(0).counts(HOST, "ok=102 changed=70");
    // One for the facts, one for the first site's reads, one for each site's command and one to note the
    // run. On a busy machine some answers age before their turn, and are asked for again.
    for (flag, expected) in [("--no-lock", 12..=60), ("--no-lookahead", 102..=102)] {
        let converged = scene.converge(&[&workload, "-vvv", flag])?;
        let round_trips = converged.exits(0).counts(HOST, "ok=101 changed=0").round_trips();
        assert!(expected.contains(&round_trips), "{flag}: {round_trips}");
    }
    scene.converge(&["verify", &workload])?.exits(0).counts(HOST, "changed=0");

    scene.lab.sh(HOST, "echo PORT=1 >/srv/golf/.env")?;
    let drift = scene.converge(&["verify", &workload])?;
    drift
        .exits(DRIFT)
        .counts(HOST, "changed=1")
        .says(".env: the content differs")
        .never_says("PORT=");
    scene.converge(&["verify", &workload, "--diff"])?.says("-PORT=1").says("+PORT=8007");
    assert_eq!(scene.lab.sh(HOST, "cat /srv/golf/.env")?, "PORT=1\n");
    scene.converge(&[&workload])?.exits(0).counts(HOST, "changed=1");
    assert_eq!(scene.lab.sh(HOST, "cat /srv/golf/.env")?, "PORT=8007\n");
    Ok(())
}

fn check_mode_leaves_a_host_as_it_was() -> Result {
    let scene = Scene::new(&[HOST])?;
    scene.lab.sh(HOST, "echo old >/etc/changed; touch /etc/removed /etc/chmodded; useradd gone")?;
    let before = scene.every_file(HOST)?;
    assert!(before.iter().any(|line| line.ends_with(" /etc/resolv.conf")));

    let check = |arguments: &[&str]| scene.converge(&[arguments, &["--check", "--diff"]].concat());
    check(&["every-change.yaml"])?.exits(0).counts(HOST, "ok=13 changed=13 skipped=1");
    let (site, fleet) = (path_of("playbooks/site.yaml"), path_of("tests/lab/fleet.ini"));
    check(&[&site, "-i", &fleet])?.exits(0).counts(HOST, "changed=7");
    check(&[&path_of("tests/workload/site.yml")])?.says("changed: [web1]");
    expect_same("check mode changed the host", &before, &scene.every_file(HOST)?)?;
    assert_eq!(scene.lab.sh(HOST, "systemctl is-active systemd-logind")?, "active\n");
    Ok(())
}

fn the_common_role_converges() -> Result {
    let scene = Scene::new(&[HOST])?;
    let (site, fleet) = (path_of("playbooks/site.yaml"), path_of("tests/lab/fleet.ini"));
    let site = [&site, "-i", &fleet, "-t", "proxmox_sp"];
    scene.converge(&site)?.exits(0).says("RUNNING HANDLER").counts(HOST, "changed=9");
    let state = "tail -n 1 /etc/resolv.conf; readlink -f /etc/localtime; command -v jq
                 grep ^server /etc/chrony/sources.d/common.sources; ps -o args= -C chronyd | uniq";
    assert_eq!(
        scene.lab.sh(HOST, state)?,
        "nameserver 127.0.0.53\n/usr/share/zoneinfo/America/Sao_Paulo\n/usr/bin/jq\n\
         server ntp1.example iburst prefer\nserver ntp2.example iburst prefer\n\
         /usr/sbin/chronyd -x -F 1\n"
    );
    scene.converge(&site)?.exits(0).never_says("RUNNING HANDLER").counts(HOST, "changed=0");
    scene.converge(&[&["verify"], &site[..]].concat())?.exits(0);
    Ok(())
}

fn a_bind_mounted_file_is_written_in_place() -> Result {
    let scene = Scene::new(&[HOST])?;
    scene
        .lab
        .sh(HOST, "seq 100 >/srv/real; touch /etc/mounted; mount --bind /srv/real /etc/mounted")?;
    let names = scene.lab.sh(HOST, "ls -A /etc")?;
    scene.converge(&["bind-mount.yaml"])?.exits(0).counts(HOST, "changed=2");
    let state = "cat /srv/real; stat -c %a /srv/real; tail -n 1 /etc/hosts";
    assert_eq!(scene.lab.sh(HOST, state)?, "short\n640\n127.0.0.9 added\n");
    assert_eq!(scene.lab.sh(HOST, "ls -A /etc")?, names);
    scene.converge(&["bind-mount.yaml"])?.exits(0).counts(HOST, "changed=0");
    Ok(())
}
