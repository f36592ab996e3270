//! `converge resume`.

use std::os::unix::fs::PermissionsExt;

use crate::project::Project;

const SITE: &str = "
- hosts: all
  serial: 2
  tasks:
    - {shell: 'echo {{ inventory_hostname }} first >>log; echo {{ inventory_hostname }}', register: first, notify: Handle}
    - {shell: 'echo {{ ansible_play_batch | length }} once >>log', run_once: true}
    - {set_fact: {secret: \"{{ lookup('env', 'WORD') }}\"}, no_log: true}
    - block: [{fail: }]
      rescue: [{shell: 'echo {{ inventory_hostname }} rescue >>log'}]
    - {include_tasks: inner.yaml, loop: [a, b]}
  handlers:
    - {name: Handle, shell: 'echo {{ inventory_hostname }} handler >>log'}
- hosts: all
  gather_facts: false
  tasks:
    - shell: echo {{ inventory_hostname }} last {{ hostvars.pve1.first.stdout }} {{ secret }} {{ ansible_system }} >>log
    - debug: {var: secret}
";
const INNER: &str = "
- shell: echo {{ inventory_hostname }} before {{ item }} >>log
- name: Fragile
  shell: '[ ! -e broken-{{ inventory_hostname }}-{{ item }}-{{ n }} ] && echo {{ inventory_hostname }} {{ first.stdout }} {{ item }} {{ n }} >>log'
  loop: [1, 2, 3]
  loop_control: {loop_var: n}
";

fn start(broken: &[&str]) -> (Project, crate::project::Ran) {
    let project = broken
        .iter()
        .fold(Project::new(SITE).with("inner.yaml", INNER), |project, name| project.with(name, ""));
    let ran = project.ran(
        project.command(crate::project::CONVERGE).env("WORD", "sesame-open").output().unwrap(),
    );
    (project, ran)
}

fn log(project: &Project) -> Vec<String> {
    let mut lines: Vec<_> = project.read("log").lines().map(String::from).collect();
    lines.sort();
    lines
}

fn recap(stdout: &str) -> &str {
    stdout.split_once("PLAY RECAP").unwrap().1
}

#[test]
fn a_resumed_run_ends_as_an_unbroken_one() {
    let (unbroken, expected) = start(&[]);
    // One host of a batch; a whole batch, which stops the next; and the last batch.
    for broken in
        [&["broken-pve2-b-2"][..], &["broken-pve1-a-1", "broken-pve2-b-3"], &["broken-edge-a-2"]]
    {
        let (project, failed) = start(broken);
        assert!(failed.exit == 2 && failed.stderr.contains("`converge resume`"), "{failed}");
        assert_eq!(project.run(&["resume"]).exit, 2);
        broken.iter().for_each(|name| std::fs::remove_file(project.path(name)).unwrap());
        let resumed = project.ran(
            project
                .command(crate::project::CONVERGE)
                .env("WORD", "sesame-open")
                .arg("resume")
                .output()
                .unwrap(),
        );
        assert_eq!((resumed.exit, log(&project)), (0, log(&unbroken)), "{resumed}");
        assert_eq!(recap(&resumed.stdout), recap(&expected.stdout));
        assert!(!resumed.stdout.contains("sesame"), "{resumed}");
        assert!(project.run(&["resume"]).stderr.contains("there is no run to resume"));
        assert!(!project.run(&["verify"]).stderr.contains("never ran"));
    }
}

#[test]
fn only_the_failed_task_may_be_edited() {
    let (project, _) = start(&["broken-pve2-b-2"]);
    let before = log(&project);
    for edited in [INNER.replace("before", "ahead"), format!("- command: 'true'{INNER}")] {
        std::fs::write(project.path("inner.yaml"), edited).unwrap();
        let refused = project.run(&["resume"]);
        assert!(
            refused.exit == 1 && refused.stderr.contains("an earlier task has been edited"),
            "{refused}"
        );
        assert_eq!(log(&project), before);
    }
    let project = project.with("inner.yaml", INNER.replace("! -e broken", "! -e mended"));
    let resumed = project.run(&["resume"]);
    assert!(resumed.exit == 0 && resumed.stdout.contains(r#""secret": "********""#), "{resumed}");
    assert!(project.read("log").ends_with("pve2 handler\npve2 last pve1 sesame-open Linux\n"));
}

#[test]
fn the_state_is_private_and_later_runs_warn() {
    let (project, _) = start(&["broken-pve2-b-2"]);
    let folder = std::fs::read_dir(project.path(".local/state/converge/projects"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    for (path, mode) in [
        (folder.clone(), 0o700),
        (folder.join("run"), 0o600),
        (project.path(".config/converge/state.key"), 0o600),
    ] {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, mode);
    }
    assert!(std::fs::read_to_string(folder.join("run")).unwrap().starts_with("$ANSIBLE_VAULT;"));
    let project = project.with("other.yaml", "- {hosts: edge, gather_facts: false}");
    let warns = || {
        project
            .run(&["other.yaml"])
            .stderr
            .contains("the handler `Handle`, which never ran on pve2")
    };
    assert!(warns() && warns());
    assert_eq!(project.run(&["resume", "--discard"]).exit, 0);
    assert!(!warns());
}
