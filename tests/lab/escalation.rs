//! Becoming another user, and hosts that are unlike the usual one.

use converge_test_support::Result;

use crate::scene::{Expect, HOST_FAILED, Scene, UNUSUAL};

crate::tests![
    sudo_su_and_doas_work_with_and_without_a_terminal,
    unusual_hosts_work,
    no_secret_is_in_any_arguments,
];

const HOST: &str = "web1";
const USER: &str = "ansible_user=lab-user ansible_become=true";

/// Becomes `account`, which then gets every byte value, gives it back, and keeps its two outputs apart.
fn works(scene: &Scene, variables: &str, account: &str) -> Result {
    let run = scene.converge(&["both-ways.yaml", "-e", variables, "-e", &scene.out_variable()])?;
    run.exits(0).says(&format!("I am {account}"));
    Ok(())
}

fn sudo_su_and_doas_work_with_and_without_a_terminal() -> Result {
    let scene = Scene::on(UNUSUAL, &[HOST])?;
    let setup = "echo root:root-password | chpasswd
        printf 'permit lab-user\\npermit nopass lab-admin\\n' >/etc/doas.conf
        echo 'Defaults requiretty' >/etc/sudoers.d/tty";
    scene.lab.sh(HOST, setup)?;
    for (method, password) in
        [("sudo", "lab-password"), ("su", "root-password"), ("doas", "lab-password")]
    {
        let with = |rest: &str| format!("{USER} ansible_become_method={method} {rest}");
        works(&scene, &with(&format!("ansible_{method}_pass={password}")), "root")?;
        scene.whoami(&[&with("")])?.exits(HOST_FAILED).says(&format!("Missing {method} password"));
        let wrong = scene.whoami(&[&with("ansible_become_password=mistyped")])?;
        wrong
            .exits(HOST_FAILED)
            .says(&format!("Incorrect {method} password"))
            .never_says("mistyped");
    }
    for method in ["sudo", "community.general.doas"] {
        let how = format!(
            "ansible_become=true ansible_become_method={method} ansible_become_user=lab-user"
        );
        works(&scene, &format!("ansible_user=lab-admin {how}"), "lab-user")?;
    }
    let from_root = "ansible_become=true ansible_become_method=su ansible_become_user=lab-user";
    works(&scene, &format!("{from_root} ansible_become_password=unneeded"), "lab-user")?;
    scene
        .whoami(&[from_root, "ansible_become_user=absent"])?
        .exits(HOST_FAILED)
        .says("cannot become `absent` with su");
    for (method, flag, password) in [("sudo", "-i", "lab-password"), ("su", "-", "root-password")] {
        let how = format!("ansible_become_method={method} ansible_become_flags={flag}");
        works(&scene, &format!("{USER} {how} ansible_become_password={password}"), "root")?;
    }
    let through_ssh = "ansible_ssh_executable=ssh ansible_become_password=lab-password";
    works(&scene, &format!("{USER} {through_ssh}"), "root")?;
    scene.await_on(HOST, "! pgrep -f 'pipes o[f]'")
}

fn unusual_hosts_work() -> Result {
    let scene = Scene::on(UNUSUAL, &[HOST])?;
    let with_sudo = format!("{USER} ansible_become_password=lab-password");
    let noisy_csh = "chsh -s /usr/bin/tcsh lab-user
        printf 'echo -n Password:\\necho noise >/dev/stderr\\n' >~lab-user/.cshrc";
    scene.lab.sh(HOST, noisy_csh)?;
    works(&scene, "ansible_user=lab-user", "lab-user")?;
    works(&scene, &with_sudo, "root")?;

    for options in ["noexec", "ro"] {
        let homeless = "rm -rf /home/lab-admin";
        scene.lab.sh(HOST, &format!("{homeless}; mount -t tmpfs -o {options} none /tmp"))?;
        works(&scene, "ansible_user=lab-admin", "lab-admin")?;
    }

    scene.configure_sshd(HOST, "MaxSessions 1")?;
    works(&scene, &with_sudo, "root")?;

    let dropbear =
        "dropbearconvert openssh dropbear /etc/ssh/ssh_host_ed25519_key /etc/dropbear_key
        install -D -m 600 /etc/ssh/lab_keys/root /root/.ssh/authorized_keys
        systemctl stop ssh; dropbear -r /etc/dropbear_key";
    scene.lab.sh(HOST, dropbear)?;
    works(&scene, "ansible_user=root", "root")?;
    works(&scene, &format!("{with_sudo} ansible_password=lab-password"), "root")
}

fn no_secret_is_in_any_arguments() -> Result {
    let scene = Scene::on(UNUSUAL, &[HOST])?;
    let trace = "strace -f -qq -s 9999 -e trace=execve -e signal=none -o /run/trace";
    let start = format!(
        "echo root:SECRET-root | chpasswd; echo lab-user:SECRET-login | chpasswd
        systemctl stop ssh; mkdir -p /run/sshd; systemd-run {trace} /usr/sbin/sshd -D"
    );
    scene.lab.sh(HOST, &start)?;
    scene.await_on(HOST, "ss -ltn | grep -q :22")?;
    for way in
        ["ansible_become_method=sudo", "ansible_become_method=su", "ansible_ssh_executable=ssh"]
    {
        let run = scene.converge(&["secrets.yaml", "-vvvv", "--diff", "-e", way])?;
        run.exits(0).says("********").never_says("SECRET-");
    }
    let started = scene.lab.sh(HOST, "cat /run/trace")?;
    assert!(
        ["chpasswd", "ssh-keygen", "\"su\"", "curl"].iter().all(|name| started.contains(name)),
        "{started}"
    );
    assert_eq!(started.lines().find(|line| line.contains("SECRET-")), None);
    Ok(())
}
