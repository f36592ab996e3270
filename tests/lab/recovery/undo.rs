//! What `undo` takes back, and how.

use converge_test_support::Result;
use converge_test_support::lab::{Lab, expect_same};

use super::HOST;
use crate::scene::{Dice, Expect, HOST_FAILED, Scene, path_of};

crate::tests![
    undo_takes_back_files_units_and_handlers,
    undo_restores_generated_trees,
    slow_undo_restores_many_generated_trees,
    undo_opens_a_journal_of_version_1,
    undo_puts_units_back_and_goes_on_after_a_failure,
    undo_goes_at_the_pace_of_the_run,
    undo_spares_a_unit_that_was_changed_since,
    undo_with_force_goes_on_after_partial,
];

const AS_ADMIN: [&str; 2] = ["-e", "ansible_user=lab-admin"];
const STATE: &str = "grep -r '' /srv /etc/hosts /home/lab-admin/own 2>&1 | sort; find /srv; systemctl is-active systemd-logind || :";

fn undo_takes_back_files_units_and_handlers() -> Result {
    let scene = Scene::new(&[HOST])?;
    let converge = |words: &[&str]| scene.converge(&[words, &AS_ADMIN].concat());
    converge(&["undo"])?.exits(HOST_FAILED).says("there is no run to undo");
    let before = scene.lab.sh(HOST, &format!("echo old >/srv/setting; {STATE}"))?;
    converge(&["to-undo.yaml"])?.exits(0).counts(HOST, "changed=8");
    converge(&["history"])?
        .exits(0)
        .says("ended    paths=6    units=1  irreversible=1")
        .says("to-undo.yaml");
    assert_eq!(
        scene.lab.sh(
            HOST,
            "stat -c %a /var/lib/converge/journal/* /home/*/.local/state/converge/journal/* /var/tmp/converge-journal-*"
        )?,
        "700\n700\n700\n"
    );

    let edited = scene.lab.sh(HOST, &format!("echo edited >/srv/setting; {STATE}"))?;
    converge(&["undo"])?.exits(HOST_FAILED).says("nothing was undone").says("/srv/setting");
    let check = converge(&["undo", "--force", "--check"])?;
    check
        .exits(0)
        .says("would be partly undone")
        .says("- /srv/made/theirs")
        .says("Make a mark: runs `touch /run/mark`");
    assert_eq!(scene.lab.sh(HOST, STATE)?, edited);

    converge(&["undo", "--force", "-t", HOST])?
        .exits(0)
        .says("web1  partly undone")
        .says("~ unit systemd-logind")
        .says("Read it");
    assert_eq!(scene.lab.sh(HOST, STATE)?, before);
    assert_eq!(scene.lab.sh(HOST, "cat /run/read")?, "new\nold\n");
    converge(&["history"])?.says("undone");
    converge(&["undo", "20000101-000000-000-0000"])?
        .exits(HOST_FAILED)
        .says("none of the hosts has a journal");
    Ok(())
}

fn undo_restores_generated_trees() -> Result {
    restore(0..4)
}

fn slow_undo_restores_many_generated_trees() -> Result {
    restore(4..44)
}

/// With an odd seed the run is killed at some byte of what it sends.
fn restore(seeds: std::ops::Range<u64>) -> Result {
    let scene = Scene::for_generated(HOST)?;
    let (relay, mut sent, mut kills) = (scene.relay(HOST)?, 0, 0);
    let through = scene.through(&relay, HOST)?;
    for seed in seeds {
        let play = scene.generate(HOST, seed)?;
        let before = scene.generated_tree(HOST)?;
        relay.take_count();
        let run = scene.start(&[&play, "-e", &through])?;
        if seed % 2 == 1 {
            relay.after(sent / 3 + Dice(seed).below(sent / 3), run.killer());
        }
        let is_killed = run.finish()?.exit == 137;
        relay.disarm();
        sent = if seed % 2 == 0 { relay.take_count() } else { sent };
        scene.await_on(HOST, "! pgrep -x sh -P \"$(pgrep -d, sshd)\"")?;
        if scene.generated_tree(HOST)? == before {
            assert!(is_killed, "the seed {seed} changed nothing");
            continue;
        }
        kills += usize::from(is_killed);
        scene.converge(&["undo"])?.exits(0);
        expect_same(
            &format!("with the seed {seed}, undo left a difference"),
            &before,
            &scene.generated_tree(HOST)?,
        )?;
    }
    assert!(kills > 0, "no run was killed after a change");
    Ok(())
}

fn undo_opens_a_journal_of_version_1() -> Result {
    let scene = Scene::new(&[HOST])?;
    let observe = "cd /srv/old; find . -printf '%p %y %m %u\\n' | sort; grep -r '' . | sort";
    let before = scene.lab.sh(HOST, &format!("{}{observe}", include_str!("released/before.sh")))?;
    let archive =
        format!("src={} dest=/root/old", path_of("tests/lab/recovery/released/journal.tar.gz"));
    scene.converge(&["exec", HOST, "-m", "copy", "-a", &archive, "--no-journal"])?.exits(0);
    scene.lab.sh(HOST, "rm -r /srv/old; tar -C / -xzpf /root/old")?;
    let history = scene.converge(&["history"])?;
    let row = history.exits(0).text.lines().find(|line| line.contains("ended    paths=7"));
    let id = row.and_then(|row| row.split_whitespace().next()).ok_or(history.text.clone())?;
    scene.lab.sh(HOST, "sleep 3; chmod 600 /srv/old/setting")?;
    scene.converge(&["undo", id])?.exits(HOST_FAILED).says("setting: its owner, group or mode");
    scene.lab.sh(HOST, "chmod 644 /srv/old/setting")?;
    scene.converge(&["undo", id])?.exits(0).says("web1  undone");
    assert_eq!(scene.lab.sh(HOST, observe)?, before);
    assert_eq!(scene.lab.sh(HOST, "cat /run/read")?, "old\n");
    Ok(())
}

fn undo_puts_units_back_and_goes_on_after_a_failure() -> Result {
    let scene = Scene::new(&[HOST])?;
    let prepare = "cd /lib/systemd/system; echo old >/srv/conf
        for name in masked stopped restarted; do
            printf '[Service]\\nExecStartPre=cp /srv/conf /run/%%N\\nExecStart=sleep 600\\n' >$name.service
            printf '[Install]\\nWantedBy=multi-user.target\\n' >>$name.service
            systemctl enable --now $name
        done";
    scene.lab.sh(HOST, prepare)?;
    let play = scene.play(
        "tasks:
          - systemd: {name: masked, state: stopped, enabled: false, masked: true}
          - service: {name: stopped, state: stopped}
          - {copy: {dest: /srv/conf, content: new}, notify: all}
          - service: {name: stopped, state: started}
          - service: {name: restarted, state: restarted}
        handlers:
          - {name: First, shell: echo first >>/run/handled, listen: all}
          - {name: Fragile, shell: '! test -e /run/broken && echo fragile >>/run/handled', listen: all}
          - {name: Reboot, shell: 'echo reboot >>/run/handled', listen: all}",
    )?;
    scene.converge(&[&play])?.exits(0);
    scene.lab.sh(HOST, "touch /run/broken; rm /run/handled")?;
    scene
        .converge(&["undo"])?
        .exits(HOST_FAILED)
        .says("partly undone: the handler `Fragile` failed");
    scene.converge(&["history"])?.says("ended");
    scene.lab.sh(HOST, "rm /run/broken")?;
    scene.converge(&["undo"])?.exits(0).says("partly undone").says("`Reboot` may reboot the host");
    let observe = "systemctl is-active masked stopped restarted; systemctl is-enabled masked
        cat /run/masked /run/stopped /run/restarted /run/handled";
    let expected = "active active active enabled old old old first fragile ";
    assert_eq!(scene.lab.sh(HOST, observe)?.replace('\n', " "), expected);

    scene.converge(&[&play])?.exits(0);
    scene.converge(&["undo", "--reboot"])?.exits(0).says("web1  undone");
    assert_eq!(scene.lab.sh(HOST, "grep -c reboot /run/handled")?, "2\n");
    Ok(())
}

fn undo_spares_a_unit_that_was_changed_since() -> Result {
    let scene = Scene::new(&[HOST])?;
    let unit = "[Service]\\nExecStartPre=cp /srv/conf /run/used\\nExecStartPre=grep -qv bad /srv/conf\\nExecStart=sleep 600\\n";
    scene.lab.sh(HOST, &format!("printf '{unit}' >/lib/systemd/system/app.service"))?;
    let apply = |content: &str, state: &str, by_hand: &str| {
        scene.lab.sh(HOST, "echo old >/srv/conf; systemctl reset-failed; systemctl restart app")?;
        let play = scene.play(&format!(
            "tasks: [{{copy: {{dest: /srv/conf, content: {content}}}, notify: Act}}]
        handlers: [{{name: Act, service: {{name: app, state: {state}}}, ignore_errors: true}}]"
        ))?;
        scene.converge(&[&play])?.exits(0);
        scene.lab.sh(HOST, by_hand).map(drop)
    };
    let observe =
        || scene.lab.sh(HOST, "echo $(systemctl is-active app) $(cat /srv/conf) $(cat /run/used)");

    apply("new", "restarted", "systemctl stop app")?;
    scene.converge(&["undo"])?.exits(HOST_FAILED).says("unit app: it has been stopped since");
    assert_eq!(observe()?, "inactive new new\n");
    scene.converge(&["undo", "--partial"])?.exits(0).says("partly undone");
    assert_eq!(observe()?, "inactive old new\n");
    scene.converge(&["undo", "--force"])?.exits(0);
    assert_eq!(observe()?, "active old old\n");

    apply("new", "stopped", "systemctl start app")?;
    scene.converge(&["undo"])?.exits(HOST_FAILED).says("unit app: it has been started since");

    // One that the run's file has broken is what undoing is for.
    apply("bad", "restarted", "systemctl is-failed app")?;
    scene.converge(&["undo"])?.exits(0);
    assert_eq!(observe()?, "active old old\n");
    Ok(())
}

fn undo_with_force_goes_on_after_partial() -> Result {
    let scene = Scene::new(&[HOST])?;
    scene.lab.sh(HOST, "cd /srv; echo old | tee edited >other")?;
    scene.converge(&[&scene.play("tasks: [copy: {dest: /srv/earlier, content: x}]")?])?.exits(0);
    let play = scene.play(
        "tasks:
          - file: {path: /srv/made, state: directory}
          - copy: {dest: '/srv/{{ item }}', content: new}
            loop: [edited, other, made/edited]
            notify: Read
        handlers: [{name: Read, shell: cp /srv/edited /run/read}]",
    )?;
    scene.converge(&[&play])?.exits(0);
    scene.lab.sh(HOST, "cd /srv; echo mine | tee edited >made/edited")?;
    scene.converge(&["undo", "--partial"])?.exits(0).says("partly undone");
    scene.converge(&["history"])?.says("partial  paths=4    units=0  irreversible=0");
    scene.lab.sh(HOST, "echo later >>/srv/other")?;
    scene.converge(&["undo", "--force"])?.exits(0).says("web1  undone");
    let observe = "cd /srv; echo * $(cat edited other /run/read)";
    assert_eq!(scene.lab.sh(HOST, observe)?, "earlier edited other old old later old\n");
    scene.converge(&["undo", "--force"])?.exits(0).says("- /srv/earlier");
    Ok(())
}

fn undo_goes_at_the_pace_of_the_run() -> Result {
    let hosts = ["web1", "web2", "web3"];
    let scene = Scene::around(Lab::up_sharing("/mnt", "plain", &hosts)?)?;
    let write = |play: &str, handler: &str| {
        scene.play(&format!(
            "{play}
        tasks: [{{copy: {{dest: /srv/conf, content: x}}, notify: Restart}}]
        handlers:
          - name: Restart
            shell: echo down >>/mnt/log; sleep 0.5; echo $(hostname) >>/mnt/log; ! test -e /run/broken
            {handler}"
        ))
    };
    let undo = |code| {
        scene.lab.sh(HOST, "rm /mnt/log")?;
        scene.converge(&["undo"])?.exits(code);
        scene.lab.sh(HOST, "xargs </mnt/log")
    };
    scene.converge(&[&write("serial: 1", "")?])?.exits(0);
    scene.lab.sh("web2", "touch /run/broken")?;
    assert_eq!(undo(HOST_FAILED)?, "down web3 down web2\n");
    scene.lab.sh("web1", "test -e /srv/conf")?;
    scene.lab.sh("web2", "rm /run/broken")?;
    assert_eq!(undo(0)?, "down web2 down web1\n");

    scene.converge(&[&write("", "throttle: 1")?])?.exits(0);
    let log = undo(0)?;
    assert!(log.matches("down web").count() == 3, "{log}");

    // A later run catches up on the handler, and a task is delegated to a host that is left out.
    let play = scene.play(
        "tasks:
          - {copy: {dest: /srv/late, content: x}, notify: Look}
          - {copy: {dest: /srv/delegated, content: x}, delegate_to: web2}
          - {command: test -e /run/mended, changed_when: false}
        handlers: [{name: Look, shell: 'ls /srv >/run/seen'}]",
    )?;
    scene.converge(&[&play, "-t", HOST])?.exits(HOST_FAILED);
    scene.lab.sh(HOST, "touch /run/mended")?;
    scene.converge(&[&play, "-t", HOST])?.exits(0);
    scene.converge(&["undo", "-t", HOST])?.exits(0);
    scene.converge(&["undo", "-t", HOST])?.exits(0).says("partly undone").says("changed on web2");
    assert_eq!(scene.lab.sh(HOST, "cat /run/seen")?, "");

    // One host's refusal spares the others.
    scene.converge(&[&write("", "")?])?.exits(0);
    scene.lab.sh("web1", "echo edited >/srv/conf")?;
    scene.converge(&["undo"])?.exits(HOST_FAILED);
    scene.lab.sh("web3", "test -e /srv/conf").map(drop)
}
