//! The command lines, environment and prompts of the programs that call Ansible.

use std::io::{Read, Write};
use std::os::unix::fs::symlink;
use std::process::{Command, Stdio};
use std::{env, fs};

use converge_test_support::{Output, Result, outside_program};

use crate::scene::{Expect, Scene};

crate::tests![
    semaphore_and_packer_are_answered_as_they_expect,
    slow_real_packer_provisions_through_its_proxy
];

const HOST: &str = "web1";
const PREPARE: &str = r#"
mkdir -p source/tasks own/lab/tools/roles/idle/tasks
echo '- copy: {dest: /srv/note, content: "{{ note }}", mode: "644"}' >source/tasks/main.yml
mkdir source/meta; echo 'galaxy_info: {}' >source/meta/main.yml; tar -czf noting.tar.gz source
echo '- debug: {msg: from a collection}' >own/lab/tools/roles/idle/tasks/main.yml
echo '{namespace: lab, name: tools, version: 1.0.0, readme: "", authors: [a]}' >own/lab/tools/galaxy.yml
cat >requirements.yml <<END
roles: [{src: "file://$PWD/noting.tar.gz", name: noting}]
collections: [{source: ./own/lab/tools, type: dir}]
END
echo 'sealed: from the vault' >sealed.yml; echo open-sesame >password
ansible-vault encrypt --vault-id prod@password sealed.yml
"#;
const FOR_SEMAPHORE: &str = "\
- hosts: all
  become: true
  vars_files: [sealed.yml]
  vars: {note: '{{ semaphore_vars.task_details.id }} {{ token }} {{ sealed }}'}
  roles: [{role: noting, tags: wanted}, {role: lab.tools.idle, tags: wanted}]
  tasks: [{fail: , tags: [wanted, unwanted]}]
";
const FOR_PACKER: &str = "\
- hosts: default
  become: true
  vars: {note: '{{ packer_build_name }} {{ packer_builder_type }}'}
  roles: [noting, lab.tools.idle]
  tasks: [copy: {dest: /srv/large, content: \"{{ 'x' * 3000000 }}\", mode: '644'}]
";
const SEMAPHORE_REST: &str = r#"--vault-id=prod@prompt \
    --extra-vars '{"semaphore_vars":{"task_details":{"id":7,"username":"admin","message":""}}}' \
    --extra-vars token=s3cret --limit=web1 --tags=wanted --skip-tags=unwanted semaphore.yml"#;
/// By the start of the prompt.
const ANSWERS: [(&str, &str); 3] = [
    ("SSH password:", "lab-password"),
    ("BECOME password", "lab-password"),
    ("Vault password (prod):", "open-sesame"),
];

struct Caller(Scene);

impl Caller {
    fn new() -> Result<Self> {
        let scene = Scene::new(&[HOST])?;
        scene.write("semaphore.yml", FOR_SEMAPHORE)?;
        scene.write("packer.yml", FOR_PACKER)?;
        for name in ["ansible", "ansible-galaxy", "ansible-playbook", "ansible-vault"] {
            symlink(env!("CARGO_BIN_EXE_converge"), scene.sandbox.home().join(name))?;
        }
        let caller = Self(scene);
        caller.sh(PREPARE)?.exits(0);
        Ok(caller)
    }

    /// With Semaphore's whole environment.
    fn command(&self, words: &[&str]) -> Command {
        let (mut command, home) = (Command::new(words[0]), self.0.sandbox.home());
        command.args(&words[1..]).current_dir(&home).env_clear().envs([
            ("HOME", &home),
            ("PWD", &home),
            ("CONVERGE_LOCK_FOLDER", &home),
        ]);
        command.env("PATH", format!("{}:/usr/bin:/bin", home.display()));
        command.envs([("PYTHONUNBUFFERED", "1"), ("ANSIBLE_FORCE_COLOR", "True")]);
        command
    }

    fn sh(&self, script: &str) -> Result<Output> {
        self.0.sandbox.run(&mut self.command(&["sh", "-ec", script]))
    }

    /// As Semaphore does it: the output is no terminal, and the terminal is read 100 bytes at a time.
    /// Returns the output, and all that the terminal showed.
    fn on_terminal(&self, line: &str) -> Result<(Output, String)> {
        let line = format!("{line} >printed 2>&1");
        let mut command = self.command(&["timeout", "60", "script", "-qec", &line, "/dev/null"]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (mut keys, mut screen) =
            child.stdin.take().zip(child.stdout.take()).ok_or("no pipes")?;
        let (mut piece, mut shown) = ([0; 100], String::new());
        while let length @ 1.. = screen.read(&mut piece)? {
            let text = String::from_utf8_lossy(&piece[..length]);
            if let Some((_, answer)) = ANSWERS.iter().find(|(prompt, _)| text.starts_with(prompt)) {
                writeln!(keys, "{answer}")?;
            }
            shown += &text;
        }
        let exit = child.wait()?.code().unwrap_or(-1);
        Ok((Output { exit, text: self.sh("cat printed")?.text }, shown))
    }

    fn take_note(&self) -> Result<String> {
        self.0.lab.sh(HOST, "[ ! -e /srv/note ] || cat /srv/note; rm -f /srv/note")
    }
}

fn semaphore_and_packer_are_answered_as_they_expect() -> Result {
    let caller = Caller::new()?;
    semaphore(&caller)?;
    packer(&caller)
}

fn semaphore(caller: &Caller) -> Result {
    let (address, known_hosts) = (caller.0.lab.address(HOST)?, caller.0.lab.file("known_hosts"));
    let trust = format!("-F /dev/null -o UserKnownHostsFile={}", known_hosts.display());
    caller.0.write(
        "inventory_7",
        &format!("{HOST} ansible_host={address} ansible_ssh_common_args='{trust}'"),
    )?;
    caller.sh("ansible --version")?.exits(0).says("ansible [core 2.");
    for kind in ["collection", "role", "collection", "role"] {
        caller
            .on_terminal(&format!("ansible-galaxy {kind} install -r requirements.yml --force"))?
            .0
            .exits(0);
    }

    let start = "ansible-playbook -i inventory_7 --user lab-user --ask-pass --become-user root --ask-become-pass";
    for (flags, note) in [("-vvvv --diff --check", ""), ("", "7 s3cret from the vault")] {
        let (output, shown) = caller.on_terminal(&format!("{start} {flags} {SEMAPHORE_REST}"))?;
        output.exits(0).counts(HOST, "changed=1").says("from a collection");
        output.never_says("lab-password").never_says("open-sesame").never_says("password:");
        // With no echo, and no line end that a read could find before a prompt.
        assert_eq!(
            shown,
            "SSH password: BECOME password[defaults to SSH password]: Vault password (prod): "
        );
        assert_eq!(caller.take_note()?, note);
    }
    assert!(fs::read_to_string(caller.0.sandbox.home().join("printed"))?.contains("\x1b["));

    let with_key = format!("ssh-add -q {} && exec \"$@\"", caller.0.lab.file("key").display());
    let agent = format!("ssh-agent sh -c '{with_key}' -");
    let line = format!("{agent} ansible-playbook -i inventory_7 --user lab-admin {SEMAPHORE_REST}");
    caller.on_terminal(&line)?.0.exits(0);
    assert_eq!(caller.take_note()?, "7 s3cret from the vault");
    Ok(())
}

fn packer(caller: &Caller) -> Result {
    // It takes the first dotted number for the version, and changes its inventory below 2.
    let version = caller.sh("ansible-playbook --version")?.text;
    assert!(
        version
            .split(' ')
            .find(|word| word.contains('.'))
            .is_some_and(|word| word.starts_with("2."))
    );
    for flags in [
        "install -r requirements.yml -f -p r",
        "collection install -r requirements.yml --force-with-deps -p c",
    ] {
        caller.sh(&format!("ansible-galaxy {flags}"))?.exits(0);
    }
    caller.sh("test -d r/noting && test -d c/ansible_collections/lab/tools")?.exits(0);
    let (address, key) = (caller.0.lab.address(HOST)?, caller.0.lab.file("key"));
    caller.0.write(
        "packer-provisioner-ansible42",
        &format!("default ansible_host={address} ansible_user=lab-admin ansible_port=22\n"),
    )?;
    let line = format!(
        "ANSIBLE_HOST_KEY_CHECKING=False ANSIBLE_SCP_IF_SSH=True ansible-playbook \
         -e 'packer_build_name=\"my image\"' -e packer_builder_type=qemu -e packer_http_addr=127.0.0.1:8000 \
         --ssh-extra-args \"'-o IdentitiesOnly=yes'\" -e ansible_ssh_private_key_file={} \
         -i packer-provisioner-ansible42 packer.yml",
        key.display()
    );
    let (output, shown) = caller.on_terminal(&line)?;
    output.exits(0).never_says("warning");
    assert_eq!([shown, caller.take_note()?], ["", "my image qemu"]);
    Ok(())
}

fn slow_real_packer_provisions_through_its_proxy() -> Result {
    let program = outside_program("packer")?.display().to_string();
    let caller = Caller::new()?;
    let (address, key) = (caller.0.lab.address(HOST)?, caller.0.lab.file("key"));
    let template = serde_json::json!({
        "builders": [{"type": "null", "name": "image", "ssh_host": address, "ssh_username": "lab-admin", "ssh_private_key_file": key}],
        "provisioners": [{
            "type": "ansible", "playbook_file": "packer.yml", "galaxy_file": "requirements.yml", "user": "lab-admin",
            // This version's own key is `ssh-rsa`, which OpenSSH refuses too.
            "ssh_host_key_file": caller.0.lab.file("web1.ecdsa"),
            "ansible_env_vars": ["ANSIBLE_HOST_KEY_CHECKING=False"],
        }],
    });
    caller.0.write("image.json", &template.to_string())?;
    let built = caller
        .sh(&format!("CHECKPOINT_DISABLE=1 timeout 120 {program} build -color=false image.json"))?;
    built.exits(0).says("Setting up proxy adapter").says("changed=2");
    assert_eq!(caller.take_note()?, "image null");
    assert_eq!(caller.0.lab.sh(HOST, "wc -c </srv/large")?, "3000000\n");
    Ok(())
}
