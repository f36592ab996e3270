//! What the journal keeps, where, and at what cost.

use converge_test_support::Result;

use super::HOST;
use crate::scene::{Expect, HOST_FAILED, Scene};

crate::tests![
    journal_is_bounded_and_keeps_no_secret,
    journal_leaves_the_run_its_space,
    journal_masks_a_secret_in_a_path
];

fn journal_is_bounded_and_keeps_no_secret() -> Result {
    let scene = Scene::new(&[HOST])?;
    let remove = |flags: &[&str]| {
        let words = ["exec", HOST, "-m", "file", "-a", "path=/srv/x state=absent"];
        scene.converge(&[&words, flags].concat())
    };
    scene.lab.sh(HOST, "touch /srv/x")?;
    remove(&["--no-journal"])?.exits(0).says("CHANGED");
    remove(&[])?.exits(0).says("SUCCESS");
    scene.lab.sh(HOST, "[ ! -e /var/lib/converge ]")?;

    let many =
        "touch /srv/x; for n in $(seq 10 40); do mkdir -p /var/lib/converge/journal/2000$n; done";
    scene.lab.sh(HOST, many)?;
    remove(&[])?.exits(0);
    let oldest = scene.lab.sh(HOST, "cd /var/lib/converge/journal; ls | wc -l; ls | head -n 1")?;
    assert_eq!(oldest, "20\n200022\n");

    let prepare = "cd /srv; mkdir -p folder/memory; mount -t tmpfs none folder/memory
        echo SECRET | tee old /dev/shm/key folder/memory/key";
    scene.lab.sh(HOST, prepare)?;
    let play = scene.play(
        "tasks:
          - {copy: {dest: /srv/old, content: new}, no_log: true}
          - {copy: {dest: /srv/SECRET-name, content: x}, no_log: true}
          - {copy: {dest: /srv/key, content: SECRET}, no_log: true}
          - file: {path: /srv/key, state: absent}
          - {shell: echo SECRET >/srv/printed, no_log: true}
          - lineinfile: {path: /srv/printed, line: one}
          - lineinfile: {path: /srv/printed, line: two}
          - file: {path: /dev/shm/key, state: absent}
          - {file: {path: /srv/folder, state: absent}, ignore_errors: true}",
    )?;
    scene.converge(&[&play])?.exits(0);
    assert_eq!(scene.lab.sh(HOST, "grep -rl SECRET /var/lib/converge || :")?, "");

    let prepare = "install -d -o www-data /var/www /srv/app; echo SECRET >/srv/app/conf; chown www-data /srv/app/conf";
    scene.lab.sh(HOST, prepare)?;
    let task =
        "tasks: [{copy: {dest: /srv/app/conf, content: new}, become: true, become_user: www-data}]";
    scene.converge(&[&scene.play(task)?])?.exits(0);
    assert_eq!(scene.lab.sh(HOST, "ls -A /var/www")?, "");
    scene.converge(&["undo"])?.exits(0).says("partly undone").says("only root could give it");
    assert_eq!(scene.lab.sh(HOST, "cat /srv/app/conf")?, "SECRET\n");

    // Another account has taken the place first.
    scene.lab.sh(
        HOST,
        "cd /var/tmp; rm -r converge-journal-33; install -d -m 777 -o lab-user converge-journal-33",
    )?;
    scene.converge(&[&scene.play(task)?])?.exits(0).says("belongs to another account");
    assert_eq!(scene.lab.sh(HOST, "ls -A /var/tmp/converge-journal-33")?, "");
    scene.converge(&["undo"])?.exits(HOST_FAILED).says("nothing was undone");
    Ok(())
}

fn journal_masks_a_secret_in_a_path() -> Result {
    let scene = Scene::new(&[HOST])?;
    let (password, vars) =
        (scene.write("password", "word")?, scene.write("vars.yaml", "token: SECRET")?);
    scene.bare(&["vault", "encrypt", &vars, "--vault-password-file", &password])?.exits(0);
    let play = scene.play(
        "vars_files: [vars.yaml]
        tasks:
          - copy: {dest: '/srv/hook-{{ token }}/', src: password}
          - file: {path: /srv/link, src: '/srv/hook-{{ token }}', state: link}",
    )?;
    scene.converge(&[&play, "--vault-password-file", &password])?.exits(0);
    scene.lab.sh(HOST, "echo more >>/srv/hook-SECRET/password")?;
    let commands = [
        &["history", "-vvv"][..],
        &["undo"],
        &["undo", "--force", "--check", "--diff", "-vvv"],
        &["undo", "--force"],
    ];
    for arguments in commands {
        let text = scene.converge(arguments)?.text;
        let names_it = arguments[0] == "history" || text.contains("/srv/hook-*");
        assert!(names_it && !text.contains("SECRET"), "{text}");
    }
    assert_eq!(scene.lab.sh(HOST, "ls /srv")?, "");
    Ok(())
}

/// The journal lies on a small disk. A copy from the large one stands for one from that disk itself,
/// of which none would be kept, since the small one is in memory.
fn journal_leaves_the_run_its_space() -> Result {
    let scene = Scene::new(&[HOST])?;
    let play = scene.play(
        "tasks:
          - file: {path: /srv/old, state: absent}
          - copy: {src: /srv/new, remote_src: true, dest: /var/lib/converge/new}",
    )?;
    // The first has no room for the copy, and the second has until the new file comes.
    for (disk, new) in [(20, 12), (300, 295)] {
        let prepare = format!(
            "mkdir -p /var/lib/converge; mount -t tmpfs -o size={disk}m none /var/lib/converge
            head -c 9M /dev/urandom >/srv/old; truncate -s {new}M /srv/new"
        );
        scene.lab.sh(HOST, &prepare)?;
        scene.converge(&[&play])?.exits(0).counts(HOST, "changed=2");
        scene.converge(&["undo"])?.exits(HOST_FAILED).says("/srv/old: no copy was kept");
        scene.lab.sh(HOST, "umount /var/lib/converge")?;
    }
    Ok(())
}
