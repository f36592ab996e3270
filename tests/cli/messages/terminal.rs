//! What keeps a run over many hosts readable.

use crate::project::Project;
use crate::prompts::project_on_terminal;

const SITE: &str = "
- hosts: all
  gather_facts: false
  tasks:
    - {name: Content, copy: {dest: text, content: \"new\\n\"}}
    - {name: Mode, file: {path: kept, mode: '0600'}}
    - {name: Same, ping: }
    - {name: Never, ping: , when: false}
    - {name: Break, fail: {msg: on purpose}, when: inventory_hostname != 'edge'}
";

fn project() -> Project {
    Project::new(SITE).with("text", "old\n").with("kept", "")
}

#[test]
fn hosts_share_a_diff_and_failures_come_last() {
    let shown = project_on_terminal(
        &project(),
        "--version; NO_COLOR=1 TERM=xterm \"$CONVERGE\" --check --diff site.yaml",
        "",
    )
    .stdout;
    for words in [
        "would change content: pve1, pve2, edge",
        "would change mode: pve1, pve2, edge",
        "1 task changed nothing, 1 task skipped",
        "Failed:\r\n  pve1, pve2: Break  (site.yaml:9)",
        "5 tasks in ",
    ] {
        assert!(shown.contains(words), "{words}: {shown}");
    }
    assert_eq!(shown.matches("+new").count(), 1, "{shown}");
}

#[test]
fn brief_leaves_only_the_end() {
    let project = project();
    let verified = project.run(&["verify", "--brief", "-t", "edge"]).stdout;
    assert!(
        verified.contains("~ text\n  ~ kept (mode)") && !verified.contains("+new"),
        "{verified}"
    );
    let applied = project.run(&["--brief", "-t", "edge"]).stdout;
    assert!(
        applied.contains("Changed:\n  edge: Content") && !applied.contains("Same"),
        "{applied}"
    );
}

#[test]
fn a_mistyped_command_gets_a_suggestion() {
    let ran = project().run(&["verfy", "--run-probes"]);
    assert!(ran.exit == 1 && ran.stderr.contains("did you mean `converge verify`?"), "{ran}");
}

#[test]
fn lint_finds_the_playbooks_of_a_folder_and_mentions_harmless_settings() {
    let project = project()
        .with("ansible.cfg", "[ssh_connection]\npipelining = true")
        .with("more/deep/other.yml", "# A comment\n---\n- name: A\n  hosts: all\n  tasks: [pign: ]")
        .with("more/data.yml", "- name: no play");
    let ran = project.run(&["lint", "."]);
    assert!(
        ran.stderr.contains("more/deep/other.yml:5")
            && ran.stdout.contains("Checked 5 tasks: 1 error"),
        "{ran}"
    );
    assert!(ran.stderr.contains("without effect here: pipelining"), "{ran}");
    assert!(!project.run(&["verify"]).stderr.contains("pipelining"));
}
