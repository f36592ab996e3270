//! What `undo` leaves alone.

use std::io::Write;
use std::process::Stdio;

use converge_test_support::Result;

use super::HOST;
use crate::scene::{Expect, HOST_FAILED, Scene};

crate::tests![
    undo_refuses_what_is_not_as_the_run_left_it,
    undo_takes_the_right_run_once_and_asks,
    undo_counts_a_single_module_call_but_no_command,
    undo_spares_what_a_resumed_run_wrote_from_an_earlier_output
];

const PREPARE: &str = "umount -q /srv/* || :; rm -rf /srv/*; cd /srv
    mkdir data logs; echo old | tee file data/db >logs/a
    truncate -s 65M huge";
const OBSERVE: &str = "cd /srv; find . -printf '%p %y %m %u %g %s %l\\n' | sort; cat file || :";

const NEW: &str = "copy: {dest: /srv/new, content: new}";
const COPY: &str = "copy: {src: /srv/file, remote_src: true, dest: /srv/new}";
const EDITED: &str = "it has been edited";
const LAST_COPY: &str = "it may be the last copy";
const NOT_KEPT: &str = "no copy was kept";

/// Tasks, what is done by hand afterwards, and what `undo` says to that.
const CASES: &[(&[&str], &str, &str)] = &[
    (&[NEW], "echo more >>new", EDITED),
    (&[NEW], "rm new; ln -s file new", EDITED),
    (&[NEW], "chmod 600 new", "/srv/new: its owner, group or mode"),
    (&[NEW], "chown lab-user new", "/srv/new: its owner, group or mode"),
    (&["file: {path: /srv/file, mode: '0600'}"], "echo secret >file", EDITED),
    (&["copy: {src: large, dest: /srv/new}", "shell: echo row >>/srv/new"], "", EDITED),
    (
        &["copy: {src: large, dest: /srv/new}"],
        "printf y | dd of=new conv=notrunc; touch -d 2001-01-01 new",
        EDITED,
    ),
    (&[NEW, "shell: echo row >>/srv/new", "lineinfile: {path: /srv/new, line: x}"], "", EDITED),
    (&["file: {path: /srv/made, state: directory}"], "touch made/mine", "still holds mine"),
    (
        &["file: {path: /srv/data, state: absent}"],
        "mkdir data; echo newer >data/db",
        "/srv/data: it has",
    ),
    (&[NEW, "copy: {dest: /srv/huge, content: x, backup: true}"], "", NOT_KEPT),
    (
        &[
            "copy: {src: /srv/huge, remote_src: true, dest: /srv/new}",
            "file: {path: /srv/huge, state: absent}",
        ],
        "",
        LAST_COPY,
    ),
    (&[COPY], "rm file", LAST_COPY),
    (
        &["file: {src: /srv/file, dest: /srv/new, state: hard}", "command: rm /srv/file"],
        "",
        LAST_COPY,
    ),
    (&["archive: {path: /srv/logs, dest: /srv/logs.tgz}"], "rm logs/a", LAST_COPY),
    (
        &[NEW, "{name: Hidden, copy: {dest: /srv/file, content: x}, no_log: true}"],
        "",
        "what `Hidden` changed",
    ),
    (
        &["copy: {dest: /srv/data/new, content: x}"],
        "mv data moved; ln -s moved data",
        "has become a link",
    ),
    (
        &["command: ln -s data /srv/current", "copy: {dest: /srv/current/new, content: x}"],
        "ln -sfn logs current; echo more >>data/new",
        "/srv/data/new: it has been edited",
    ),
    (
        &[
            "{shell: cat /proc/sys/kernel/random/uuid, register: key}",
            "copy: {dest: /srv/new, content: 'key={{ key.stdout }}'}",
        ],
        "",
        LAST_COPY,
    ),
    (
        &[
            "fetch: {src: /srv/file, dest: fetched, flat: true}",
            "copy: {src: fetched, dest: /srv/new}",
        ],
        "rm file",
        LAST_COPY,
    ),
    (&[COPY], "ln -sf new file", LAST_COPY),
    (&[COPY], "mount --bind new file", LAST_COPY),
    (
        &["copy: {src: /srv/logs/a, remote_src: true, dest: /srv/data/}"],
        "rm -r logs; ln -s data logs",
        LAST_COPY,
    ),
    (
        &["{copy: {src: /srv/file, remote_src: true, dest: /srv/new}, diff: true}"],
        "rm file",
        LAST_COPY,
    ),
    (&["assemble: {src: /srv/logs, dest: /srv/new}"], "rm logs/a", LAST_COPY),
    (&["get_url: {url: 'file:///srv/file', dest: /srv/new}"], "rm file", LAST_COPY),
    (
        &[r#"copy: {dest: /srv/new, content: "key={{ lookup('password', '/dev/null') }}"}"#],
        "",
        LAST_COPY,
    ),
    (&["file: {path: /srv/data, mode: '0700'}"], "sleep 0.1; echo secret >data/key", EDITED),
    (
        &["file: {path: /srv/made, state: directory}"],
        "mount -t tmpfs -o mode=755 none made",
        "is mounted there",
    ),
    (
        &["copy: {dest: /srv/file, content: x}"],
        "truncate -s 0 /var/lib/converge/journal/*/[0-9]*",
        NOT_KEPT,
    ),
];

fn undo_refuses_what_is_not_as_the_run_left_it() -> Result {
    let scene = Scene::new(&[HOST])?;
    scene.write("large", &"x".repeat(3 << 20))?;
    let apply = |tasks: &[&str], by_hand: &str| {
        let before = scene.lab.sh(HOST, &format!("{PREPARE}; {OBSERVE}"))?;
        let tasks: String = tasks.iter().map(|task| format!("\n          - {task}")).collect();
        scene.converge(&[&scene.play(&format!("tasks:{tasks}"))?])?.exits(0);
        Result::Ok((before, scene.lab.sh(HOST, &format!("cd /srv\n{by_hand}\n{OBSERVE}"))?))
    };
    for &(tasks, by_hand, reason) in CASES {
        let (_, left) = apply(tasks, by_hand)?;
        scene.converge(&["undo"])?.exits(HOST_FAILED).says("nothing was undone").says(reason);
        assert_eq!(scene.lab.sh(HOST, OBSERVE)?, left, "{tasks:?}");
        if reason == LAST_COPY {
            scene.converge(&["undo", "--force"])?.exits(0).says("partly undone");
            assert_eq!(scene.lab.sh(HOST, OBSERVE)?, left, "{tasks:?}");
        }
    }

    // What was not kept stays, and so does its backup. The rest goes.
    apply(CASES[10].0, "")?;
    scene.converge(&["undo", "--partial"])?.exits(0).says("partly undone");
    assert_eq!(
        scene.lab.sh(HOST, "cd /srv; [ ! -e new ]; cat huge; stat -c %s huge.*")?,
        "x68157440\n"
    );

    let safe = [
        "copy: {src: large, dest: /srv/large}",
        "copy: {src: /srv/huge, remote_src: true, dest: /srv/new}",
        "lineinfile: {path: /srv/file, line: x, backup: true}",
        "copy: {dest: /srv/data/part, content: x}",
        "assemble: {src: /srv/data, dest: /srv/whole}",
        "get_url: {url: 'file:///srv/data/db', dest: /srv/fetched}",
        "file: {path: /srv/data, mode: '0700'}",
        "archive: {path: /srv/logs, dest: /srv/logs.tgz, remove: true}",
        "file: {path: /srv/work, state: directory}",
        "command: touch /srv/work/scratch",
        "file: {path: /srv/work, state: absent}",
    ];
    let (before, _) = apply(&safe, "")?;
    scene.converge(&["undo"])?.exits(0);
    assert_eq!(scene.lab.sh(HOST, OBSERVE)?, before);
    Ok(())
}

fn undo_counts_a_single_module_call_but_no_command() -> Result {
    let scene = Scene::new(&[HOST])?;
    let play = scene.play(&format!("tasks: [{NEW}]"))?;
    scene.converge(&[&play])?.exits(0);
    scene.converge(&["exec", HOST, "-a", "uptime"])?.exits(0);
    scene.converge(&["exec", HOST, "--no-journal", "-a", "touch /run/by-hand"])?.exits(0);
    scene.converge(&["undo"])?.exits(0).says("- /srv/new");
    scene.converge(&[&play])?.exits(0);
    scene.converge(&["exec", HOST, "--no-journal", "-m", "group", "-a", "name=late"])?.exits(0);
    scene.converge(&["undo"])?.exits(HOST_FAILED).says("of exec changed web1 and left no journal");
    Ok(())
}

fn undo_spares_what_a_resumed_run_wrote_from_an_earlier_output() -> Result {
    let scene = Scene::new(&[HOST])?;
    let play = scene.play(
        "tasks:
          - {command: cat /proc/sys/kernel/random/uuid, register: key}
          - fetch: {src: /etc/machine-id, dest: fetched, flat: true}
          - command: test -e /run/mended
          - copy: {dest: /srv/key, content: '{{ key.stdout }}'}
          - copy: {dest: /srv/id, src: fetched}",
    )?;
    scene.converge(&[&play])?.exits(HOST_FAILED);
    scene.lab.sh(HOST, "touch /run/mended")?;
    scene.bare(&["resume"])?.exits(0);
    let refused = scene.converge(&["undo"])?;
    refused.exits(HOST_FAILED).says(&format!("/srv/key: {LAST_COPY}"));
    refused.says(&format!("/srv/id: {LAST_COPY}"));
    Ok(())
}

fn undo_takes_the_right_run_once_and_asks() -> Result {
    let scene = Scene::new(&[HOST])?;
    let names = scene.inventory_of(&[("a", HOST), ("b", HOST), ("c", HOST)])?;
    let play = scene.play(
        "tasks: [{copy: {dest: '/srv/{{ day }}-{{ inventory_hostname }}', content: x}, notify: Note}]
        handlers: [{name: Note, shell: 'echo {{ inventory_hostname }} >>/run/noted'}]",
    )?;
    scene.bare(&["-i", &names, &play, "-e", "day=monday"])?.exits(0);
    let mut as_ansible = scene.sandbox.isolated(&scene.sandbox.ansible_name());
    as_ansible.arg("-i").arg(scene.lab.inventory()).args([&play, "-e", "day=friday"]);
    scene.sandbox.run(&mut as_ansible)?.exits(0);

    let refused = scene.bare(&["undo", "-i", &names])?;
    let advice =
        refused.exits(HOST_FAILED).says("left no journal").text.split_once("`converge undo ");
    let id = advice.and_then(|(_, rest)| rest.split('`').next()).ok_or("no run is named")?;
    scene.lab.sh(HOST, "rm /run/noted")?;

    let on_terminal = |flags: &str, typed: &str| {
        let line = format!("'{}' undo {id} -i '{names}' {flags}", env!("CARGO_BIN_EXE_converge"));
        let mut command = scene.sandbox.isolated("timeout".as_ref());
        command.args(["60", "script", "-qec", &line, "/dev/null"]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let mut input = child.stdin.take().ok_or("no input")?;
        input.write_all(typed.as_bytes())?;
        let output = child.wait_with_output()?;
        Result::Ok((output.status.success(), String::from_utf8(output.stdout)?))
    };
    let (is_done, shown) = on_terminal("", "n\n")?;
    let parts = ["play.yaml", " ago.", "- /srv/monday-b", "Undo it?", "Nothing was undone"];
    assert!(!is_done && parts.iter().all(|part| shown.contains(part)), "{shown}");
    scene.lab.sh(HOST, "test -e /srv/monday-a")?;
    let (is_done, shown) = on_terminal("--yes", "")?;
    assert!(is_done && !shown.contains("Undo it?"), "{shown}");
    assert_eq!(scene.lab.sh(HOST, "ls /srv; sort /run/noted")?, "friday-web1\na\nb\nc\n");
    Ok(())
}
