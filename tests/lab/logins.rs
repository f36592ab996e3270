//! Getting onto a host: host keys, credentials, routes and sudo.

use std::fs;
use std::os::unix::net::UnixStream;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use converge_test_support::Result;

use crate::scene::{Expect, NO_KEY, Scene, UNREACHABLE, ssh_arguments};

crate::tests![
    unknown_and_changed_host_keys_are_refused,
    keys_and_the_agent_log_in,
    passwords_log_in,
    ssh_config_and_jump_hosts_are_followed,
    sudo_works_with_and_without_a_password,
];

const HOST: &str = "web1";

fn unknown_and_changed_host_keys_are_refused() -> Result {
    let scene = Scene::new(&[HOST])?;
    let (address, plain) = (scene.lab.address(HOST)?, ssh_arguments(""));
    let accepting = ssh_arguments("-o StrictHostKeyChecking=accept-new");
    let know = |key: &str| {
        let key = fs::read_to_string(scene.lab.file(key))?;
        scene.write(".ssh/known_hosts", &format!("{address} {key}"))
    };

    let unknown = scene.whoami(&[&plain])?;
    let fingerprint = "ssh-keygen -lf /etc/ssh/ssh_host_ed25519_key.pub | cut -d' ' -f2";
    unknown.exits(UNREACHABLE).says("is not known").says(scene.lab.sh(HOST, fingerprint)?.trim());
    scene.whoami(&[&accepting])?.exits(0);
    scene.whoami(&[&plain])?.exits(0);

    know("web1.ecdsa.pub")?;
    scene.whoami(&[&plain])?.exits(0);

    let key = fs::read_to_string(scene.lab.file("web1.ed25519.pub"))?;
    let (relay, negated) = (scene.relay(HOST)?, format!("198.19.*,!{address}"));
    let by_port = format!("ansible_host=127.0.0.1 ansible_port={}", relay.port);
    for (hosts, way, exit) in [
        ("198.19.*", "", 0),
        (&negated, "", UNREACHABLE),
        ("[127.0.0.1]:1", &by_port, UNREACHABLE),
        (&format!("[127.0.0.1]:{}", relay.port), &by_port, 0),
    ] {
        scene.write(".ssh/known_hosts", &format!("{hosts} {key}"))?;
        scene.whoami(&[&plain, way])?.exits(exit);
    }
    let hashed = scene.sandbox.home().join(".ssh/known_hosts");
    assert!(Command::new("ssh-keygen").arg("-Hf").arg(&hashed).output()?.status.success());
    assert!(fs::read_to_string(hashed)?.starts_with("|1|"));
    scene.whoami(&[&plain, &by_port])?.exits(0);

    know("key.pub")?;
    for arguments in [&plain, &accepting] {
        scene.whoami(&[arguments])?.exits(UNREACHABLE).says("has changed").says("known_hosts:1");
    }
    let unchecked = "ansible_host_key_checking=false";
    scene.whoami(&[&plain, unchecked])?.exits(0).says("has changed");
    let password = "ansible_user=lab-user ansible_password=lab-password";
    scene.whoami(&[&plain, unchecked, NO_KEY, password])?.exits(UNREACHABLE).says("withheld");
    Ok(())
}

fn keys_and_the_agent_log_in() -> Result {
    let scene = Scene::new(&[HOST])?;
    let known_hosts = format!("-o UserKnownHostsFile={}", scene.lab.file("known_hosts").display());
    let new_key = |name: &str, options: &[&str]| -> Result<String> {
        let path = scene.sandbox.home().join(name).display().to_string();
        Command::new("ssh-keygen").args(["-q", "-N", "", "-f", &path]).args(options).status()?;
        Ok(path)
    };
    scene.whoami(&[])?.exits(0).says("I am root");

    let rsa = new_key("rsa", &["-t", "rsa", "-b", "2048", "-m", "PEM"])?;
    let with_rsa = format!("ansible_ssh_private_key_file={rsa}");
    scene.whoami(&[&with_rsa])?.exits(UNREACHABLE).says(&format!("tried the key {rsa}"));
    let public = fs::read_to_string(format!("{rsa}.pub"))?;
    scene.lab.sh(HOST, &format!("echo '{public}' >>/etc/ssh/lab_keys/root"))?;
    scene.whoami(&[&with_rsa])?.exits(0);

    let locked = new_key("locked", &["-t", "ed25519", "-N", "a passphrase"])?;
    let with_locked = format!("ansible_ssh_private_key_file={locked}");
    scene.whoami(&[&with_locked])?.exits(UNREACHABLE).says("ssh-add");

    let agent = Agent::holding_the_key_of(&scene)?;
    let with_agent = |variables: &[&str]| {
        scene.sandbox.run(scene.whoami_command(variables).env("SSH_AUTH_SOCK", &agent.socket))
    };
    with_agent(&[NO_KEY, &ssh_arguments(&known_hosts)])?.exits(0).says("I am root");
    // The lab's own options say IdentitiesOnly.
    with_agent(&[NO_KEY])?.exits(UNREACHABLE);
    let (forwarding, ask) = (ssh_arguments(&format!("{known_hosts} -A")), "question='ssh-add -L'");
    with_agent(&[&forwarding, ask])?.exits(0).says("I am ssh-ed25519");
    with_agent(&[ask])?.exits(2);
    Ok(())
}

struct Agent {
    process: Child,
    socket: String,
}

impl Agent {
    fn holding_the_key_of(scene: &Scene) -> Result<Self> {
        let socket = scene.sandbox.home().join("agent").display().to_string();
        let process =
            Command::new("ssh-agent").args(["-D", "-a", &socket]).stdout(Stdio::null()).spawn()?;
        let agent = Self { process, socket };
        for _ in (0..100).take_while(|_| UnixStream::connect(&agent.socket).is_err()) {
            sleep(Duration::from_millis(100));
        }
        let mut add = Command::new("ssh-add");
        add.arg("-q").arg(scene.lab.file("key")).env("SSH_AUTH_SOCK", &agent.socket);
        assert!(add.status()?.success());
        Ok(agent)
    }
}

impl Drop for Agent {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

fn passwords_log_in() -> Result {
    let scene = Scene::new(&[HOST])?;
    let with = |password: &str| {
        scene.whoami(&[NO_KEY, "ansible_user=lab-user", &format!("ansible_password={password}")])
    };
    with("lab-password")?.exits(0).says("I am lab-user");
    with("mistyped")?.exits(UNREACHABLE).says("tried the password").never_says("mistyped");

    scene.configure_sshd(HOST, "PasswordAuthentication no\nKbdInteractiveAuthentication yes")?;
    with("lab-password")?.exits(0).says("I am lab-user");
    Ok(())
}

fn ssh_config_and_jump_hosts_are_followed() -> Result {
    let scene = Scene::new(&[HOST, "gate"])?;
    let (gate, file) =
        (scene.lab.address("gate")?, |name| scene.lab.file(name).display().to_string());
    let config = format!(
        "Host gate\n HostName {gate}\n User lab-admin\nHost *\n IdentityFile {}\n UserKnownHostsFile {}\n",
        file("key"),
        file("known_hosts")
    );
    let path = scene.write(".ssh/config", &config)?;
    let comes_through_the_gate = |arguments: &str| -> Result {
        let run =
            scene.whoami(&[NO_KEY, &ssh_arguments(arguments), "question='printenv SSH_CLIENT'"])?;
        run.exits(0).says(&format!("I am {gate} "));
        Ok(())
    };
    comes_through_the_gate("-J gate")?;
    comes_through_the_gate(&format!("-o ProxyCommand='ssh -F {path} -W %h:%p gate'"))?;

    // More than the windows and buffers of both connections hold.
    let large = scene.write("large", &"0123456789".repeat(2_000_000))?;
    let upload = [
        "upload.yaml",
        "-t",
        HOST,
        "-e",
        &ssh_arguments("-J gate"),
        "-e",
        &format!("file={large}"),
    ];
    scene.converge(&upload)?.exits(0);
    assert_eq!(scene.lab.sh(HOST, "wc -c </srv/uploaded")?, "20000000\n");

    scene.write(".ssh/config", &format!("{config} LocalForward 8080 localhost:80\n"))?;
    scene.whoami(&[&ssh_arguments("")])?.exits(0).says("LocalForward, and goes on without it");

    let address = scene.lab.address(HOST)?;
    scene.write(".ssh/config", &format!("{config}Match host {address}\n ProxyJump gate\n"))?;
    comes_through_the_gate("")
}

fn sudo_works_with_and_without_a_password() -> Result {
    let scene = Scene::new(&[HOST])?;
    let sudo = |variables: &str| scene.whoami(&["ansible_become=true", variables]);
    scene.whoami(&["ansible_user=lab-admin"])?.exits(0).says("I am lab-admin");
    sudo("ansible_user=lab-admin")?.exits(0).says("I am root");
    sudo("ansible_user=lab-admin ansible_become_password=unneeded")?
        .exits(0)
        .never_says("unneeded");
    sudo("ansible_user=lab-user ansible_become_password=lab-password")?.exits(0).says("I am root");
    sudo("ansible_user=lab-user")?.exits(2).says("Missing sudo password");
    let wrong = sudo("ansible_user=lab-user ansible_become_password=mistyped")?;
    wrong.exits(2).says("Incorrect sudo password").never_says("mistyped");

    // From one unprivileged account to another, which must also be able to receive files.
    let as_other = "ansible_user=lab-user ansible_become_password=lab-password \
                    ansible_become=true ansible_become_user=lab-admin";
    scene.whoami(&[as_other])?.exits(0).says("I am lab-admin");
    scene.lab.sh(HOST, "chown lab-admin /srv")?;
    let file = scene.write("small", "content")?;
    scene.converge(&["upload.yaml", "-e", as_other, "-e", &format!("file={file}")])?.exits(0);
    assert_eq!(
        scene.lab.sh(HOST, "stat -c %U /srv/uploaded; cat /srv/uploaded")?,
        "lab-admin\ncontent"
    );
    Ok(())
}
