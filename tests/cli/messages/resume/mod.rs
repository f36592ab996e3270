//! `converge resume`.

mod handlers;
mod hosts;
mod kills;
mod probes;
mod refusals;
mod released;
mod secrets;

use crate::project::{CONVERGE, Project, Ran};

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

fn start(broken: &[&str]) -> (Project, Ran) {
    let project = broken
        .iter()
        .fold(Project::new(SITE).with("inner.yaml", INNER), |project, name| project.with(name, ""));
    let ran = with_word(&project, &[]);
    (project, ran)
}

fn with_word(project: &Project, arguments: &[&str]) -> Ran {
    project
        .ran(project.command(CONVERGE).env("WORD", "sesame-open").args(arguments).output().unwrap())
}

/// A play for `edge` alone.
fn play(tasks: &str) -> String {
    format!("- hosts: edge\n  gather_facts: false\n  tasks:\n{tasks}")
}

/// It fails until the file `mended` is there.
const GATE: &str = "    - {name: Gate, command: test -e mended}\n";

/// Runs it up to the gate, and mends that.
fn failed(project: Project, arguments: &[&str]) -> Project {
    let ran = project.run(arguments);
    assert_eq!(ran.exit, 2, "{ran}");
    project.with("mended", "")
}

#[track_caller]
fn assert_refused(ran: &Ran, reason: &str) {
    assert!(ran.exit == 1 && ran.stderr.contains(reason), "no `{reason}` in {ran}");
}

#[track_caller]
fn assert_succeeded(ran: &Ran) {
    assert_eq!(ran.exit, 0, "{ran}");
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
        assert_eq!(with_word(&project, &["resume"]).exit, 2);
        for name in broken {
            std::fs::remove_file(project.path(name)).unwrap();
        }
        let resumed = with_word(&project, &["resume"]);
        assert_eq!((resumed.exit, log(&project)), (0, log(&unbroken)), "{resumed}");
        assert_eq!(recap(&resumed.stdout), recap(&expected.stdout));
        assert!(!resumed.stdout.contains("sesame"), "{resumed}");
        assert!(project.run(&["resume"]).stderr.contains("there is no run to resume"));
        assert!(!project.run(&["verify"]).stderr.contains("never ran"));
    }
}

#[test]
fn what_no_finished_task_has_used_may_be_edited() {
    let first =
        "    - {shell: 'echo {{ early }} >>log'}\n    - {command: 'true', when: early == late}\n";
    let last = "    - {shell: 'echo {{ late }} >>log'}\n";
    let site = play(&format!("{first}    - {{command: 'false'}}\n{last}"));
    let project = failed(Project::new(&site), &["-e", "early=1 late=2"]);
    let added = "    - {shell: echo added >>log}\n";
    let site = play(&format!("    - {{debug: }}\n{first}{added}{GATE}{last}"));
    let project = project.with("site.yaml", site);
    assert_succeeded(&project.run(&["resume", "--", "-e", "late=3", "-e", "ansible_timeout=5"]));
    assert_eq!(project.read("log"), "1\nadded\n3\n");
}

#[test]
fn a_loop_goes_on_after_a_bad_item_is_taken_out() {
    let site = play(
        "    - {shell: '[ {{ item }} != bad ] && echo {{ item }} >>log', loop: [a, bad, b]}\n",
    );
    let project = failed(Project::new(&site), &[]).with("site.yaml", site.replace(" bad,", " c,"));
    assert_succeeded(&project.run(&["resume"]));
    assert_eq!(project.read("log"), "a\nb\nc\n");
}

#[test]
fn tasks_that_build_on_each_other_are_not_taken_for_edits() {
    let tasks = "    - copy: {dest: ./file, content: \"one\\n\"}
    - lineinfile: {path: ./file, line: two}
    - shell: echo three >>file
    - copy: {dest: ./installer, content: x}
    - file: {path: ./installer, state: absent}
    - set_fact: {drawn: \"{{ 1000000 | random }} {{ lookup('pipe', 'date +%s%N') }}\"}
    - copy: {dest: ./first, content: '{{ drawn }}'}
";
    let last = "    - copy: {dest: ./second, content: '{{ drawn }}'}\n";
    let project = failed(Project::new(&play(&format!("{tasks}{GATE}{last}"))), &[]);
    assert_succeeded(&project.run(&["resume"]));
    assert_eq!(project.read("file"), "one\ntwo\nthree\n");
    assert_eq!(project.read("first"), project.read("second"));
}

#[test]
fn what_a_task_has_read_is_read_again_if_it_has_changed_since() {
    let reads = "    - {stat: {path: ./key}, register: key}
    - {slurp: {src: ./conf}, register: conf}
    - {stat: {path: ./made}, register: made}
    - {stat: {path: .}, register: folder}
    - {command: touch made, when: folder.stat.isdir}
";
    let writes = "    - {copy: {dest: ./key, content: new}, when: not key.stat.exists}
    - copy: {dest: ./conf, content: '{{ conf.content | b64decode }} {{ made.stat.exists }}'}
";
    let project = Project::new(&play(&format!("{reads}{GATE}{writes}"))).with("conf", "old");
    let project = failed(project, &[]).with("key", "mine").with("conf", "edited");
    assert_succeeded(&project.run(&["resume"]));
    assert_eq!([project.read("key"), project.read("conf")], ["mine", "edited False"]);
}

#[test]
fn the_fact_cache_is_seen_as_the_run_found_it() {
    let tasks = "    - shell: echo {{ ansible_system | default('unknown') }} >>log\n    - setup:\n";
    let cache = "[defaults]\nfact_caching = jsonfile\nfact_caching_connection = ./cache\n";
    let project = Project::new(&play(&format!("{tasks}{GATE}"))).with("ansible.cfg", cache);
    let project = failed(project, &[]);
    assert!(project.has("cache/s1_edge"));
    assert_succeeded(&project.run(&["resume"]));
    assert_eq!(project.read("log"), "unknown\n");
}

#[test]
fn the_hosts_that_a_limit_leaves_out_can_still_be_resumed() {
    let tasks = format!("{GATE}    - shell: echo {{{{ inventory_hostname }}}} >>log\n");
    let project = failed(Project::new(&play(&tasks).replace("edge", "proxmox_sp")), &[]);
    assert_succeeded(&project.run(&["resume", "--", "-l", "pve2"]));
    assert_succeeded(&project.run(&["resume"]));
    assert_eq!(project.read("log"), "pve2\npve1\n");
}
