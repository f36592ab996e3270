//! What the upgrade makes of `pve8to9`'s report.

use converge_test_support::repository_path;

use crate::node::Node;

const PLAY: &str = "
- hosts: localhost
  gather_facts: false
  vars: {pve_boot: {stdout_lines: ['mends: systemd-boot meta-package']}}
  tasks:
    - include_role: {name: proxmox-upgrade, tasks_from: checker-passes.yaml}
";

/// Whether the upgrade goes on after these findings and this summary, and what it prints.
fn judge(findings: &str, summary: &str, arguments: &[&str]) -> (bool, String) {
    let node = Node::new();
    let report = format!(
        "\x1b[32mPASS: fine\n\x1b[0m\x1b[33m{findings}\n\x1b[0m\n= SUMMARY =\n\n{summary}\n"
    );
    node.answers("pve8to9 --full", 0, &report);
    let mut command = node.command(env!("CARGO_BIN_EXE_converge"));
    command.arg(node.file("play.yaml", PLAY)).args(["-i", "localhost,", "-c", "local"]);
    command.args(arguments).env("ANSIBLE_ROLES_PATH", repository_path("playbooks/roles"));
    let output = command.output().unwrap();
    (
        output.status.success(),
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into(),
    )
}

#[test]
fn a_report_passes_only_if_each_finding_may() {
    const MONITOR: &str =
        "FAIL: 1 custom role(s) use the to-be-dropped 'VM.Monitor' privilege and need";
    const PENDING: &str =
        "WARN: updates for the following packages are available:\n  grub-efi-amd64, udev";
    const RULES: &str = "WARN: Old udev rules file '/etc/udev/rules.d/70-persistent-net.rules' for";
    for (findings, failures, arguments, passes, text) in [
        (PENDING, 0, &[][..], true, "No warnings"),
        (PENDING, 0, &["-e", r#"{"pve_blocking_warnings": ["grub"]}"#], true, "No warnings"),
        ("WARN: dkms modules found", 0, &[], true, "note: pve8to9 says WARN: dkms"),
        (RULES, 0, &[], false, "pve_blocking_warnings"),
        (RULES, 0, &["-e", r#"{"pve_blocking_warnings": []}"#], true, "note:"),
        (MONITOR, 1, &[], true, "note: pve8to9 says FAIL: 1 custom"),
        (MONITOR, 1, &["-e", r#"{"pve_tolerated_failures": []}"#], false, "pve_tolerated_failures"),
        ("FAIL: systemd-boot meta-package installed.", 1, &[], true, "No warnings"),
        (
            "FAIL: Starting with 9\nGlusterFS ends\nINFO: next",
            1,
            &[],
            false,
            "9 GlusterFS ends (Mend",
        ),
        ("ERROR: of a new kind", 1, &[], false, "did not finish with a summary"),
    ] {
        let (passed, output) = judge(findings, &format!("FAILURES: {failures}"), arguments);
        assert!(passed == passes && output.contains(text), "{findings} {arguments:?}:\n{output}");
    }
    let (passed, output) = judge("WARN: harmless", "", &[]);
    assert!(!passed && output.contains("did not finish with a summary"), "{output}");
}
