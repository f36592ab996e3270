//! Each mistake shows its file, line and source, and a suggestion.

use insta::assert_snapshot;

use crate::project::Project;

const START: &str = "\
- hosts: edge
  gather_facts: false
  vars: {listen_port: 80}
  tasks:
    - command: touch touched
";

#[test]
fn all_load_errors_come_together_and_first() {
    let project = Project::new(&format!(
        "{START}    - tempalte: {{src: a, dest: b}}
    - debug:
      whne: true
    - file:
      path: /x
    - import_tasks: setpu.yaml
  roles: [comon]
"
    ));
    let project = project.with("setup.yaml", "").with("roles/common/tasks/main.yaml", "");
    let ran = project.run(&[]);
    assert!(!project.has("touched"));
    assert_snapshot!(ran);
}

#[test]
fn an_unknown_parameter_is_refused_before_any_task_runs() {
    let project = Project::new(&format!("{START}    - file: {{path: x, onwer: root}}\n"));
    let ran = project.run(&[]);
    assert!(!project.has("touched"));
    assert_snapshot!(ran);
}

#[test]
fn an_unknown_parameter_under_a_condition_is_only_a_warning() {
    let project =
        Project::new(&format!("{START}    - {{file: {{path: x, onwer: root}}, when: false}}\n"));
    let ran = project.run(&[]);
    assert!(ran.exit == 0 && project.has("touched") && ran.stderr.starts_with("warning"), "{ran}");
}

#[test]
fn an_undefined_variable() {
    let site = format!("{START}    - debug:\n        msg: \"port {{{{ listen_prot }}}}\"\n");
    assert_snapshot!(Project::new(&site).run(&[]));
}

#[test]
fn an_undefined_variable_in_a_template_file() {
    let project =
        Project::new(&format!("{START}    - template: {{src: app.j2, dest: app.conf}}\n"));
    let ran = project.with("templates/app.j2", "[app]\nport = {{ listen_prot }}\n").run(&[]);
    assert_snapshot!(ran.stderr);
}

#[test]
fn broken_variables_of_a_later_play_stop_the_first() {
    let project = Project::new(&format!("{START}- hosts: proxmox_sp\n"));
    let project = project.with("inventory/group_vars/proxmox_sp.yaml", "motd: {{ name }} here\n");
    let ran = project.run(&[]);
    assert!(!project.has("touched"));
    assert_snapshot!(ran);
}

#[test]
fn a_module_that_we_lack_fails_only_when_reached() {
    let site = format!(
        "{START}    - {{win_ping: , when: false}}\n    - {{community.general.zypper_repository: , when: true}}\n"
    );
    assert_snapshot!(Project::new(&site).run(&[]));
}

const LACKING: &str = "example.storage.volume: {name: data}";

fn with_task(task: &str) -> Project {
    Project::new(&format!("{START}    - {}\n", task.replace("LACKING", LACKING)))
        .with("more.yaml", format!("- {LACKING}"))
        .with("roles/disks/tasks/main.yaml", format!("- {LACKING}"))
}

#[test]
fn a_module_that_we_lack_and_are_sure_to_need_stops_the_run_before_it_starts() {
    for task in [
        "LACKING",
        "{LACKING, ignore_errors: true, failed_when: false, loop: [1]}",
        "{block: [LACKING], rescue: [debug: ]}",
        "{block: [debug: ], always: [LACKING]}",
        "import_role: {name: disks}",
        "include_role: {name: disks}",
        "include_tasks: more.yaml",
        "community.general.zypper_repository:",
    ] {
        let project = with_task(task);
        for flags in
            [&[][..], &["--syntax-check"], &["--syntax-check", "-i", "other,"], &["verify"]]
        {
            let ran = project.run(flags);
            assert!(ran.exit == 4 && ran.stderr.contains("needs the collection"), "{task}\n{ran}");
        }
        assert!(!project.has("touched"));
    }
}

#[test]
fn a_module_that_we_may_never_need_stops_nothing() {
    for (task, warns) in [
        ("{LACKING, when: false}", false),
        ("{LACKING, tags: never}", false),
        ("{include_tasks: more.yaml, when: false}", false),
        ("{LACKING, loop: '{{ [] }}'}", true),
        ("{block: [debug: ], rescue: [LACKING]}", true),
        ("{block: [meta: end_host, LACKING]}", true),
    ] {
        let ran = with_task(task).run(&[]);
        assert_eq!((ran.exit, ran.stderr.starts_with("warning")), (0, warns), "{task}\n{ran}");
    }
}

#[test]
fn nothing_excuses_a_module_that_we_lack() {
    let task = "{win_ping: , ignore_errors: true, failed_when: false, loop: [1], when: true}";
    let site = format!("{START}    - {{block: [{task}], rescue: [command: touch rescued]}}\n");
    let project = Project::new(&site);
    assert_eq!(project.run(&[]).exit, 2);
    assert!(!project.has("rescued"));
}

#[test]
fn endless_recursion_is_an_error() {
    let project = Project::new(&format!("{START}    - include_tasks: again.yaml\n"));
    let ran = project.with("again.yaml", "- include_tasks: again.yaml\n").run(&[]);
    assert!(ran.exit == 2 && ran.stderr.contains("nested too deeply"), "{}", ran.stderr);
}

#[test]
fn a_vars_plugin_that_cannot_be_run_stops_the_run() {
    let site = "- {hosts: edge, gather_facts: false, tasks: [copy: {content: a, dest: made}]}";
    let plugin = "class VarsModule(BaseVarsPlugin):\n";
    let project = Project::new(site).with("vars_plugins/own.py", plugin);
    let ran = project.run(&["--native-only"]);
    assert!(ran.stderr.contains("the vars plugin `own`") && !project.has("made"), "{ran}");
    let optional = format!("{plugin}    REQUIRES_ENABLED = True\n");
    let project = project.with("vars_plugins/own.py", optional);
    assert_eq!(project.run(&["--native-only"]).exit, 0);
    let project = project.with("ansible.cfg", "[defaults]\nvars_plugins = plugins\n");
    let ran = project.with("plugins/other.py", plugin).run(&["--native-only"]);
    assert!(ran.exit != 0 && ran.stderr.contains("the vars plugin `other`"), "{ran}");
}

#[test]
fn a_roster_setting_that_would_change_results_is_refused() {
    for key in ["cmd_umask", "set_path", "minion_opts"] {
        let roster = format!("web: {{host: 127.0.0.1, port: 9, {key}: 77}}");
        let project = Project::of_tasks("edge", "").with("roster", roster);
        let ran = project.run(&["salt", "--roster-file", "roster", "web", "test.ping"]);
        assert!(ran.stderr.contains(&format!("lacks the roster's `{key}`")), "{ran}");
    }
}

#[test]
fn the_url_lookup_heeds_its_variables() {
    let task = "debug: {msg: \"{{ lookup('url', 'file://' ~ playbook_dir ~ '/site.yaml') }}\"}";
    let project = Project::of_tasks("edge", task);
    assert_eq!(project.run(&[]).exit, 0);
    let ran = project.run(&["-e", "ansible_lookup_url_timeout=soon"]);
    assert!(ran.exit == 2 && ran.to_string().contains("seconds for `timeout`"), "{ran}");
}

#[test]
fn an_include_that_is_looked_into_early_keeps_its_warnings() {
    let project = Project::of_tasks("edge", "include_tasks: more.yaml");
    let ran = project.with("more.yaml", "- debug: {msg: a, msg: b}").run(&[]);
    assert_eq!(ran.stderr.matches("duplicate mapping key `msg`").count(), 1, "{ran}");
}

#[test]
fn failed_when_excuses_no_job_that_ran_out_of_time() {
    let slow = "command: sleep 60, async: 1";
    let wait = "async_status: {jid: '{{ job.ansible_job_id }}'}, register: found, \
                until: found.finished, retries: 60, delay: 1";
    for tasks in [
        format!("{{{slow}, poll: 1, failed_when: false}}"),
        format!("{{{slow}, poll: 0, register: job}}, {{{wait}, failed_when: false}}"),
    ] {
        let ran = Project::of_tasks("edge", &tasks).run(&[]);
        assert!(ran.exit == 2 && ran.to_string().contains("Timeout exceeded"), "{ran}");
    }
    let failing = "{command: 'false', async: 9223372036854775807, poll: 1, failed_when: false}";
    assert_eq!(Project::of_tasks("edge", failing).run(&[]).exit, 0);
}

#[test]
fn a_module_never_runs_without_its_action_plugin() {
    let project = Project::of_tasks("edge", "wrapped: {}")
        .with("library/wrapped", "#!/bin/sh\n# WANT_JSON\necho '{\"changed\": true}'\n")
        .with("action_plugins/wrapped.py", "");
    let ran = project.ran(
        project
            .command(crate::project::CONVERGE)
            .env("CONVERGE_PYTHON", "/bin/false")
            .output()
            .unwrap(),
    );
    assert!(ran.exit == 4 && ran.stderr.contains("needs ansible-core"), "{ran}");
}

#[test]
fn salt_refuses_what_it_would_pass_over() {
    for (state, complaint) in [
        ("a: {module.run: [mine.send: [b]]}", "lacks Salt's function `mine.send`"),
        (
            "a.example: {ssh_known_hosts.present: [config: HERE, key: AAAA, enc: ssh-rsa, fingerprint: b]}",
            "left out if there is a `key`",
        ),
    ] {
        let project = Project::new("");
        let state = state.replace("HERE", &project.path("known").to_string_lossy());
        let project = project.with("salt/main.sls", state);
        let ran = project.run(&["salt", "--file-root", "salt", "edge", "state.apply", "main"]);
        assert!(ran.exit != 0 && ran.to_string().contains(complaint), "{ran}");
        assert!(!project.has("known"));
    }
}
