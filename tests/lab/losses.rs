//! What a host must not lose, or show to others, when a task fails or replaces something.

use converge_test_support::Result;

use crate::scene::{DRIFT, Expect, HOST_FAILED, Scene};

crate::tests![
    files_and_mounts_are_kept_and_kept_private,
    synchronize_checks_the_host_key,
    containers_outlive_a_refusal_and_a_new_network,
];

const HOST: &str = "web1";

fn task(scene: &Scene, task: &str) -> Result<converge_test_support::Output> {
    let play = format!("- {{hosts: all, gather_facts: false, tasks: [{task}]}}");
    scene.converge(&[&scene.write("task.yaml", &play)?])
}

fn files_and_mounts_are_kept_and_kept_private() -> Result {
    let scene = Scene::on("plain+acl", &[HOST])?;
    undo_knows_a_name_that_is_not_utf8(&scene)?;
    a_bind_mount_survives_a_full_disk(&scene)?;
    no_other_account_sees_staged_content(&scene)?;
    a_mount_gets_its_new_source(&scene)
}

fn undo_knows_a_name_that_is_not_utf8(scene: &Scene) -> Result {
    scene.lab.sh(HOST, r#"echo odd >"/opt/$(printf 'caf\351')""#)?;
    let tasks = "{find: {paths: /opt}, register: found}, \
        file: {path: '{{ found.files[0].path }}', state: absent}";
    task(scene, tasks)?.exits(0).counts(HOST, "changed=1");
    scene.converge(&["undo", "--yes"])?.exits(0);
    assert_eq!(scene.lab.sh(HOST, "ls -b /opt; cat /opt/*")?, "caf\\351\nodd\n");
    Ok(())
}

fn a_bind_mount_survives_a_full_disk(scene: &Scene) -> Result {
    let prepare =
        "cd /srv; mkdir small; mount -t tmpfs -o size=64k none small; echo old >small/real
        touch bound; mount --bind small/real bound; cat /dev/zero >small/fill || :";
    scene.lab.sh(HOST, prepare)?;
    let large = "copy: {content: \"{{ 'n' * 30000 }}\", dest: /srv/bound, mode: '0600'}";
    task(scene, large)?.exits(HOST_FAILED).says("No space left");
    let state = "cat /srv/bound; stat -c %a /srv/bound; ls -A /srv";
    assert_eq!(scene.lab.sh(HOST, state)?, "old\n644\nbound\nsmall\n");
    Ok(())
}

/// Before each step of the shell's write, `lab-user` looks for the secret wherever it may.
const WATCH: &str = r#"
for program in chmod chown chgrp cp mv rm sync; do
    printf '#!/bin/sh\nsetpriv --reuid lab-user --regid lab-user --clear-groups grep -rls SECRET /srv/watched >>/run/seen\nexec /usr/bin/%s "$@"\n' $program >/usr/local/bin/$program
    /usr/bin/chmod 755 /usr/local/bin/$program
done"#;

fn no_other_account_sees_staged_content(scene: &Scene) -> Result {
    let prepare =
        "mkdir -p /srv/watched/open; cd /srv/watched; umask 027; touch owned grouped listed
        chown lab-user owned; chgrp lab-user grouped; setfacl -m u:lab-user:r listed
        chmod 755 . open; setfacl -d -m u:lab-user:rx open; echo SECRET >/root/source";
    scene.lab.sh(HOST, prepare)?;
    scene.lab.sh(HOST, WATCH)?;
    let tasks = "copy: {content: SECRET, dest: /srv/watched/owned, owner: root},
        copy: {content: SECRET, dest: /srv/watched/grouped, group: root},
        copy: {content: SECRET, dest: /srv/watched/listed, mode: '0600'},
        copy: {content: SECRET, dest: /srv/watched/open/new, mode: '0600'},
        copy: {content: other, dest: /srv/watched/open/new, backup: true},
        archive: {path: /root/source, dest: /srv/watched/open/a.tar, format: tar, mode: '0600'}";
    let play = format!("- {{hosts: all, gather_facts: false, tasks: [{tasks}]}}");
    let run = scene.converge(&[&scene.write("task.yaml", &play)?, "--no-helper"])?;
    run.exits(0).counts(HOST, "changed=6");
    let seen = "/usr/bin/rm /usr/local/bin/*; cat /run/seen; getfacl -cpE /srv/watched/listed | grep lab-user";
    assert_eq!(scene.lab.sh(HOST, seen)?, "user:lab-user:r--\n");
    Ok(())
}

fn a_mount_gets_its_new_source(scene: &Scene) -> Result {
    let mount =
        |source: &str| task(scene, &format!("mount: {{path: /srv/at, state: mounted, {source}}}"));
    mount("src: /one, fstype: tmpfs")?.exits(0);
    mount("src: /dev/none, fstype: ext4")?.exits(HOST_FAILED);
    let state = "grep /srv/at /etc/fstab /proc/mounts -h | cut -d ' ' -f 1";
    assert_eq!(scene.lab.sh(HOST, state)?, "/one\n/one\n");
    mount("src: /two, fstype: tmpfs")?.exits(0);
    assert_eq!(scene.lab.sh(HOST, state)?, "/two\n/two\n");
    Ok(())
}

/// Only rsync's connection is led to the second host, as by someone in the middle.
fn synchronize_checks_the_host_key() -> Result {
    let scene = Scene::on("plain+rsync", &[HOST, "web2"])?;
    let source = scene.write("secret", "secret")?;
    let push = |options: &str| {
        let task = format!("synchronize: {{src: {source}, dest: /srv/sent, {options}}}");
        let play = format!("- {{hosts: {HOST}, gather_facts: false, tasks: [{task}]}}");
        scene.write("push.yaml", &play)
    };
    let diverted = |playbook: &str| {
        let folder = scene.sandbox.home().join("bin");
        let ssh = format!(
            "#!/bin/sh\nPATH=${{PATH#*:}} exec ssh -o Hostname={} \"$@\"\n",
            scene.lab.address("web2")?
        );
        let ssh = scene.write("bin/ssh", &ssh)?;
        std::fs::set_permissions(ssh, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
        let path = format!("{}:{}", folder.display(), std::env::var("PATH")?);
        scene.sandbox.run(scene.command(&[playbook]).env("PATH", path))
    };
    scene.converge(&[&push("")?])?.exits(0).counts(HOST, "changed=1");
    diverted(&push("")?)?.exits(HOST_FAILED).says("Host key verification failed");
    scene.lab.sh("web2", "test ! -e /srv/sent")?;
    diverted(&push("verify_host: false")?)?.exits(0);
    scene.lab.sh("web2", "test -e /srv/sent").map(drop)
}

fn containers_outlive_a_refusal_and_a_new_network() -> Result {
    let scene = Scene::on("plain+docker", &[HOST])?;
    scene.lab.sh(HOST, "lab-app make local:1")?;
    let network = "docker_network: {name: own, ipam_config: [subnet: 10.99.0.0/24]";
    let container = "docker_container: {name: app, image: 'local:1', stop_timeout: 0, mac_address: '02:00:00:00:00:07',
        networks: [{name: own, aliases: [db], ipv4_address: 10.99.0.7}]";
    let plain =
        "docker_container: {name: plain, image: 'local:1', mac_address: '02:00:00:00:00:08'}";
    let all = format!("{network}}}, {container}}}, {plain}");
    task(&scene, &all)?.exits(0);
    task(&scene, &all)?.exits(0).counts(HOST, "changed=0");
    let address = "docker exec plain cat /sys/class/net/eth0/address";
    assert_eq!(scene.lab.sh(HOST, address)?, "02:00:00:00:00:08\n");

    let running = || scene.lab.sh(HOST, "docker ps -a --format '{{.ID}} {{.State}}'");
    let before = running()?;
    task(&scene, &format!("{container}, runtime: absent}}"))?.exits(HOST_FAILED);
    assert_eq!(running()?, before);

    task(&scene, &format!("{network}, labels: {{new: one}}}}"))?.exits(0).counts(HOST, "changed=1");
    let endpoint = "docker inspect app -f '{{with .NetworkSettings.Networks.own}}{{.IPAddress}} {{.Aliases}}{{end}}'";
    let endpoint = scene.lab.sh(HOST, endpoint)?;
    assert!(endpoint.starts_with("10.99.0.7 [db"), "{endpoint}");
    variables_of_a_container_are_shown_only_if_asked_for(&scene)
}

fn variables_of_a_container_are_shown_only_if_asked_for(scene: &Scene) -> Result {
    scene.lab.sh(HOST, "docker create --name keyed --env KEY=PRIVATE-old local:1")?;
    let play = "- {hosts: all, gather_facts: false, tasks: [docker_container: \
                {name: keyed, image: 'local:1', state: present, env: {KEY: PRIVATE-new}}]}";
    let play = scene.write("keyed.yaml", play)?;
    let unasked = scene.converge(&["verify", &play])?;
    unasked.exits(DRIFT).says("KEY=(old)").says("KEY=(new)");
    assert!(!unasked.text.contains("PRIVATE-"), "{}", unasked.text);
    scene.converge(&["verify", "--diff", &play])?.says("KEY=PRIVATE-old").says("KEY=PRIVATE-new");
    Ok(())
}
