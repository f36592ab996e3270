//! Runs that lose their connection, are interrupted, or meet another run.

use converge_test_support::{Result, eventually};

use crate::scene::{Expect, HOST_FAILED, INTERRUPTED, Scene, UNREACHABLE};

crate::tests![
    a_lost_connection_is_reopened_and_no_command_runs_twice,
    timeouts_and_a_second_interrupt_kill_the_command,
    a_run_waits_for_the_lock_which_dies_with_its_holder,
    local_runs_and_runs_over_ssh_share_one_lock,
    slow_a_run_gives_up_on_the_lock_after_a_minute,
];

const HOST: &str = "web1";
const UNTIL_RELEASED: &str = "echo >>/run/begun; until [ -e /run/released ]; do sleep 0.1; done";

/// The arguments for a run that lasts until it is released.
fn hold<'a>(options: &[&'a str]) -> Vec<&'a str> {
    [&["exec", HOST], options, &["--", "sh", "-c", UNTIL_RELEASED]].concat()
}

fn a_lost_connection_is_reopened_and_no_command_runs_twice() -> Result {
    let scene = Scene::new(&[HOST])?;
    let relay = scene.relay(HOST)?;
    let (way, out) = (scene.through(&relay, HOST)?, scene.out_variable());

    // A cut is noticed at once. Silence is not, and leaves the run's own lock behind.
    for (fault, seconds) in
        [(&(|| relay.cut()) as &dyn Fn(), "seconds=0"), (&|| relay.silence(), "seconds=6")]
    {
        let run = scene.start(&["between.yaml", "-e", &way, "-e", &out, "-e", seconds])?;
        let paused = scene.sandbox.out().join("paused");
        eventually(|| Ok(paused.metadata()?))?;
        fault();
        std::fs::remove_file(paused)?;
        run.finish()?.exits(0);
        assert_eq!(scene.lab.sh(HOST, "cat /run/count; rm /run/count")?, "before\nafter\n");
    }

    let impatient = "ansible_ssh_args='-o ServerAliveInterval=1 -o ServerAliveCountMax=2' ansible_ssh_retries=3";
    for fault in [&(|| relay.cut()) as &dyn Fn(), &|| relay.silence()] {
        let run = scene.start(&hold(&["-e", &way, "-e", impatient]))?;
        scene.await_on(HOST, "test -e /run/begun")?;
        fault();
        run.finish()?.exits(UNREACHABLE).says("outcome unknown");
        assert_eq!(scene.lab.sh(HOST, "wc -l </run/begun; rm /run/begun")?, "1\n");
    }
    Ok(())
}

fn timeouts_and_a_second_interrupt_kill_the_command() -> Result {
    let scene = Scene::new(&[HOST])?;
    let left = || scene.lab.sh(HOST, "pgrep -a -x sleep | cut -d' ' -f2-; pkill -x sleep || :");
    let as_root = "ansible_user=lab-admin ansible_become=true";
    scene
        .converge(&["stubborn.yaml", "-e", as_root, "-e", "limit=2"])?
        .exits(HOST_FAILED)
        .says("Timed out");
    assert_eq!(left()?, "sleep 1000\n");

    let run = scene.start(&["stubborn.yaml", "-e", "limit=0"])?;
    scene.await_on(HOST, "pgrep -fx 'sleep 1003'")?;
    run.interrupt("Stopping")?;
    scene.lab.sh(HOST, "pgrep -fx 'sleep 1003'")?;
    run.interrupt("Killing")?;
    run.finish()?.exits(INTERRUPTED).says("outcome unknown").counts(HOST, "ok=1 failed=1");
    assert_eq!(left()?, "sleep 1000\n");

    for way in ["ansible_user=root", "ansible_ssh_executable=ssh"] {
        let run = scene.start(&hold(&["-e", way]))?;
        scene.await_on(HOST, "rm /run/begun")?;
        run.interrupt("Stopping")?;
        scene.lab.sh(HOST, "touch /run/released")?;
        run.finish()?.exits(INTERRUPTED).says("rc=0");
        scene.lab.sh(HOST, "rm /run/released")?;
    }
    Ok(())
}

fn a_run_waits_for_the_lock_which_dies_with_its_holder() -> Result {
    let scene = Scene::new(&[HOST])?;
    let holder = scene.start(&hold(&[]))?;
    scene.await_on(HOST, "test -e /run/begun")?;
    for unlocked in [
        &["whoami.yaml", "--no-lock"][..],
        &["verify", "bind-mount.yaml"],
        &["bind-mount.yaml", "--check"],
        &["ping"],
    ] {
        scene.converge(unlocked)?.never_says("locked").never_says("nreachable=1");
    }
    let mut as_ansible = scene.sandbox.isolated(&scene.sandbox.ansible_name());
    scene
        .sandbox
        .run(as_ansible.args(["whoami.yaml", "-i"]).arg(scene.lab.inventory()))?
        .exits(0)
        .never_says("locked");

    let waiter = scene.start(&["whoami.yaml", "-e", "ansible_user=lab-user"])?;
    waiter.await_text(&format!("(process {},", holder.id()))?;
    holder.killer()();
    waiter.finish()?.exits(0).says("I am lab-user");
    Ok(())
}

/// A guard play, and then one that reaches the same machine over SSH and starts a run of its own.
const ON_ITSELF: &str = r#"cd /root
ssh-keygen -q -t ed25519 -N '' -f .ssh/id_ed25519 && cat .ssh/id_ed25519.pub >>.ssh/authorized_keys
echo itself ansible_host=127.0.0.1 >own.ini
cat >own.yaml <<'END'
- {hosts: localhost, gather_facts: false, tasks: [ping: ]}
- hosts: all
  gather_facts: false
  tasks: [ping: , {command: 'converge exec all -i here, -c local -- true', delegate_to: localhost}]
END
ANSIBLE_HOST_KEY_CHECKING=no converge -i own.ini own.yaml 2>&1"#;

fn local_runs_and_runs_over_ssh_share_one_lock() -> Result {
    let scene = Scene::new(&[HOST])?;
    let copy =
        format!("src={} dest=/usr/local/bin/converge mode=755", env!("CARGO_BIN_EXE_converge"));
    scene.converge(&["exec", HOST, "-m", "copy", "-a", &copy])?.exits(0);
    let holder = scene.start(&hold(&[]))?;
    scene.await_on(HOST, "test -e /run/begun")?;
    scene.lab.sh(
        HOST,
        "converge exec all -i here, -c local -- touch /run/local >/run/said 2>&1 </dev/null &",
    )?;
    scene.await_on(HOST, "grep -q 'locked by' /run/said")?;
    scene.lab.sh(HOST, "test ! -e /run/local && touch /run/released")?;
    holder.finish()?.exits(0);
    scene.await_on(HOST, "test -e /run/local")?;
    let said = scene.lab.sh(HOST, ON_ITSELF)?;
    assert!(!said.contains("locked"), "{said}");
    let nested =
        "converge exec all -i here, -c local -- touch /run/nested >/run/told 2>&1 </dev/null &
        until grep -qs 'locked by' /run/told || [ -e /run/nested ]; do sleep 0.1; done
        [ ! -e /run/nested ]";
    scene.converge(&["exec", HOST, "-m", "shell", "-a", nested])?.exits(0);
    scene.await_on(HOST, "test -e /run/nested")?;
    Ok(())
}

fn slow_a_run_gives_up_on_the_lock_after_a_minute() -> Result {
    let scene = Scene::new(&[HOST])?;
    let holder = scene.start(&hold(&[]))?;
    scene.await_on(HOST, "test -e /run/begun")?;
    // Twice is longer than a lock lasts without its heartbeat.
    for _ in 0..2 {
        let refused = scene.converge(&["whoami.yaml"])?;
        refused
            .exits(UNREACHABLE)
            .says("is still locked")
            .says(&format!("(process {},", holder.id()));
    }
    holder.killer()();
    Ok(())
}
