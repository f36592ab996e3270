//! `accept` in `converge.yaml`.

use crate::project::Project;

const SITE: &str = "
- hosts: proxmox_sp
  gather_facts: false
  tasks:
    - {name: Greet, copy: {dest: '{{ inventory_hostname }}-{{ item }}', content: x}, loop: [motd, issue], notify: Tell}
    - {name: Probe, command: 'true'}
  handlers:
    - {name: Tell, command: 'true'}
";

#[test]
fn only_what_is_listed_is_accepted() {
    const PROBE: &str = "{unknown: 'Prob?', reason: it only looks}";
    for (entries, flags, exit, words) in [
        (
            format!("{{drift: Greet, reason: by hand}}, {PROBE}"),
            "",
            0,
            "Accepted on pve1, pve2: Greet (by hand)",
        ),
        (
            format!("{{drift: '*-motd', reason: a}}, {{drift: '*-issue', reason: b}}, {PROBE}"),
            "",
            0,
            "but what is accepted",
        ),
        (format!("{{drift: '*-motd', reason: a}}, {PROBE}"), "", 6, "pve1-issue"),
        (
            format!("{{drift: Greet, hosts: pve1, reason: a}}, {PROBE}"),
            "",
            6,
            "Accepted on pve1: Greet",
        ),
        (
            format!("{{drift: Greet, hosts: pve1, reason: a}}, {PROBE}"),
            "pve1",
            0,
            "Accepted on pve1: Greet",
        ),
        (format!("{{drift: Greet, playbook: other.yaml, reason: a}}, {PROBE}"), "", 6, "pve1-motd"),
        (format!("{{drift: Greet, playbook: ./site.yaml, reason: a}}, {PROBE}"), "", 0, "Greet"),
        (
            "{drift: Greet, reason: a}, {drift: Probe, reason: b}".into(),
            "",
            7,
            "`Probe` is accepted, and no longer matches",
        ),
        ("{drift: Greet}".into(), "", 4, "needs a `reason`"),
        ("{drfit: Greet, reason: a}".into(), "", 4, "did you mean `drift`?"),
    ] {
        let project = Project::new(SITE).with("converge.yaml", format!("accept: [{entries}]"));
        let ran = project.run(&["verify", "--limit", flags]);
        assert!(ran.exit == exit && ran.to_string().contains(words), "{entries}: {ran}");
    }
}

#[test]
fn metrics_say_what_is_not_accepted_and_never_stay_old() {
    let project = Project::new(SITE)
        .with("converge.yaml", "accept: [{drift: Greet, hosts: pve1, reason: a}]");
    assert_eq!(project.run(&["verify", "--prometheus", "verify.prom"]).exit, 6);
    let metrics = project.read("verify.prom");
    for line in [
        "exit_code 6",
        "drifted_tasks{host=\"pve1\"} 0",
        "drifted_tasks{host=\"pve2\"} 1",
        "unknown_tasks{host=\"pve1\"} 1",
    ] {
        assert!(metrics.contains(&format!("\nconverge_verify_{line}\n")), "{line}: {metrics}");
    }
    project.run(&["verify", "--prometheus", "verify.prom", "missing.yaml"]);
    assert!(project.read("verify.prom").contains("\nconverge_verify_exit_code 1\n"));
}

#[test]
fn a_run_over_some_hosts_calls_no_entry_stale() {
    let project =
        Project::new(SITE).with("converge.yaml", "accept: [{drift: /etc/motd, reason: a}]");
    assert!(project.run(&["verify"]).stderr.contains("converge.yaml:1:"));
    assert!(!project.run(&["verify", "-t", "pve1"]).stderr.contains("no longer matches"));
}
