//! `--slice` and `--profile`.

use crate::project::Project;

const HOSTS: &str = "all: {vars: {ansible_connection: local}, hosts: {'web[1:9]': }}";

fn project(site: &str) -> Project {
    Project::new(site).with("inventory/hosts.yaml", HOSTS)
}

fn recapped(project: &Project, slice: &str) -> Vec<String> {
    let ran = project.run(&["--slice", slice]);
    assert_eq!(ran.exit, 0, "{ran}");
    ran.stdout
        .lines()
        .filter_map(|line| Some(line.split_once(" : ok=")?.0.trim().to_owned()))
        .collect()
}

#[test]
fn each_host_is_in_one_slice_whatever_the_others_are() {
    let site = "- {hosts: all, gather_facts: false, tasks: [debug: ]}
- {hosts: localhost, gather_facts: false, tasks: [{add_host: name=made groups=new, run_once: true}]}
- {hosts: new, gather_facts: false, serial: 1, tasks: [debug: ]}";
    let project = project(site);
    let slices = ["1/3", "2/3", "3/3"].map(|slice| recapped(&project, slice));
    // These must stay as they are in every release.
    insta::assert_snapshot!(format!("{slices:?}"));
    let mut all = slices.concat();
    all.sort();
    assert_eq!(all.join(" "), "localhost made web1 web2 web3 web4 web5 web6 web7 web8 web9");

    let larger = project.with("inventory/hosts.yaml", HOSTS.replace("1:9", "0:20"));
    assert!(slices[0].iter().all(|host| recapped(&larger, "1/3").contains(host)));
}

#[test]
fn what_slices_would_break_is_refused() {
    let first = "- {hosts: all, gather_facts: false, tasks: [command: touch ran]}\n";
    for (keywords, name) in [
        ("serial: 2", "`serial`"),
        ("tasks: [{ping: , run_once: true}]", "`run_once`"),
        ("tasks: [{ping: , throttle: 1}]", "`throttle`"),
        ("tasks: [pause: seconds=1]", "`pause`"),
    ] {
        let project = project(&format!("{first}- {{hosts: all, {keywords}}}"));
        let ran = project.run(&["--slice", "1/2"]);
        assert!(ran.exit == 1 && ran.stderr.contains(name) && !project.has("ran"), "{ran}");
    }
    let included =
        project("- {hosts: all, gather_facts: false, tasks: [include_tasks: once.yaml]}");
    let included = included.with("once.yaml", "- {command: touch ran, run_once: true}");
    assert!(
        included.run(&["--slice", "1/2"]).stderr.contains("`run_once`") && !included.has("ran")
    );
    assert!(included.run(&["--slice", "3/2"]).stderr.contains("K from 1 to N"));
}

#[test]
fn no_slice_goes_on_past_a_play_for_localhost() {
    let site = |task: &str| {
        project(&format!(
            "- {{hosts: localhost, tasks: [{task}]}}
- {{hosts: all, gather_facts: false, tasks: [command: touch ran]}}"
        ))
    };
    for slice in ["1/2", "2/2"] {
        for (task, exit) in [
            ("assert: {that: false}", 2),
            ("{command: 'false', changed_when: false}", 2),
            ("{command: 'true', changed_when: false}, stat: path=a, set_fact: a=1", 0),
            ("command: touch ran", 1),
        ] {
            let project = site(task);
            let ran = project.run(&["--slice", slice]);
            assert_eq!((ran.exit, project.has("ran")), (exit, exit == 0), "{task}: {ran}");
            assert_eq!(ran.stderr.contains("a job of its own"), exit == 1, "{ran}");
        }
    }
}

#[test]
fn a_profile_puts_the_slowest_first() {
    let site = "- hosts: web1,web2
  gather_facts: false
  tasks:
    - debug:
    - {name: Slow, command: sleep 1, when: inventory_hostname == 'web2'}";
    let ran = project(site).run(&["--profile"]);
    let rows: Vec<Vec<_>> =
        ran.stderr.lines().map(|line| line.split_whitespace().skip(1).collect()).collect();
    assert_eq!(rows[1], ["1", "1", "Slow", "(site.yaml:5)"], "{ran}");
    assert_eq!(rows[5], ["1", "2", "web2"], "{ran}");
}
