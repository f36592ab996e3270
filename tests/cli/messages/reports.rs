//! `--output json`, `--junit` and `--summary`.

use std::collections::BTreeSet;

use converge_test_support::repository_path;
use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::project::{Project, Ran};

pub const REPORTS: [&str; 6] =
    ["--output", "json", "--junit", "out/junit.xml", "--summary", "out/summary.md"];

/// Gives every event but `error`.
const SITE: &str = "\
- name: Site
  hosts: proxmox_sp
  gather_facts: false
  serial: 1
  any_errors_fatal: true
  tasks:
    - name: Write the banner
      copy: {dest: '{{ inventory_hostname }}', content: \"<hello>\\n\", mode: '0644'}
      notify: Announce
    - include_tasks: more.yaml
      when: inventory_hostname == 'pve2'
  handlers:
    - name: Announce
      debug: {msg: The banner changed}
";
const MORE: &str = "\
- {name: Wait, command: 'false', retries: 1, delay: 0, ignore_errors: true, changed_when: false}
- {name: Count, assert: {that: item < 2, quiet: true}, loop: [1, 2], ignore_errors: true, when: 1}
- {name: Slip, debug: {msg: '{{ absent }}'}}
";

fn project() -> Project {
    Project::new(SITE).with("more.yaml", MORE)
}

fn run(project: &Project, arguments: &[&str]) -> Ran {
    project.run(&[&arguments[..1], &REPORTS, &arguments[1..]].concat())
}

/// The events, after checking what holds for every run.
pub fn events(ran: &Ran) -> Vec<Value> {
    let events: Vec<Value> = ran.stdout.lines().map(|line| line.parse().expect(line)).collect();
    let (first, last) = (&events[0], events.last().unwrap());
    assert_eq!([&first["event"], &last["event"]], ["run_started", "run_finished"], "{ran}");
    assert_eq!(last["exit_code"], ran.exit);
    assert!(events.iter().all(|event| event["schema"] == 1 && event["run"] == first["run"]));
    assert!(events.is_sorted_by_key(|event| event["time"].as_str().unwrap()));
    events
}

pub fn outcome(ran: &Ran) -> Value {
    events(ran).pop().unwrap()["outcome"].take()
}

/// Each case that did not pass, as `SUITE: CASE: ELEMENT TYPE`.
pub fn marks(project: &Project) -> Vec<String> {
    let text = project.read("out/junit.xml");
    let document = roxmltree::Document::parse(&text).unwrap();
    let marks = document.descendants().filter_map(|node| {
        let mut names = node.ancestors().filter_map(|node| node.attribute("name"));
        let (kind, case, suite) = (node.attribute("type")?, names.next()?, names.next()?);
        Some(format!("{suite}: {case}: {} {kind}", node.tag_name().name()))
    });
    marks.collect()
}

/// The text without the value that follows each `start`, up to `end`.
fn without(text: &str, start: &str, end: char) -> String {
    let mut parts = text.split(start);
    let first = parts.next().unwrap().to_owned();
    parts.fold(first, |text, part| format!("{text}{start}_{}", &part[part.find(end).unwrap()..]))
}

#[test]
fn a_run_in_all_three_forms() {
    let project = project().with("out/summary.md", "An earlier step");
    let ran = run(&project, &["--diff"]);
    let steady = events(&ran).into_iter().map(|mut event| {
        let varies = ["run", "time", "seconds", "version", "start", "end", "delta"];
        let keep = |key: &String, _: &mut Value| !varies.contains(&key.as_str());
        event.as_object_mut().unwrap().retain(keep);
        event
            .get_mut("values")
            .and_then(Value::as_object_mut)
            .into_iter()
            .for_each(|v| v.retain(keep));
        format!("{event}\n")
    });
    let here = project.path("").display().to_string();
    assert_snapshot!("json", steady.collect::<String>());
    assert_snapshot!(
        "junit",
        without(&project.read("out/junit.xml"), "time=\"", '"').replace(&here, "./")
    );
    assert_snapshot!(
        "summary",
        without(&project.read("out/summary.md"), " after ", ' ').replace(&here, "./")
    );
}

#[test]
fn the_manual_has_every_event_and_field() {
    fn add_keys(value: &Value, names: &mut BTreeSet<String>) {
        for item in value.as_array().into_iter().flatten() {
            add_keys(item, names);
        }
        for (key, value) in value.as_object().into_iter().flatten() {
            names.extend((!key.starts_with("pve")).then(|| key.clone()));
            if key != "values" {
                add_keys(value, names);
            }
        }
    }
    let mut names = BTreeSet::new();
    for event in ["--diff", "absent.yaml"].iter().flat_map(|word| events(&run(&project(), &[word])))
    {
        names.insert(event["event"].as_str().unwrap().to_owned());
        add_keys(&event, &mut names);
    }
    let manual = std::fs::read_to_string(repository_path("docs/ci.md")).unwrap();
    assert!(names.len() > 50);
    names.retain(|name| !manual.contains(&format!("`{name}`")));
    assert_eq!(names, BTreeSet::new());
}

#[test]
fn the_files_leave_the_text_as_it_is() {
    let with_files = project().run(&[&REPORTS[2..], &["-t", "pve1"]].concat());
    assert_eq!(with_files.to_string(), project().run(&["-t", "pve1"]).to_string());
}

#[test]
fn verify_fails_the_cases_that_drifted() {
    let site = "- {hosts: edge, gather_facts: false, tasks: [
        {name: Write, copy: {dest: motd, content: one}},
        {name: Run, command: 'true', changed_when: false}]}";
    let project = Project::new(site);
    assert_eq!(outcome(&run(&project, &["verify"])), "drift");
    let unknown = "edge: Run: skipped unknown";
    let drift = ["converge: converge verify: failure run", "edge: Write: failure drift", unknown];
    assert_eq!(marks(&project), drift);
    assert!(project.read("out/summary.md").contains("### Would change\n\n`Write` on `edge`"));
    project.run(&[]);
    assert_eq!(outcome(&run(&project, &["verify"])), "succeeded");
    assert_eq!(marks(&project), [unknown]);
}

#[test]
fn ping_and_exec_report_too() {
    let closed = "{ansible_connection: ssh, ansible_host: 127.0.0.1, ansible_port: 1}";
    let project = Project::new("").with("inventory/host_vars/pve2.yaml", closed);
    assert_eq!(outcome(&run(&project, &["ping", "proxmox_sp"])), "unreachable");
    assert_eq!(marks(&project)[1..], ["pve2: ansible.builtin.ping: error unreachable"]);

    let events = events(&run(&project, &["exec", "edge", "--", "sh", "-c", "sleep 0.2; echo hi"]));
    let result = events.iter().find(|event| event["event"] == "host_finished").unwrap();
    assert_eq!(result["values"]["stdout"], "hi");
    assert!(result["seconds"].as_f64().unwrap() >= 0.2);
    assert!(project.read("out/summary.md").contains("stdout: hi\n"));
}

#[test]
fn a_run_that_cannot_load_is_reported() {
    let project = Project::new("- hosts: edge\n  tasks:\n    - tempalte: {}\n");
    let ran = run(&project, &["site.yaml"]);
    assert_eq!((ran.exit, outcome(&ran)), (4, json!("error")));
    assert_eq!(events(&ran)[1]["position"], json!({"file": "site.yaml", "line": 3, "column": 7}));
    assert_eq!(marks(&project), ["converge: converge: error run"]);
    assert!(project.read("out/summary.md").contains("did you mean `template`?"));
    assert!(ran.stderr.contains("tempalte"));
}

#[test]
fn a_report_that_cannot_be_written_fails_the_run() {
    let site = "- {hosts: edge, gather_facts: false, tasks: [command: touch ran]}";
    let project = Project::new(site);
    let ran = project.run(&["--output", "json", "--junit", "site.yaml/junit.xml"]);
    assert_eq!((ran.exit, outcome(&ran), project.has("ran")), (1, json!("error"), false));
    let ran = project.run(&["--output", "json", "--summary", "/dev/full"]);
    assert_eq!((ran.exit, outcome(&ran), project.has("ran")), (1, json!("error"), true));
}

#[test]
fn a_listing_does_not_get_among_the_json() {
    for arguments in [&["--list-tasks"][..], &["--syntax-check"], &["ping", "--list-hosts"]] {
        assert_eq!(outcome(&run(&project(), arguments)), "error");
    }
}

#[test]
fn secrets_stay_out_of_every_form() {
    let site = "- hosts: edge\n  gather_facts: false\n  ignore_errors: true\n  tasks:
    - no_log: true
      block:
        - {debug: {msg: hunter2}, loop: [hunter2]}
        - shell: echo hunter2; false
        - debug: {msg: \"{{ lookup('file', 'hunter2') }}\"}
        - copy: {dest: secret, content: hunter2}
    - yum_repository: {name: a, description: a, baseurl: 'file:///a', reposdir: ., password: '{{ item }}'}
      loop: [hunter2]\n";
    let project = Project::new(site);
    let check = ["--check", "--diff", "-v"];
    let (json, text) = (run(&project, &check), project.run(&check));
    let files = ["out/junit.xml", "out/summary.md"].map(|name| project.read(name));
    for form in [json.to_string(), text.to_string()].iter().chain(&files) {
        assert!(form.contains("+password = ********") && !form.contains("hunter2"), "{form}");
    }
}

#[test]
fn json_has_no_more_than_the_text_would_show() {
    let site = "- {hosts: edge, gather_facts: false, tasks: [
        set_fact: {token: hunter2}, copy: {dest: a, content: hunter2}]}";
    let shows = |flag| run(&Project::new(site), &[flag]).stdout.contains("hunter2");
    assert_eq!(["site.yaml", "-v", "--diff"].map(shows), [false, true, true]);
}
