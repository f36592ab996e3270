//! Secrets from the environment. The lab's tests log in with them.

use crate::project::{CONVERGE, Project, Ran};

fn run(project: &Project, variables: &[(&str, &str)], arguments: &[&str]) -> Ran {
    let mut command = project.command(CONVERGE);
    project.ran(command.envs(variables.iter().copied()).args(arguments).output().unwrap())
}

fn new_key(project: &Project, name: &str, passphrase: &str) -> String {
    let flags = ["-q", "-t", "ecdsa", "-a", "1", "-f", name, "-N", passphrase];
    assert!(project.command("ssh-keygen").args(flags).status().unwrap().success());
    project.read(name)
}

#[test]
fn the_vault_password_opens_what_a_file_sealed() {
    let project =
        Project::new("").with("password", "pass word\n").with("vars.yaml", "word: opened");
    project.run(&["vault", "encrypt", "vars.yaml", "--vault-password-file", "password"]);
    let project = project.with("ansible.cfg", "[defaults]\nask_vault_pass = true\n");
    let show =
        ["exec", "edge", "-e", "@vars.yaml", "-m", "debug", "-a", "var=word", "--show-secrets"];
    for password in ["pass word", "pass word\r\n"] {
        for arguments in [&show[..], &["vault", "view", "vars.yaml"]] {
            let ran = run(&project, &[("CONVERGE_VAULT_PASSWORD", password)], arguments);
            assert!(ran.stdout.contains("opened") && ran.stderr.is_empty(), "{ran}");
        }
    }
    assert_eq!(run(&project, &[("CONVERGE_VAULT_PASSWORD", "wrong")], &show).exit, 1);
}

#[test]
fn nothing_else_sees_them() {
    let site = "- hosts: edge\n  tasks:\n    - command: env
    - debug: {msg: \"{{ lookup('pipe', 'env') }} {{ lookup('env', 'CONVERGE_VAULT_PASSWORD') }}\"}\n";
    let project = Project::new(site);
    let key = new_key(&project, "key", "");
    let variables = [
        ("CONVERGE_SSH_KEY", &*key),
        ("CONVERGE_KNOWN_HOSTS", "hunter2"),
        ("CONVERGE_VAULT_PASSWORD", "hunter2"),
        ("OTHER", "inherited"),
    ];
    let said = run(&project, &variables, &["-vvvv"]).to_string();
    assert!(said.starts_with("exit 0") && said.contains("OTHER=inherited"), "{said}");
    assert!(!said.contains("hunter2") && !said.contains("PRIVATE KEY"), "{said}");
}

#[test]
fn a_key_that_cannot_be_used_is_refused_at_once() {
    let project = Project::new("");
    let ping = |key: &str| run(&project, &[("CONVERGE_SSH_KEY", key)], &["ping"]);
    let one_line = new_key(&project, "key", "").replace('\n', " ");
    for (key, complaint) in [
        (&*new_key(&project, "locked", "passphrase"), "has a passphrase"),
        (&project.read("key.pub"), "does not hold a private key"),
        (&one_line, "does not hold a private key"),
        ("key", "--private-key"),
    ] {
        let ran = ping(key);
        assert!(ran.exit == 1 && ran.stderr.contains(complaint), "{ran}");
        assert!(!ran.stderr.contains("AAAA"), "{ran}");
    }
    assert_eq!(ping("\n").exit, 0);
}
