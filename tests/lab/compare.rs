//! `converge compare`, with the real Ansible.

use converge_test_support::{Engine, Output, Result, Sandbox, reference_python};

use crate::scene::{DRIFT, Expect};

crate::tests![compare_finds_planted_differences_and_changes_nothing];

/// `side` tells the two apart, as only a planted difference would.
const SITE: &str = r#"
- hosts: all
  vars:
    side: "{{ 'theirs' if lookup('env', 'ANSIBLE_STDOUT_CALLBACK') else 'ours' }}"
    word: "{{ side if planted | default(false) else 'same' }}"
  vars_files: [secret.yaml]
  tasks:
    - name: Lines
      lineinfile: {path: "{{ out }}/public", line: "{{ item }} {{ word }}"}
      loop: [a, b]
      notify: Tell
    - name: Private
      copy: {dest: "{{ out }}/private", content: "hidden-{{ word }} {{ token }}"}
    - name: Mode
      file: {path: "{{ out }}/public", mode: "{{ '0664' if word == 'ours' else '0666' }}"}
    - name: Status
      ping:
      changed_when: word == 'ours'
    - include_tasks: more.yaml
  handlers:
    - name: Tell
      debug: {msg: told}
"#;
const MORE: &str = "
- block:
    - name: Unchecked
      shell: echo ran >>{{ out }}/ran
  check_mode: false
";

fn compare_finds_planted_differences_and_changes_nothing() -> Result {
    let folder = tempfile::tempdir()?;
    for (name, text) in
        [("site.yaml", SITE), ("more.yaml", MORE), ("secret.yaml", "token: correct-horse")]
    {
        std::fs::write(folder.path().join(name), text)?;
    }
    let sandbox = Sandbox::new(&Engine::converge(env!("CARGO_BIN_EXE_converge")), folder.path())?;
    let converge = |words: &[&str]| -> Result<Output> {
        let mut command = sandbox.command();
        command
            .env("CONVERGE_PYTHON", reference_python()?)
            .env("CONVERGE_VAULT_PASSWORD", "open sesame");
        sandbox.run(command.args(words))
    };
    converge(&["vault", "encrypt", "secret.yaml"])?.exits(0);
    let prepare = "echo old >public; echo old >private; chmod 600 private; chmod 755 . ..";
    assert!(
        sandbox
            .isolated("sh".as_ref())
            .args(["-ec", prepare])
            .current_dir(sandbox.out())
            .status()?
            .success()
    );
    let out = format!("out={}", sandbox.out().display());
    let compare = |more: &[&str]| {
        converge(
            &[&["compare", "-i", "one,two,", "-c", "local", "-t", "one", "-e", &out], more]
                .concat(),
        )
    };

    compare(&[])?
        .exits(0)
        .says("Unchecked (more.yaml:3")
        .says("results none differs")
        .says("Ansible took");
    assert!(!sandbox.out().join("ran").exists());
    let planted = compare(&["-e", "planted=yes", "--run-unchecked"])?;
    planted
        .exits(DRIFT)
        .says("results 4 differ")
        .says("only Ansible: +a theirs")
        .says("only converge: +b ours");
    planted
        .says("mode: 0666 in Ansible, 0664 in converge")
        .says("converge: changed")
        .never_says("hidden-");
    assert_eq!(std::fs::read_to_string(sandbox.out().join("ran"))?, "ran\nran\n");
    assert_eq!(std::fs::read_to_string(sandbox.out().join("public"))?, "old\n");
    Ok(())
}
