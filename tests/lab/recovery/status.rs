//! `converge status` and `converge blame` over SSH.

use converge_test_support::Result;

use super::HOST;
use crate::scene::{Expect, Scene, UNREACHABLE};

crate::tests![status_and_blame_find_what_any_login_has_applied];

fn status_and_blame_find_what_any_login_has_applied() -> Result {
    let scene = Scene::new(&[HOST])?;
    let as_user = |user: &str, words: &[&str]| {
        scene.converge(&[words, &["-e", &format!("ansible_user={user}")]].concat())
    };
    scene.converge(&["status"])?.exits(0).says("never");
    scene.lab.sh(HOST, "[ ! -e /var/lib/converge ]")?;

    let tasks = "become: true
        tasks: [{name: Set it, copy: {dest: /srv/setting, content: one, mode: '0600'}}]";
    let play = scene.play(tasks)?;
    as_user("lab-admin", &[&play])?.exits(0).counts(HOST, "changed=1");
    as_user("lab-admin", &[&play, "--tags", "all"])?.exits(0).counts(HOST, "changed=0");
    let status = scene.converge(&["status", "--output", "json", "-vvv"])?;
    assert_eq!(status.exits(0).says(r#"["--tags","all""#).says(r#""edited":[]"#).round_trips(), 2);

    scene.lab.sh(
        HOST,
        "sleep 1; echo two >/srv/setting; touch /run/reboot-required /boot/vmlinuz-999.1",
    )?;
    for (user, flag) in [("root", "--no-helper"), ("lab-admin", "--no-lock")] {
        as_user(user, &["status", flag])?
            .exits(0)
            .says("edited: /srv/setting (content)")
            .says("reboot: /run/reboot-required exists")
            .says("reboot: kernel 999.1 is installed");
        let blame = as_user(user, &["blame", HOST, "/srv/setting", flag])?;
        blame.exits(0).says("Edited since").says("task: Set it").says("play.yaml:");
    }
    as_user("lab-user", &["status"])?.exits(0).says("unknown").says("`root` cannot be read");

    scene.lab.sh(HOST, "systemctl stop ssh")?;
    let metrics = scene.write("fleet.prom", "")?;
    scene.converge(&["status", "--prometheus", &metrics])?.exits(UNREACHABLE).says("unreachable");
    assert!(std::fs::read_to_string(metrics)?.contains("converge_host_up{host=\"web1\"} 0\n"));
    Ok(())
}
