//! What no recording can show: where Ansible fails, waits, loses something or predicts nothing.

use std::thread;

use converge_test_support::Result;

use crate::scene::{Expect, Scene};

crate::tests![
    a_rewritten_file_keeps_its_acl_and_attributes,
    files_are_written_under_the_rules_of_etc_pve,
    apt_waits_for_a_held_lock_and_a_polled_job_ends,
    check_mode_predicts_a_locale,
    a_stopping_unit_is_not_called_running_and_asking_starts_no_bus,
];

const HOST: &str = "node1";
/// The image that the module cases for cron and locales have built already.
const TOOLS: &str = "plain+acl+attr+bindfs+cron+e2fsprogs+locales+rsync";

fn a_rewritten_file_keeps_its_acl_and_attributes() -> Result {
    let scene = Scene::on(TOOLS, &[HOST])?;
    scene.lab.sh(HOST, include_str!("dressed-files.sh"))?;
    let dress = "cd /srv; getfacl files/* inheriting/*; getfattr -d files/*";
    let before = scene.lab.sh(HOST, dress)?;
    assert!(before.contains("user:lab-user:rw-") && before.contains("user.origin"));
    scene.converge(&["attributes.yaml"])?.exits(0).counts(HOST, "changed=7");
    assert_eq!(scene.lab.sh(HOST, dress)?, before);
    let flags = "cd /srv/files; lsattr flagged unflagged | cut -d ' ' -f 1 | tr -cd 'dA\\n'";
    assert_eq!(scene.lab.sh(HOST, flags)?, "d\nA\n");
    scene.converge(&["attributes.yaml"])?.exits(0).counts(HOST, "changed=0");
    Ok(())
}

fn files_are_written_under_the_rules_of_etc_pve() -> Result {
    let scene = Scene::on(TOOLS, &[HOST])?;
    scene.lab.sh(HOST, include_str!("pve-rules.sh"))?;
    scene.converge(&["pve.yaml", "--check"])?.exits(0);
    scene.converge(&["pve.yaml"])?.exits(0).counts(HOST, "ok=11 changed=11");
    scene.converge(&["pve.yaml"])?.exits(0).counts(HOST, "changed=0");

    // This also shows that the rules are in force.
    let refused = scene.converge(&["pve.yaml", "--tags", "forbidden"])?;
    refused.exits(0).counts(HOST, "ignored=3").says("Operation not permitted");

    let state = "cd /etc/pve; find . -type f ! -name '*~' -printf '%m %u %g\\n' | uniq
                 find . -name '.*' -type f
                 grep -r '' . | sed 's/cfg\\.[0-9].*~/cfg~/' | grep -v '# ' | LC_ALL=C sort";
    assert_eq!(
        scene.lab.sh(HOST, state)?,
        "640 root www-data\n./block.cfg:new\n./block.cfg:old\n./copy.cfg:new\n./copy.cfg~:old\n\
         ./line.cfg:new\n./line.cfg:old\n./new.cfg:new\n./replace.cfg:new\n./sdn/zones.cfg:new\n\
         ./template.cfg:for node1\n"
    );
    Ok(())
}

fn apt_waits_for_a_held_lock_and_a_polled_job_ends() -> Result {
    let scene = Scene::new(&[HOST])?;
    let holder = scene.lab.sh(HOST, include_str!("hold-dpkg-lock.sh"))?;
    let holder = format!("process {} (dpkg)", holder.trim());
    let impatient = scene.converge(&["apt-lock.yaml", "--tags", "impatient"])?;
    impatient.exits(2).says(&format!("{holder} still holds the lock"));

    // The holder lets go only once apt has come back for a second try.
    let tries = "[ \"$(wc -l </run/apt-tries)\" -ge 2 ]";
    let release =
        format!("timeout 300 sh -c 'until {tries}; do sleep 0.2; done'; touch /run/release");
    scene.lab.sh(HOST, ": >/run/apt-tries")?;
    let patient = thread::scope(|threads| {
        threads.spawn(|| scene.lab.sh(HOST, &release).is_ok());
        scene.converge(&["apt-lock.yaml", "--tags", "patient"])
    })?;
    patient.exits(0).counts(HOST, "ok=3 changed=2").says(&format!("{holder} holds apt's lock"));
    let installed = "dpkg-query --show --showformat '${Package} ${db:Status-Status}\\n' 't-*'";
    assert_eq!(
        scene.lab.sh(HOST, installed)?,
        "t-holder installed\nt-patient installed\nt-slow installed\n"
    );
    Ok(())
}

fn check_mode_predicts_a_locale() -> Result {
    let scene = Scene::on(TOOLS, &[HOST])?;
    let check = scene.converge(&["locale.yaml", "--check", "--diff"])?;
    check.exits(0).counts(HOST, "changed=1").says("+en_GB ISO-8859-1");
    assert_eq!(
        scene.lab.sh(HOST, "locale -a; grep -v '^#' /etc/locale.gen | xargs")?,
        "C\nC.utf8\nPOSIX\n\n"
    );
    Ok(())
}

fn a_stopping_unit_is_not_called_running_and_asking_starts_no_bus() -> Result {
    let scene = Scene::new(&[HOST])?;
    let set_up = "printf '[Service]\\nExecStart=sleep 1000\\nExecStop=sleep 2\\n' >/etc/systemd/system/slow.service
                  systemctl daemon-reload; systemctl mask --now systemd-logind; systemctl start slow dbus";
    scene.lab.sh(HOST, set_up)?;
    let run = scene.converge(&["units.yaml"])?;
    run.exits(0).counts(HOST, "ok=5 changed=1");
    let states = "systemctl show -P ActiveState slow; systemctl show -P ActiveState dbus";
    assert_eq!(scene.lab.sh(HOST, states)?, "active\ninactive\n");
    Ok(())
}
