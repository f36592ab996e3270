//! Each form that ansible-core 2.21 dropped runs with one warning, and is refused under `--strict`.

use crate::project::Project;

/// Every task here runs on two hosts, and leaves the file `ran` if it runs the old way.
const TASKS: [&str; 11] = [
    "{command: touch ran, when: word}",
    "{command: touch ran, when: numbers | length}",
    "{command: touch ran, when: '{{ numbers[0] }} == 1'}",
    "{command: touch ran, when: result | changed}",
    "{command: {cmd: touch ran, warn: false}}",
    "{shell: touch ran warn=no}",
    "{include: more.yaml}",
    "{include: '{{ item }}.yaml', with_items: [more]}",
    "{command: 'touch {{ item }}', loop: \"[{% for n in ['ran'] %}'{{ n }}',{% endfor %}]\"}",
    "{command: 'touch {{ name_ }}', vars: [{name_: ran}]}",
    "{command: touch ran, changed_when: word}",
];

fn site(task: &str) -> String {
    format!(
        "- hosts: proxmox_sp\n  gather_facts: false\n  \
         vars: {{word: text, numbers: [1], result: {{changed: true}}}}\n  tasks:\n    - {task}\n"
    )
}

fn check(site: &str, line: usize) {
    let project = Project::new(site).with("more.yaml", "- command: touch ran\n");
    let project = project.with("other.yaml", self::site("command: touch ran"));
    let refused = project.run(&["--strict"]);
    assert!(refused.exit != 0 && refused.stderr.contains("error: "), "{site}{refused}");
    let ran = project.run(&[]);
    assert!(ran.exit == 0 && project.has("ran"), "{site}{ran}");
    assert_eq!(ran.stderr.matches("warning: ").count(), 1, "{site}{ran}");
    assert!(ran.stderr.contains(&format!("site.yaml:{line}:")), "{site}{ran}");
}

#[test]
fn in_tasks() {
    for task in &TASKS {
        check(&site(task), 5);
    }
}

#[test]
fn include_of_a_playbook() {
    check("- include: other.yaml\n", 1);
}
