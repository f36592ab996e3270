//! What `resume` asks of a host.

use converge_test_support::Result;

use super::HOST;
use crate::scene::{Expect, HOST_FAILED, Scene, UNREACHABLE};

crate::tests![
    resume_checks_the_machine_and_what_has_happened_to_it,
    resume_checks_a_machine_that_is_reached_another_way,
    resume_checks_accounts_and_mounts
];

const REFUSED: i32 = 1;

fn resume_checks_the_machine_and_what_has_happened_to_it() -> Result {
    let scene = Scene::new(&[HOST, "web2"])?;
    let names = scene.inventory_of(&[("app", HOST)])?;
    let play = scene.play(
        "tasks:
          - copy: {dest: /srv/first, content: x}
          - service: {name: systemd-logind, state: stopped}
          - command: test -e /srv/mended
          - copy: {dest: /srv/last, content: x}",
    )?;
    let fail = || {
        scene.lab.sh(HOST, "rm -f /srv/*")?;
        scene.bare(&["-i", &names, &play])?.exits(HOST_FAILED);
        scene.lab.sh(HOST, "touch /srv/mended").map(drop)
    };
    let refuses = |reason: &str| {
        scene.bare(&["resume"])?.exits(REFUSED).says(reason);
        scene.lab.sh(HOST, "[ ! -e /srv/last ]").map(drop)
    };
    let elsewhere = |arguments: &[&str]| {
        let mut command = scene.command(arguments);
        command.args(["-t", HOST]).env("XDG_STATE_HOME", scene.sandbox.out());
        scene.sandbox.run(&mut command).map(|output| _ = output.exits(0))
    };

    fail()?;
    scene.inventory_of(&[("app", "web2")])?;
    refuses("app is not the machine that it was")?;
    scene.inventory_of(&[("app", HOST)])?;
    scene.lab.sh(HOST, "systemctl start systemd-logind")?;
    refuses("the unit systemd-logind on app is no longer as")?;
    scene.lab.sh(HOST, "systemctl stop systemd-logind; mv /var/lib/converge /root/")?;
    refuses("app has no journal of the run")?;
    scene.lab.sh(HOST, "mv /root/converge /var/lib/")?;
    scene.bare(&["resume"])?.exits(0);

    fail()?;
    scene.converge(&["undo", "-t", HOST])?.exits(0);
    refuses("`converge undo` has changed")?;
    fail()?;
    elsewhere(&["undo"])?;
    refuses("the run has been undone on app")?;
    fail()?;
    elsewhere(
        &[&scene.write("other.yaml", "[{hosts: all, tasks: [command: touch /srv/other]}]")?],
    )?;
    refuses("the later run")?;

    // The command cuts its own connection.
    let cut = "echo ran >>/srv/log; pkill -KILL -f 'sshd: roo[t]'; sleep 1";
    let play = scene.play(&format!("tasks: [{{name: Cut, shell: \"{cut}\"}}]"))?;
    scene.bare(&["-i", &names, &play])?.exits(UNREACHABLE);
    refuses("the outcome of `Cut` on app is unknown")?;
    scene.bare(&["resume", "--skip-unknown"])?.exits(0);
    assert_eq!(scene.lab.sh(HOST, "cat /srv/log")?, "ran\n");
    Ok(())
}

fn resume_checks_a_machine_that_is_reached_another_way() -> Result {
    let scene = Scene::new(&[HOST, "web2"])?;
    let names = scene.inventory_of(&[("app", HOST)])?;
    let play = scene.play(
        "tasks:
          - {command: 'true', vars: {ansible_user: lab-admin}}
          - command: test -e /srv/mended",
    )?;
    scene.bare(&["-i", &names, &play])?.exits(HOST_FAILED);
    for host in [HOST, "web2"] {
        scene.lab.sh(host, "touch /srv/mended; usermod --expiredate 1 lab-admin")?;
    }
    scene.bare(&["resume"])?.exits(0);

    scene.lab.sh(HOST, "rm /srv/mended; usermod --expiredate '' lab-admin")?;
    scene.bare(&["-i", &names, &play])?.exits(HOST_FAILED);
    scene.inventory_of(&[("app", "web2")])?;
    scene.bare(&["resume"])?.exits(REFUSED).says("app is not the machine that it was");
    Ok(())
}

fn resume_checks_accounts_and_mounts() -> Result {
    let scene = Scene::new(&[HOST])?;
    let play = scene.play(
        "tasks:
          - user: {name: app, shell: /bin/bash}
          - mount: {path: /srv/fast, src: none, fstype: tmpfs, state: mounted}
          - user: {name: salted, password: \"{{ 'word' | password_hash('sha512') }}\"}
          - command: test -e /srv/mended",
    )?;
    let edits =
        [("umount /srv/fast", "the mount /srv/fast"), ("usermod -s /bin/sh app", "the user app")];
    scene.converge(&[&play])?.exits(HOST_FAILED);
    for (edit, what) in edits {
        scene.lab.sh(HOST, edit)?;
        scene.bare(&["resume"])?.exits(REFUSED).says(&format!("{what} on {HOST} is no longer as"));
    }
    // The new salt of each run is no drift.
    scene.converge(&[&play])?.exits(HOST_FAILED);
    scene.lab.sh(HOST, "touch /srv/mended")?;
    scene.bare(&["resume"])?.exits(0);
    Ok(())
}
