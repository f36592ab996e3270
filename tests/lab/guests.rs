//! The connections that wrap a command. `chroot` is the real one; the other programs are stand-ins
//! that take the words that their manuals give, and enter a lab host.

use std::os::unix::fs::PermissionsExt;
use std::{env, fs};

use converge_test_support::{Output, Result};

use crate::scene::{Expect, Scene, UNREACHABLE};

crate::tests![
    guests_are_entered_by_their_programs,
    a_proxmox_container_is_entered_through_its_node
];

const HOST: &str = "web1";

/// Adds a program that has the `words` and then the command, and runs that in the lab's host.
fn stand_in(scene: &Scene, program: &str, words: &str) -> Result {
    let (count, container) = (words.split(' ').count(), scene.lab.container(HOST));
    let script = format!(
        "#!/bin/sh\ncase \"$*\" in '{words} '*) ;; *) echo \"Error: not found: $*\" >&2; exit 1 ;; esac\n\
         shift {count}\nexec docker exec --interactive {container} \"$@\"\n"
    );
    let path = scene.write(&format!("bin/{program}"), &script)?;
    Ok(fs::set_permissions(path, fs::Permissions::from_mode(0o755))?)
}

fn whoami(scene: &Scene, variables: &str) -> Result<Output> {
    let path = format!("{}/bin:{}", scene.sandbox.home().display(), env::var("PATH")?);
    scene.sandbox.run(scene.whoami_command(&[variables]).env("PATH", path))
}

fn guests_are_entered_by_their_programs() -> Result {
    let scene = Scene::new(&[HOST])?;
    for (program, words, variables, user) in [
        (
            "podman",
            "--root /r exec --interactive --user=root -- app",
            "ansible_connection=containers.podman.podman ansible_podman_extra_args='--root /r'",
            "root",
        ),
        (
            "incus",
            "--project default exec local:app --",
            "ansible_connection=community.general.incus ansible_user=lab-user",
            "lab-user",
        ),
        ("lxc", "exec far:app --", "ansible_connection=lxd ansible_lxd_remote=far", "root"),
        (
            "kubectl",
            "--namespace=shop exec --stdin app --container=web --",
            "ansible_connection=kubectl ansible_kubectl_namespace=shop ansible_kubectl_container=web",
            "root",
        ),
    ] {
        stand_in(&scene, program, words)?;
        whoami(&scene, &format!("{variables} ansible_host=app"))?
            .exits(0)
            .says(&format!("I am {user}"));
        whoami(&scene, &format!("{variables} ansible_host=other"))?
            .exits(UNREACHABLE)
            .says("not found");
    }
    whoami(&scene, "ansible_connection=kubectl ansible_kubectl_token=t0ken")?.says("kubeconfig");
    Ok(())
}

/// The host is the node, and then a controller too. Its guest is a folder with BusyBox.
fn a_proxmox_container_is_entered_through_its_node() -> Result {
    let scene = Scene::on("plain+busybox-static", &[HOST])?;
    scene.lab.sh(HOST, include_str!("proxmox-guest.sh"))?;
    let write = |variables: &str| {
        let variables =
            format!("ansible_connection=community.proxmox.proxmox_pct_remote {variables}");
        scene.converge(&[
            "exec",
            HOST,
            "-m",
            "copy",
            "-a",
            "content=inside dest=/note",
            "-e",
            &variables,
        ])
    };
    write("proxmox_vmid=200 ansible_user=lab-admin")?.exits(0).says("CHANGED");
    assert_eq!(scene.lab.sh(HOST, "cat /srv/200/note; ! test -e /note")?, "inside");
    write("proxmox_vmid=200")?.exits(0).says("SUCCESS");
    write("proxmox_vmid=201")?.exits(UNREACHABLE).says("does not exist");

    let copy =
        format!("src={} dest=/usr/local/bin/converge mode=755", env!("CARGO_BIN_EXE_converge"));
    scene.converge(&["exec", HOST, "-m", "copy", "-a", &copy])?.exits(0);
    let said = scene
        .lab
        .sh(HOST, "converge exec all -i /srv/200, -c community.general.chroot -- cat /note")?;
    assert!(said.contains("inside"), "{said}");
    Ok(())
}
