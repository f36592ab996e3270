//! The exit code of `verify`: 0 only if every task that may change a host was judged, and none would.

use std::process::Command;

use converge_test_support::repository_path;

use crate::project::{CONVERGE, Project, Ran};

const DRIFT: i32 = 6;
const UNKNOWN: i32 = 7;
const FAILED: i32 = 2;

const PROBE: &str = "{name: Ask, command: env grep -q right conf, register: found, \
                     changed_when: false, failed_when: false}";
const MEND: &str = "{name: Mend, copy: {content: right, dest: conf}, when: found.rc != 0}";
const WRITE: &str = "{name: Write, copy: {content: a, dest: written}}";

fn project(tasks: &[&str]) -> Project {
    let site = format!(
        "- hosts: edge\n  gather_facts: false\n  handlers: [{{name: Restart, command: 'true'}}]\n  \
         tasks:\n    - {}\n",
        tasks.join("\n    - ")
    );
    Project::new(&site).with("conf", "wrong").with("more.yaml", "- debug:")
}

#[track_caller]
fn expect(project: &Project, flags: &[&str], exit: i32) -> Ran {
    let ran = project.run(&[&["verify"], flags].concat());
    assert_eq!(ran.exit, exit, "{}\n{ran}", project.read("site.yaml"));
    assert_eq!(ran.stdout.contains("No drift"), exit == 0, "{ran}");
    ran
}

#[test]
fn a_change_that_depends_on_a_probe_is_unknown() {
    let project = project(&[PROBE, MEND]);
    expect(&project, &[], UNKNOWN);
    expect(&project, &["--allow-unknown"], 0);
    expect(&project, &["--fail-on-unknown"], DRIFT);
    expect(&project, &["--run-probes"], DRIFT);
    assert_eq!((project.read("conf"), project.run(&[]).exit), ("wrong".into(), 0));
    expect(&project, &["--run-probes"], 0);
}

#[test]
fn drift_outranks_what_is_unknown() {
    let project = project(&["command: 'true'", WRITE]);
    expect(&project, &[], DRIFT);
    expect(&project, &["--allow-unknown"], DRIFT);
}

#[test]
fn what_only_reads_does_not_count() {
    let project = project(&[
        PROBE,
        "set_fact: {code: '{{ found.rc }}'}",
        "debug: {var: code}",
        "stat: {path: '{{ code }}'}",
        "{shell: 'echo {{ code }}', changed_when: false, notify: Restart}",
        "{ping: , loop: [1, 2], loop_control: {label: '{{ code }}', break_when: code == 1}}",
        "{lineinfile: {path: conf, line: a}, check_mode: true, changed_when: false}",
        "{file: {path: conf, state: touch}, changed_when: false}",
        "wait_for: {path: conf}",
        "uri: {url: 'http://127.0.0.1:9/health'}",
        "uri: {url: 'http://127.0.0.1:9/', method: POST, creates: conf}",
    ]);
    expect(&project, &[], 0);
    expect(&project, &["--fail-on-unknown"], DRIFT);
}

#[test]
fn whatever_may_change_the_host_or_the_way_counts() {
    for task in [
        "command: 'true'",
        "raw: 'true'",
        "script: more.yaml",
        "tempfile:",
        "uri: {url: 'http://127.0.0.1:9/', method: POST}",
        "{command: 'true', changed_when: found.rc != 0}",
        "{command: 'true', async: 10, poll: 0}",
        "{copy: {content: wrong, dest: conf}, when: not ansible_check_mode}",
        "{file: {path: '{{ item }}'}, loop: '{{ found.stdout_lines }}'}",
        "{file: {path: conf}, loop: [1, 2], when: item == 1 or found.rc}",
        "{copy: {content: right, dest: conf}, changed_when: false}",
        "{copy: {content: wrong, dest: conf}, changed_when: false, when: found.rc != 0}",
        "{ping: , vars: {ansible_connection: ssh, ansible_host: 127.0.0.1, ansible_ssh_executable: 'false'}, ignore_unreachable: true}",
        "{include_tasks: more.yaml, when: found.rc != 0}",
        "{include_tasks: more.yaml, loop: [1, 2], when: item == 1 or found.rc}",
        "{include_vars: more.yaml, when: found.rc != 0}",
        "{group_by: {key: 'g{{ found.rc }}'}, changed_when: false}",
        "set_fact: {'{{ found.stdout }}': 1}",
        "assert: {that: found.rc == 0}",
        "{debug: , changed_when: found.rc != 0, notify: Restart}",
        "{meta: end_host, when: found.rc != 0}",
        "{meta: end_play, when: ansible_check_mode}",
        "{block: [{command: 'false', changed_when: false}], rescue: [command: 'true']}",
        "{block: [wait_for: {path: conf}], rescue: [command: 'true']}",
    ] {
        let project = project(&[PROBE, task]);
        let ran = expect(&project, &["--summary", "summary.md"], UNKNOWN);
        assert!(project.read("summary.md").contains("may change the host"), "{task}\n{ran}");
    }
}

#[test]
fn what_follows_an_unknown_end_may_never_happen() {
    let stop = "{meta: end_host, when: found.rc != 0}";
    let project = project(&[PROBE, stop, WRITE, "{command: touch ran, check_mode: false}"]);
    let ran = expect(&project, &[], UNKNOWN);
    assert!(ran.stdout.contains("? task Write: depends on `meta`") && !project.has("ran"), "{ran}");
    let site = format!(
        "{}- {{hosts: edge, gather_facts: false, tasks: [copy: {{content: b, dest: later}}]}}",
        project.read("site.yaml")
    );
    expect(&project.with("site.yaml", site), &[], DRIFT);
}

#[test]
fn only_probes_are_run_on_request() {
    let project = project(&[
        "{command: touch probed, changed_when: false}",
        "{command: touch held, changed_when: false, check_mode: true}",
        "{copy: {content: a, dest: copied}, changed_when: false}",
        "command: touch acted",
    ]);
    expect(&project, &[], UNKNOWN);
    assert!(!project.has("probed"));
    expect(&project, &["--run-probes"], UNKNOWN);
    let made = ["probed", "held", "copied", "acted"].map(|name| project.has(name));
    assert_eq!(made, [true, false, false, false]);
}

#[test]
fn a_failure_that_only_a_dry_run_ignores_is_one() {
    let task = "{slurp: {src: missing}, ignore_errors: '{{ ansible_check_mode }}'}";
    expect(&project(&[task]), &[], FAILED);
}

#[test]
fn one_verdict_covers_all_playbooks() {
    let clean = "- {hosts: edge, gather_facts: false, tasks: [debug: ]}";
    expect(&project(&[WRITE]).with("clean.yaml", clean), &["site.yaml", "clean.yaml"], DRIFT);
}

#[test]
fn reports_agree_with_the_exit_code() {
    let project = project(&[PROBE, MEND]);
    let reports = ["--output=json", "--junit=r.xml", "--summary=r.md", "--html=r.html"];
    for (flag, exit, outcome, words) in [
        ("--diff", UNKNOWN, "unknown", "could not judge every task"),
        ("--fail-on-unknown", DRIFT, "drift", "found drift"),
        ("--allow-unknown", 0, "succeeded", "succeeded"),
    ] {
        let ran = project.run(&[&["verify", flag], &reports[..]].concat());
        let last: serde_json::Value =
            serde_json::from_str(ran.stdout.lines().last().unwrap()).unwrap();
        assert_eq!((ran.exit, &last["exit_code"]), (exit, &exit.into()));
        assert_eq!(last["outcome"], outcome);
        assert_eq!(ran.stdout.matches(r#""may_change":true"#).count(), 1, "{ran}");
        assert_eq!(project.read("r.xml").contains("<failure"), exit != 0);
        assert!(project.read("r.md").contains(&format!("## converge verify: {words}")));
        assert!(project.read("r.html").contains(&format!(r#""outcome":"{words}""#)));
    }
}

/// With `app.tar.gz`, of a file with this many bytes that do not compress, and an empty `dest`.
fn with_archive(project: Project, size: usize) -> Project {
    let script =
        format!("mkdir app dest; head -c {size} /dev/urandom >app/file; tar czf app.tar.gz app");
    assert!(
        Command::new("sh")
            .args(["-ec", &script])
            .current_dir(project.path(""))
            .status()
            .unwrap()
            .success()
    );
    project
}

#[test]
fn an_archive_is_compared_with_its_folder() {
    for (source, size) in [
        ("src: app.tar.gz", 10),
        ("src: app.tar.gz", 2 << 20),
        ("src: '{{ playbook_dir }}/app.tar.gz', remote_src: true", 10),
        ("src: 'file://{{ playbook_dir }}/app.tar.gz', remote_src: true", 10),
    ] {
        let project =
            with_archive(project(&[&format!("unarchive: {{{source}, dest: dest}}")]), size);
        expect(&project, &[], DRIFT);
        assert!(!project.has("dest/app"));
        assert_eq!(project.run(&[]).exit, 0);
        expect(&project, &["--fail-on-unknown"], 0);
        expect(&project.with("dest/app/file", "edited"), &[], DRIFT);
    }
}

#[test]
fn a_file_that_is_right_stays_right_after_a_command() {
    let project = project(&[
        "command: 'true'",
        "{name: By template, template: {src: conf.j2, dest: '{{ playbook_dir }}/conf'}}",
        "{name: By copy, copy: {src: conf.j2, dest: conf}}",
        "{name: Gone, file: {path: nothing, state: absent}}",
    ]);
    let ran = expect(&project.with("conf.j2", "wrong"), &[], UNKNOWN);
    assert!(!ran.stdout.contains("? task By") && ran.stdout.contains("? task Gone"), "{ran}");
}

#[test]
fn only_a_related_change_excuses_a_failure() {
    let unpack = "unarchive: {src: app.tar.gz, dest: '{{ playbook_dir }}/dest'}";
    let download = "get_url: {url: 'http://127.0.0.1:9/a', dest: '{{ playbook_dir }}/got'}";
    let edit = |path| format!("lineinfile: {{path: '{{{{ playbook_dir }}}}/{path}', line: a}}");
    let unpack_from = |path| {
        format!("unarchive: {{src: '{{{{ playbook_dir }}}}/{path}', remote_src: true, dest: dest}}")
    };
    for (change, failure, exit) in [
        (unpack, edit("dest/app/file"), DRIFT),
        (unpack, edit("elsewhere"), FAILED),
        (download, unpack_from("got"), DRIFT),
        (download, unpack_from("elsewhere"), FAILED),
        (WRITE, unpack_from("elsewhere"), FAILED),
        (WRITE, "git: {repo: /nowhere, dest: clone}".into(), FAILED),
        ("command: 'true'", edit("elsewhere"), UNKNOWN),
    ] {
        expect(&with_archive(project(&[change, &failure]), 1), &[], exit);
    }
}

#[test]
fn no_host_is_no_proof() {
    expect(&project(&[WRITE]), &["-i", "other,"], 1);
}

#[test]
fn a_host_that_is_taken_back_has_missed_tasks() {
    let site = "- hosts: proxmox_sp
  gather_facts: false
  tasks: [{fail: , when: inventory_hostname == 'pve1'}, meta: clear_host_errors]";
    expect(&Project::new(site), &[], UNKNOWN);
}

#[test]
fn the_make_target_passes_on_the_code_and_the_flags() {
    let targets = std::fs::read_to_string(repository_path("playbooks/fleet.mk")).unwrap();
    let project = project(&[PROBE, MEND]).with("Makefile", targets);
    for (switch, error) in
        [("ALLOW_UNKNOWN=0", "Error 7"), ("RUN_PROBES=1", "Error 6"), ("ALLOW_UNKNOWN=1", "")]
    {
        let mut make = project.command("make");
        let ran =
            project.ran(make.args(["verify", switch]).env("CONVERGE", CONVERGE).output().unwrap());
        assert!((ran.exit == 0) == error.is_empty() && ran.stderr.contains(error), "{ran}");
    }
}

#[test]
fn check_mode_hides_no_task_behind_a_fact_a_loop_or_an_include() {
    for tasks in [
        &["set_fact: {is_real: '{{ not ansible_check_mode }}'}", "{tempfile: , when: is_real}"][..],
        &[
            "{set_fact: {is_real: '{{ other }}'}, loop: [1], vars: {other: '{{ not ansible_check_mode }}'}}",
        ],
        &["{tempfile: , loop: '{{ [] if ansible_check_mode else [1] }}'}"],
        &[
            "{file: {path: '{{ item }}'}, loop: \"{{ ['conf'] + ([] if ansible_check_mode else ['b']) }}\"}",
        ],
        &["include_tasks: \"{{ 'more' if ansible_check_mode else 'other' }}.yaml\""],
    ] {
        assert!(expect(&project(tasks), &[], UNKNOWN).stdout.contains("? "));
    }
    expect(&project(&["set_fact: {is_pending: '{{ ansible_check_mode and false }}'}"]), &[], 0);
    let skipped = "{tempfile: , loop: '{{ [] if ansible_check_mode else [1] }}', when: false}";
    expect(&project(&[skipped]), &[], 0);
}

#[test]
fn a_task_is_judged_by_the_values_of_a_real_run() {
    let text = "{{ 'wrong' if ansible_check_mode else 'right' }}";
    for task in [
        format!("copy: {{dest: conf, content: \"{text}\"}}"),
        format!("{{copy: {{dest: conf, content: '{{{{ a }}}}'}}, vars: {{a: \"{text}\"}}}}"),
        format!("{{copy: {{dest: conf}}, module_defaults: {{copy: {{content: \"{text}\"}}}}}}"),
        "copy: {dest: conf, content: '{{ hostvars.edge.text }}'}".into(),
        "{template: {dest: conf, src: conf.j2}, check_mode: '{{ ansible_check_mode }}'}".into(),
    ] {
        let project = project(&[&task]).with("conf.j2", text);
        let project = project.with("host_vars/edge.yaml", format!("text: \"{text}\""));
        expect(&project, &[], DRIFT);
        assert_eq!((&*project.read("conf"), project.run(&[]).exit), ("wrong", 0));
        expect(&project, &["--fail-on-unknown"], 0);
    }
    expect(&project(&["assert: {that: ansible_check_mode or false}"]), &[], FAILED);
    expect(&project(&["assert: {that: ansible_check_mode or true}"]), &[], 0);
}

#[test]
fn what_only_a_real_run_is_to_do_is_unknown_and_not_done() {
    for task in [
        "{shell: \"{{ ':' if ansible_check_mode else 'touch done' }}\", check_mode: false, changed_when: false}",
        "copy: {dest: conf, content: \"{{ 'wrong' if ansible_check_mode else lookup('pipe', 'touch done', errors='ignore') }}\"}",
        "set_fact: {a: \"{{ '' if ansible_check_mode else lookup('pipe', 'touch done') }}\"}",
        "{tempfile: , when: \"not ansible_check_mode and lookup('pipe', 'touch done') != ''\"}",
        "{debug: , changed_when: not ansible_check_mode, notify: Restart}",
        "{ping: , failed_when: not ansible_check_mode}",
        "{set_fact: {a: 1}, when: ansible_check_mode}",
    ] {
        let project = project(&[task]);
        expect(&project, &[], UNKNOWN);
        assert!(!project.has("done"), "{task}");
    }
}

#[test]
fn a_play_that_check_mode_chooses_for_is_refused() {
    for keywords in [
        "hosts: \"{{ 'edge' if ansible_check_mode else 'all' }}\"",
        "hosts: edge, vars_files: \"{{ 'dry' if ansible_check_mode else 'real' }}.yaml\"",
    ] {
        let site = format!("- {{{keywords}, gather_facts: false, tasks: [ping: ]}}");
        let ran = Project::new(&site).with("dry.yaml", "a: 1").run(&["verify"]);
        assert!(ran.exit != 0 && ran.to_string().contains("cannot judge a play"), "{ran}");
    }
}
