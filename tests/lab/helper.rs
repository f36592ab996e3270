//! When the helper is used, which copies of it are trusted, and what it leaves on a host.

use std::process::Command;

use converge_test_support::Result;
use converge_test_support::lab::expect_same;

use crate::scene::{Expect, Scene, path_of};

crate::tests![
    the_helper_is_used_unless_forbidden_and_leaves_only_its_copy,
    only_a_sound_and_private_helper_is_run,
    a_killed_helper_leaves_the_old_file,
    the_shell_takes_over_where_the_helper_cannot_run,
    both_back_ends_know_all_accounts_and_start_commands_as_a_login_would,
    the_workload_converges_with_uutils_and_sudo_rs,
    uutils_refuse_names_that_they_would_garble,
    busybox_refuses_to_drop_attributes_that_it_can_see,
];

const HOST: &str = "web1";
const HELPER: &str = "converge-helper";
const SHELL: &str = "sh";
/// The owner and mode of each copy and of its folder.
const COPIES: &str = "find /dev/shm -mindepth 1 -printf '%u %m\\n' | sort | xargs";
const NO_PROCESS: &str = "! pgrep -x converge-helper";
/// The options that choose each back end, whatever `CONVERGE_HELPER` says.
const BACK_ENDS: [&[&str]; 2] = [&[], &["--no-helper"]];

fn command(scene: &Scene, arguments: &[&str]) -> Command {
    let mut command = scene.command(arguments);
    command.env_remove("CONVERGE_HELPER").env_remove("ANSIBLE_PIPELINING");
    command
}

fn converge(scene: &Scene, arguments: &[&str]) -> Result<converge_test_support::Output> {
    scene.sandbox.run(&mut command(scene, arguments))
}

/// Checks which program starts a task's command, and as whom.
#[track_caller]
fn runs_through(scene: &Scene, options: &[&str], account: &str, program: &str) -> Result {
    let run = converge(scene, &[&["back-end.yaml"], options].concat())?;
    run.exits(0).says(&format!("I am {account} through {program}.")).never_says("arning");
    Ok(())
}

fn the_helper_is_used_unless_forbidden_and_leaves_only_its_copy() -> Result {
    let scene = Scene::new(&[HOST])?;
    // Docker's own is noexec.
    scene.lab.sh(HOST, "mount -t tmpfs none /dev/shm")?;
    let mut by_setting = command(&scene, &["back-end.yaml"]);
    scene.sandbox.run(by_setting.env("CONVERGE_HELPER", "false"))?.exits(0).says("through sh.");
    runs_through(&scene, &["--no-helper"], "root", SHELL)?;
    runs_through(&scene, &["-e", "{converge_helper: false}"], "root", SHELL)?;
    runs_through(&scene, &["--no-helper", "-e", "{converge_helper: true}"], "root", SHELL)?;
    assert_eq!(scene.lab.sh(HOST, COPIES)?, "\n");

    let files = || scene.every_file(HOST).map(without_journals);
    let before = files()?;
    let docker = format!("ansible_connection=docker ansible_host={}", scene.lab.container(HOST));
    let as_user = "ansible_become=true ansible_become_user=lab-user";
    for options in ["exec", "noexec"] {
        scene.lab.sh(HOST, &format!("mount -o remount,{options} /dev/shm"))?;
        runs_through(&scene, &[], "root", HELPER)?;
        runs_through(&scene, &["-e", &docker], "root", HELPER)?;
        runs_through(&scene, &["-e", as_user], "lab-user", HELPER)?;
        assert_eq!(scene.lab.sh(HOST, COPIES)?, "lab-user 700 lab-user 700 root 700 root 700\n");
    }
    scene.await_on(HOST, NO_PROCESS)?;
    expect_same("the helper has left something", &before, &files()?)
}

fn without_journals(mut files: Vec<String>) -> Vec<String> {
    files
        .retain(|line| !line.contains("/var/lib/converge") && !line.contains("/converge-journal-"));
    files
}

fn only_a_sound_and_private_helper_is_run() -> Result {
    let scene = Scene::new(&[HOST])?;
    scene.lab.sh(HOST, "mount -t tmpfs none /dev/shm")?;
    let at_once = ["back-end.yaml", "--no-lock"];
    let runs = [(); 4].map(|()| scene.sandbox.start(&mut command(&scene, &at_once)));
    for run in runs {
        run?.finish()?.exits(0).says("through converge-helper.");
    }

    let which = ["whoami.yaml", "-e", r#"{"question": "sh -c 'readlink /proc/$PPID/exe'"}"#];
    for harm in [
        ":",
        "echo >>converge-helper",
        "truncate -s 1000 converge-helper",
        "chmod 707 converge-helper",
        "chmod 770 .",
        "chown lab-user converge-helper",
        "chown -R lab-user .",
        "mv converge-helper ../moved; ln -s ../moved converge-helper",
        "mv \"$PWD\" ../linked; ln -s linked \"$PWD\"",
    ] {
        let only_copy = "cd /dev/shm; set -- converge-helper-*/; one=${1%-*}-00000000
            for copy do [ -e /run/copy ] || cp -a \"$copy\" /run/copy; done
            rm -rf ./*; cp -a /run/copy \"$one\"; cd \"$one\"";
        scene.lab.sh(HOST, &format!("{only_copy}; {harm}"))?;
        let run = converge(&scene, &which)?;
        run.exits(0).says("I am /dev/shm/converge-helper-");
        assert_eq!(run.text.contains("-00000000/"), harm == ":", "{harm}:\n{}", run.text);
    }
    Ok(())
}

fn a_killed_helper_leaves_the_old_file() -> Result {
    let scene = Scene::new(&[HOST])?;
    scene.lab.sh(HOST, "echo old >/srv/uploaded")?;
    let file = format!("file={}", scene.write("large", &"0123456789".repeat(3_000_000))?);
    let relay = scene.relay(HOST)?;
    let upload = ["upload.yaml", "-e", &file, "-e", &scene.through(&relay, HOST)?];
    let container = scene.lab.container(HOST);
    relay.after(10_000_000, move || {
        let kill = ["exec", &container, "pkill", "-KILL", "-x", HELPER];
        _ = Command::new("docker").args(kill).output();
    });
    let run = converge(&scene, &upload)?;
    assert!(relay.disarm() && run.exit != 0, "{}", run.text);
    let state = "cd /srv; head -c 4 uploaded; find . -name '.converge-*' -size +0 -printf '%m\\n'";
    assert_eq!(scene.lab.sh(HOST, state)?, "old\n600\n");

    converge(&scene, &upload)?.exits(0).counts(HOST, "changed=1");
    assert_eq!(scene.lab.sh(HOST, "cd /srv; ls -A; wc -c <uploaded")?, "uploaded\n30000000\n");
    Ok(())
}

fn the_shell_takes_over_where_the_helper_cannot_run() -> Result {
    let scene = Scene::new(&[HOST])?;
    let other_cpu = r#"printf '#!/bin/sh\n/usr/bin/uname "$@" | sed s/%s/s390x/\n' "$(uname -m)" >/usr/local/bin/uname
        chmod 755 /usr/local/bin/uname"#;
    let obstacles = [
        (
            "for place in /dev/shm /tmp /var/tmp; do mount -t tmpfs -o noexec none $place; done",
            "umount /dev/shm /tmp /var/tmp",
        ),
        ("mount -t tmpfs -o size=64k none /dev/shm", "[ -z \"$(ls /dev/shm)\" ]; umount /dev/shm"),
        ("mount -t tmpfs -o ro none /dev/shm", "umount /dev/shm"),
        (other_cpu, "[ -z \"$(ls /dev/shm)\" ]; rm /usr/local/bin/uname"),
    ];
    let with_password =
        "ansible_user=lab-user ansible_become=true ansible_become_password=lab-password";
    for (obstacle, removal) in obstacles {
        scene.lab.sh(HOST, obstacle)?;
        runs_through(&scene, &[], "root", SHELL)?;
        let run = converge(
            &scene,
            &["both-ways.yaml", "-e", with_password, "-e", &scene.out_variable()],
        )?;
        run.exits(0).says("I am root").never_says("arning");
        assert_eq!(scene.lab.sh(HOST, "find /tmp /var/tmp -name 'converge*'")?, "", "{obstacle}");
        scene.lab.sh(HOST, removal)?;
    }
    runs_through(&scene, &[], "root", HELPER)
}

fn both_back_ends_know_all_accounts_and_start_commands_as_a_login_would() -> Result {
    let scene = Scene::on("plain+libnss-extrausers", &[HOST])?;
    let set_up = "cd /var/lib/extrausers; echo faraway:x:5000:5000::/:/bin/sh >passwd; echo faraway:x:5000: >group
        sed -i -E 's/^(passwd|group):.*/& extrausers/' /etc/nsswitch.conf; chmod 700 ~lab-admin";
    scene.lab.sh(HOST, set_up)?;
    for options in BACK_ENDS {
        let play = |arguments: &[&str]| converge(&scene, &[arguments, options].concat());
        let owned = play(&["directory-account.yaml"])?;
        owned.exits(0).counts(HOST, "changed=1").says("It belongs to faraway:faraway, 5000.");
        play(&["directory-account.yaml"])?.exits(0).counts(HOST, "changed=0");

        let login = play(&["fresh-login.yaml", "-e", "ansible_user=lab-admin"])?;
        login.exits(0).says("Before lab-user, ").says("After lab-user adm, 777.");
        scene
            .lab
            .sh(HOST, "rm /srv/owned /etc/security/limits.d/lab.conf; usermod -G '' lab-user")?;
    }
    Ok(())
}

fn the_workload_converges_with_uutils_and_sudo_rs() -> Result {
    let (scene, workload) = (Scene::on("uutils", &[HOST])?, path_of("tests/workload/site.yml"));
    let admin = ["-e", "ansible_user=lab-admin"];
    let user = ["-e", "ansible_user=lab-user ansible_become_password=lab-password"];
    let mut states = Vec::new();
    for (options, program, [first, second]) in
        [(BACK_ENDS[0], HELPER, [admin, user]), (BACK_ENDS[1], SHELL, [user, admin])]
    {
        let play = |login: &[&str]| converge(&scene, &[&[&workload[..]], options, login].concat());
        play(&first)?.exits(0).counts(HOST, "ok=102 changed=70");
        play(&second)?.exits(0).counts(HOST, "ok=101 changed=0");
        runs_through(&scene, &[options, &user, &["--become"]].concat(), "root", program)?;
        states.push(scene.lab.sh(HOST, include_str!("../workload/observe.sh"))?);
        let undo = "for name in $(ls /srv); do userdel $name; done; rm -r /srv/* /etc/site-*";
        scene.lab.sh(HOST, undo)?;
    }
    assert_eq!(states[0], states[1]);

    let as_user = "ansible_user=lab-user ansible_become=true";
    scene.whoami(&[as_user])?.says("Missing sudo password");
    scene.whoami(&[as_user, "ansible_become_password=mistyped"])?.says("Incorrect sudo password");
    Ok(())
}

/// Debian 13's `mkdir` makes a folder of another name, and its `stat` prints one.
fn uutils_refuse_names_that_they_would_garble() -> Result {
    let scene = Scene::on("uutils", &[HOST])?;
    scene.lab.sh(HOST, "/usr/bin/touch \"$(printf '/srv/caf\\351')\"")?;
    for task in [
        "file: {path: /srv, recurse: true, owner: daemon}",
        "file: {path: \"/srv/{{ 'bmV36Q==' | b64decode }}\", state: directory}",
    ] {
        let play = format!("- {{hosts: all, gather_facts: false, tasks: [{task}]}}");
        let play = scene.write("task.yaml", &play)?;
        converge(&scene, &[&play, "--no-helper"])?.counts(HOST, "failed=1").says("not UTF-8");
        converge(&scene, &[&play])?.exits(0).counts(HOST, "changed=1");
    }
    let state = "cd /srv; LC_ALL=C /usr/bin/stat -c '%N %U' *";
    assert_eq!(scene.lab.sh(HOST, state)?, "'caf'$'\\351' daemon\n'new'$'\\351' root\n");
    Ok(())
}

/// The `getfattr` of later BusyBoxes can only show attributes.
fn busybox_refuses_to_drop_attributes_that_it_can_see() -> Result {
    let scene = Scene::on("busybox+acl+attr", &[HOST])?;
    let set_up = r#"echo old >/srv/uploaded; setfattr -n user.origin -v here /srv/uploaded
        printf '#!/bin/sh\n[ "$*" = "-d $2" ] && exec /usr/bin/getfattr "$@"\n' >/usr/local/bin/getfattr
        chmod 755 /usr/local/bin/getfattr"#;
    scene.lab.sh(HOST, set_up)?;
    let upload =
        ["upload.yaml", "--no-helper", "-e", &format!("file={}", scene.write("new", "new\n")?)];
    let state =
        "cd /srv; ls -A; cat uploaded; /usr/bin/getfattr --only-values -n user.origin uploaded";
    converge(&scene, &upload)?.counts(HOST, "failed=1").says("install `attr`");
    assert_eq!(scene.lab.sh(HOST, state)?, "uploaded\nold\nhere");
    scene.lab.sh(HOST, "rm /usr/local/bin/getfattr")?;
    converge(&scene, &upload)?.exits(0);
    assert_eq!(scene.lab.sh(HOST, state)?, "uploaded\nnew\nhere");
    Ok(())
}
