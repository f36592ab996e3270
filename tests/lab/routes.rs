//! Ways to a host beyond a plain login: certificates, questions, crowds, `ssh` and Docker.

use std::fs;
use std::process::Command;

use converge_test_support::{Output, Result};

use crate::scene::{Expect, NO_KEY, Scene, UNREACHABLE, ssh_arguments};

crate::tests![
    certificates_and_questions_log_in,
    many_hosts_share_a_bastion_and_get_past_max_startups,
    a_session_outlasts_new_keys,
    the_program_ssh_and_docker_carry_the_same_session,
    slow_kerberos_and_a_token_log_in_through_ssh,
];

const HOST: &str = "web1";

fn sh(scene: &Scene, script: &str) -> Result {
    let status =
        Command::new("sh").args(["-euc", script]).current_dir(scene.sandbox.home()).status()?;
    assert!(status.success(), "{script}");
    Ok(())
}

/// `converge ping` on a terminal, where this is typed.
fn typing(scene: &Scene, typed: &str, variables: &[&str]) -> Result<Output> {
    let (input, ping) = (scene.write("typed", typed)?, scene.command(&["ping"]));
    let words =
        [ping.get_program()].into_iter().chain(ping.get_args()).filter_map(|word| word.to_str());
    let line =
        shlex::try_join(words.chain(variables.iter().flat_map(|variable| ["-e", variable])))?;
    let mut script = scene.sandbox.isolated("sh".as_ref());
    scene.sandbox.run(script.args([
        "-c",
        "script -qec \"$1\" /dev/null <\"$2\"",
        "sh",
        &line,
        &input,
    ]))
}

fn certificates_and_questions_log_in() -> Result {
    let scene = Scene::new(&[HOST])?;
    let (address, home) = (scene.lab.address(HOST)?, scene.sandbox.home().display().to_string());
    let unknown = ssh_arguments("");
    typing(&scene, "no\n", &[&unknown])?
        .exits(UNREACHABLE)
        .says("SHA256:")
        .says("was not accepted");
    typing(&scene, "yes\n", &[&unknown])?.exits(0);
    scene.whoami(&[&unknown])?.exits(0);

    sh(
        &scene,
        &format!(
            "cp {} locked; ssh-keygen -qp -a 1 -N 'a phrase' -f locked >/dev/null",
            scene.lab.file("key").display()
        ),
    )?;
    let locked = format!("ansible_ssh_private_key_file={home}/locked");
    typing(&scene, "mistyped\na phrase\n", &[&locked])?.exits(0).says("Passphrase for");
    let phrase = "ansible_ssh_private_key_passphrase='a phrase'";
    scene.whoami(&[&locked, phrase])?.exits(0);
    let content = serde_json::json!({"ansible_ssh_private_key": fs::read_to_string(format!("{home}/locked"))?});
    scene.whoami(&[NO_KEY, &content.to_string(), phrase])?.exits(0);

    sh(&scene, &format!(
        "for key in ca user; do ssh-keygen -q -t ed25519 -N '' -f $key; done; cp {} host.pub
         ssh-keygen -q -s ca -I user -n root user.pub; ssh-keygen -q -s ca -I host -h -n {address} host.pub
         echo \"@cert-authority 198.19.* $(cat ca.pub)\" >.ssh/known_hosts",
        scene.lab.file("web1.ed25519.pub").display()
    ))?;
    let [authority, certificate] =
        ["ca.pub", "host-cert.pub"].map(|name| fs::read_to_string(format!("{home}/{name}")));
    scene.lab.sh(
        HOST,
        &format!("echo '{}' >/etc/ssh/ca; echo '{}' >/etc/ssh/cert", authority?, certificate?),
    )?;
    scene.configure_sshd(HOST, "TrustedUserCAKeys /etc/ssh/ca\nHostCertificate /etc/ssh/cert")?;
    let certified = format!("ansible_ssh_private_key_file={home}/user");
    scene.whoami(&[&unknown, &certified])?.exits(0);
    sh(&scene, "echo \"@revoked * $(cat host.pub)\" >>.ssh/known_hosts")?;
    scene.whoami(&[&unknown, &certified])?.exits(UNREACHABLE).says("@revoked");

    scene.configure_sshd(
        HOST,
        "KbdInteractiveAuthentication yes\nAuthenticationMethods publickey,keyboard-interactive",
    )?;
    typing(&scene, "lab-password\n", &["ansible_user=lab-user"])?.exits(0);
    scene.whoami(&["ansible_user=lab-user"])?.exits(UNREACHABLE).says("the host also asks");
    Ok(())
}

fn a_session_outlasts_new_keys() -> Result {
    let scene = Scene::new(&[HOST])?;
    scene.configure_sshd(HOST, "RekeyLimit 64K 1")?;
    sh(&scene, "head -c 2000000 /dev/urandom >sent")?;
    let home = scene.sandbox.home().display().to_string();
    let play = format!(
        "- hosts: all
  gather_facts: false
  tasks:
    - {{command: printenv SSH_CLIENT, register: first}}
    - copy: {{src: {home}/sent, dest: /srv/file}}
    - command: sleep 2
    - fetch: {{src: /srv/file, dest: {home}/back, flat: true}}
    - {{command: printenv SSH_CLIENT, register: last, failed_when: last.stdout != first.stdout}}"
    );
    scene.converge(&[&scene.write("keys.yaml", &play)?])?.exits(0);
    sh(&scene, "cmp sent back")
}

fn many_hosts_share_a_bastion_and_get_past_max_startups() -> Result {
    let scene = Scene::new(&[HOST, "gate"])?;
    scene.configure_sshd(HOST, "MaxStartups 2")?;
    let (relay, file) = (scene.relay("gate")?, |name| scene.lab.file(name).display().to_string());
    let gate = scene.lab.address("gate")?;
    let config = format!(
        "Host outer\n HostName 127.0.0.1\n Port {}\n HostKeyAlias {gate}\n\
         Host inner\n HostName {gate}\n User lab-admin\n\
         Host name*\n HostName {}\n ProxyJump outer,inner\n\
         Host *\n User root\n IdentityFile {}\n UserKnownHostsFile {}\n",
        relay.port,
        scene.lab.address(HOST)?,
        file("key"),
        file("known_hosts")
    );
    scene.write(".ssh/config", &config)?;
    // They are all one machine, so they must also share its lock.
    let names = scene.write("names", "name[1:12]")?;
    let run = scene.sandbox.run(scene.sandbox.command().args(["whoami.yaml", "-i", &names]))?;
    run.exits(0).counts("name12", "ok=2");
    assert_eq!(relay.connections(), 1);
    Ok(())
}

fn the_program_ssh_and_docker_carry_the_same_session() -> Result {
    let scene = Scene::new(&[HOST])?;
    let both_ways = |variables: &str| {
        scene.converge(&["both-ways.yaml", "-vv", "-e", variables, "-e", &scene.out_variable()])
    };
    let forwarding = "ansible_ssh_extra_args='-R /run/forwarded:127.0.0.1:9'";
    both_ways(forwarding)?.exits(0).says("using the program `ssh`").says("I am root");
    scene.lab.sh(HOST, "test -S /run/forwarded")?;
    let with_ssh = "ansible_ssh_executable=ssh ansible_user=lab-user";
    scene
        .whoami(&[with_ssh, NO_KEY, "ansible_password=lab-password"])?
        .exits(0)
        .says("I am lab-user");
    scene.whoami(&[with_ssh, NO_KEY])?.exits(UNREACHABLE).says("Permission denied");
    scene.configure_sshd(HOST, "KexAlgorithms sntrup761x25519-sha512@openssh.com")?;
    both_ways("ansible_user=root")?.exits(0).says("offers only the algorithms");

    let docker = format!(
        "ansible_connection=community.docker.docker ansible_host={}",
        scene.lab.container(HOST)
    );
    both_ways(&format!("{docker} ansible_user=lab-admin"))?.exits(0).says("I am lab-admin");
    both_ways(&format!("{docker} ansible_user=lab-admin ansible_become=true"))?
        .exits(0)
        .says("I am root");
    let absent = scene.whoami(&[&format!("{docker}-absent")])?;
    absent.exits(UNREACHABLE).says("cannot enter the container");
    Ok(())
}

/// The host is also the controller, since that needs Kerberos and the token's library.
fn slow_kerberos_and_a_token_log_in_through_ssh() -> Result {
    let scene = Scene::on("plain+krb5-kdc+krb5-admin-server+krb5-user+softhsm2+opensc", &[HOST])?;
    let copy =
        format!("src={} dest=/usr/local/bin/converge mode=755", env!("CARGO_BIN_EXE_converge"));
    scene.converge(&["exec", HOST, "-m", "copy", "-a", &copy])?.exits(0);
    scene.lab.sh(HOST, include_str!("kerberos-and-token.sh"))?;
    let whoami = |flags: &str| {
        scene.lab.sh(HOST, &format!("converge exec all -i web1, -vv {flags} -- id -un 2>&1 || :"))
    };

    assert!(whoami("-u lab-user")?.contains("UNREACHABLE"));
    scene.lab.sh(HOST, "echo ticket | kinit lab-user")?;
    let by_ticket = whoami("-u lab-user")?;
    assert!(
        by_ticket.contains("using the program `ssh`") && by_ticket.ends_with("\nlab-user\n"),
        "{by_ticket}"
    );

    let token = "-u lab-admin -e ansible_ssh_pkcs11_provider=/usr/lib/softhsm/libsofthsm2.so -e ansible_password=";
    assert!(whoami(&format!("{token}9999"))?.contains("UNREACHABLE"));
    let by_token = whoami(&format!("{token}1234"))?;
    assert!(by_token.ends_with("\nlab-admin\n"), "{by_token}");
    Ok(())
}
