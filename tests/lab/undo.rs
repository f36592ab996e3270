//! The journal, `history` and `undo`.

use converge_test_support::Result;
use converge_test_support::lab::expect_same;

use crate::scene::{Dice, Expect, HOST_FAILED, Scene};

crate::tests![
    undo_takes_back_files_units_and_handlers,
    undo_restores_generated_trees,
    slow_undo_restores_many_generated_trees,
    undo_keeps_a_bounded_journal_or_none,
    undo_tells_whether_a_large_file_was_edited,
];

const HOST: &str = "web1";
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
            "stat -c %a /var/lib/converge/journal/* /home/lab-*/.local/state/converge/journal/*"
        )?,
        "700\n700\n700\n"
    );

    let edited = scene.lab.sh(HOST, &format!("echo edited >/srv/setting; {STATE}"))?;
    converge(&["undo"])?.exits(HOST_FAILED).says("nothing was undone").says("/srv/setting");
    let check = converge(&["undo", "--force", "--check"])?;
    check
        .exits(0)
        .says("would be undone")
        .says("- /srv/made/theirs")
        .says("Make a mark: runs `touch /run/mark`");
    assert_eq!(scene.lab.sh(HOST, STATE)?, edited);

    converge(&["undo", "--force", "-t", HOST])?
        .exits(0)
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
    let scene = Scene::new(&[HOST])?;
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
        kills += usize::from(run.finish()?.exit == 137);
        relay.disarm();
        sent = if seed % 2 == 0 { relay.take_count() } else { sent };
        scene.await_on(HOST, "! pgrep -x sh -P \"$(pgrep -d, sshd)\"")?;
        assert_ne!(scene.generated_tree(HOST)?, before, "the seed {seed} changed nothing");
        scene.converge(&["undo"])?.exits(0);
        expect_same(
            &format!("with the seed {seed}, undo left a difference"),
            &before,
            &scene.generated_tree(HOST)?,
        )?;
    }
    assert!(kills > 0, "no run was killed");
    Ok(())
}

fn undo_keeps_a_bounded_journal_or_none() -> Result {
    let scene = Scene::new(&[HOST])?;
    let remove = |flags: &[&str]| {
        scene.converge(
            &[&["exec", HOST, "-m", "file", "-a", "path=/srv/x state=absent"], flags].concat(),
        )
    };
    scene.lab.sh(HOST, "touch /srv/x")?;
    remove(&["--no-journal"])?.exits(0).says("CHANGED");
    remove(&[])?.exits(0).says("SUCCESS");
    scene.lab.sh(HOST, "[ ! -e /var/lib/converge ]")?;

    scene.lab.sh(HOST, "truncate -s 65M /srv/x; for n in $(seq 10 40); do mkdir -p /var/lib/converge/journal/2000$n; done")?;
    remove(&[])?.exits(0);
    assert_eq!(
        scene.lab.sh(HOST, "cd /var/lib/converge/journal; ls | wc -l; ls | head -n 1")?,
        "20\n200022\n"
    );
    scene.converge(&["undo"])?.exits(0).says("/srv/x: no copy was kept");
    Ok(())
}

fn undo_tells_whether_a_large_file_was_edited() -> Result {
    let scene = Scene::new(&[HOST])?;
    let copy = format!("src={} dest=/srv/large", scene.write("large", &"x".repeat(3 << 20))?);
    let send = || scene.converge(&["exec", HOST, "-m", "copy", "-a", &copy]);
    send()?.exits(0);
    scene.converge(&["undo"])?.exits(0);
    scene.lab.sh(HOST, "[ ! -e /srv/large ]")?;
    send()?.exits(0);
    scene.lab.sh(HOST, "echo >>/srv/large")?;
    scene.converge(&["undo"])?.exits(HOST_FAILED).says("have been edited");
    Ok(())
}
