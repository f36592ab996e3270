//! `plan`, `apply` and `--confirm`.

use std::fs;

use crate::project::{Project, Ran};
use crate::prompts::project_on_terminal;

const SITE: &str = "
- hosts: proxmox_sp
  gather_facts: false
  serial: 1
  vars: {own: 'out/{{ inventory_hostname }}'}
  roles: [base]
  tasks:
    - {name: Old, file: {path: '{{ own }}-old', state: absent}}
    - {name: Ask, command: echo more, register: asked, changed_when: false}
    - {name: Include, include_tasks: '{{ asked.stdout }}.yaml'}
";
const ROLE: &str = "
- {name: Folder, file: {path: out/shared, state: directory}}
- {name: Settings, template: {src: settings.j2, dest: '{{ own }}'}, notify: Reload}
- {name: Lines, lineinfile: {path: '{{ own }}-log', line: '{{ item }}', create: true}, loop: [a, b]}
";

fn fleet() -> Project {
    Project::new(SITE)
        .with("more.yaml", "- {name: More, copy: {dest: '{{ own }}-more', content: more}}")
        .with("roles/base/tasks/main.yaml", ROLE)
        .with(
            "roles/base/handlers/main.yaml",
            "- {name: Reload, shell: 'echo reloaded >>{{ own }}-reloads'}",
        )
        .with("roles/base/templates/settings.j2", "port={{ port }}\n")
        .with("inventory/group_vars/all.yaml", "port: 80")
        .with("out/pve1", "port=1\n")
        .with("out/pve1-old/inner/file", "old")
        .with("out/pve2-log", "a\n")
}

fn tree(project: &Project) -> String {
    let list = "cd out; find . -printf '%p %y %m\\n' | sort; grep -r '' . | sort";
    project.ran(project.command("sh").args(["-c", list]).output().unwrap()).stdout
}

#[track_caller]
fn expect(ran: &Ran, exit: i32, words: &[&str]) {
    assert!(ran.exit == exit && words.iter().all(|words| ran.to_string().contains(words)), "{ran}");
}

fn plan(project: &Project, flags: &[&str]) {
    expect(&project.run(&[&["plan", "--out", "site.plan"], flags].concat()), 0, &["Saved."]);
}

#[test]
fn a_fresh_plan_leaves_what_a_plain_run_does() {
    for flags in
        [&[][..], &["--slice", "1/2"], &["--slice", "2/2"], &["-t", "pve2", "-e", "port=81"]]
    {
        // Slices cannot take turns.
        let site =
            if flags.contains(&"--slice") { SITE.replace("serial: 1", "") } else { SITE.into() };
        let (planned, plain) = (fleet().with("site.yaml", &site), fleet().with("site.yaml", &site));
        let before = tree(&planned);
        plan(&planned, flags);
        assert_eq!(tree(&planned), before);
        expect(&planned.run(&["apply", "site.plan"]), 0, &[]);
        expect(&plain.run(&[&["site.yaml"], flags].concat()), 0, &[]);
        assert_eq!(tree(&planned), tree(&plain), "{flags:?}");
    }
}

#[test]
fn a_plan_is_shown_and_unknown_tasks_are_reported_apart() {
    let project = fleet();
    plan(&project, &["-t", "pve1"]);
    let shown = project.run(&["plan", "--show", "site.plan"]).stdout;
    insta::assert_snapshot!(
        Vec::from_iter(shown.lines().filter(|line| !line.starts_with("Planned at"))).join("\n")
    );
    expect(
        &project.run(&["apply", "site.plan"]),
        0,
        &["? `Ask` (site.yaml:9) on pve1", "? `More` (more.yaml:1) on pve1"],
    );
    expect(&project.run(&["apply", "site.plan"]), 1, &["would no longer do this: ~ out/pve1"]);
}

#[test]
fn any_edit_since_refuses_the_plan_before_anything_changes() {
    for (name, text, words) in [
        ("out/pve1", "port=2\n", "finds out/pve1 changed on the host"),
        ("out/pve2", "", "finds out/pve2 changed on the host"),
        ("out/pve1-old/inner/file", "new", "finds out/pve1-old changed on the host"),
        ("out/pve2-old", "", "would now also do this: - out/pve2-old"),
        ("out/pve2-log", "a\nb\n", "would no longer do this: ~ out/pve2-log"),
        ("out/shared", "", "would now fail"),
        ("more.yaml", "- {ping: }", "`more.yaml` has changed"),
        ("roles/base/templates/settings.j2", "x", "`roles/base/templates/settings.j2` has changed"),
        (
            "inventory/group_vars/all.yaml",
            "port: 81",
            "`inventory/group_vars/all.yaml` has changed",
        ),
        ("inventory/host_vars/pve2.yaml", "port: 81", "`inventory/host_vars/pve2.yaml` is new"),
    ] {
        let project = fleet();
        plan(&project, &[]);
        let project = project.with(name, text);
        let before = tree(&project);
        expect(&project.run(&["apply", "site.plan"]), 1, &[words]);
        assert_eq!(tree(&project), before, "{name}");
    }
}

#[test]
fn what_only_an_unknown_task_uses_counts_too() {
    let tasks = "{command: 'echo hidden-token', register: asked}, {script: scripts/run.sh}, \
        {include_role: {name: later}, when: asked.rc == 0}, \
        {template: {src: conf/a.j2, dest: out}, when: asked.rc == 0}";
    for name in
        ["scripts/run.sh", "roles/later/tasks/main.yaml", "roles/later/files/a", "conf/a.j2"]
    {
        let project = Project::of_tasks("edge", tasks)
            .with("scripts/run.sh", "#!/bin/sh")
            .with("roles/later/tasks/main.yaml", "- ping:")
            .with("roles/later/files/a", "")
            .with("conf/a.j2", "");
        plan(&project, &[]);
        assert!(!project.read("site.plan").contains("hidden-token"));
        expect(
            &project.with(name, "# edited").run(&["apply", "site.plan"]),
            1,
            &[&format!("`{name}` has changed")],
        );
    }
}

#[test]
fn further_flags_cannot_widen_a_plan() {
    let project = fleet();
    plan(&project, &["--limit", "pve1"]);
    expect(&project.run(&["apply", "site.plan", "--limit", "all"]), 1, &["the host pve2 is new"]);
    expect(&project.run(&["apply", "site.plan", "-e", "port=1000"]), 1, &["`port` is new"]);
    expect(
        &project.run(&["apply", "site.plan", "--check"]),
        1,
        &["cannot be applied as a dry run"],
    );
    expect(
        &project.with("README.md", "unrelated").run(&[
            "apply",
            "site.plan",
            "--junit",
            "report.xml",
        ]),
        0,
        &[],
    );
}

#[test]
fn a_known_task_that_would_do_something_else_fails_its_host() {
    let tasks = "{shell: echo spoilt >kept}, \
        {block: [{name: Keep, copy: {dest: kept, content: kept}, ignore_errors: true}], \
         always: [{copy: {dest: later, content: x}}]}";
    let project = Project::of_tasks("edge", tasks).with("kept", "kept");
    plan(&project, &[]);
    expect(
        &project.run(&["apply", "site.plan"]),
        2,
        &["not as it was reviewed: the plan does not have `~ kept`"],
    );
    assert!(project.read("kept") == "spoilt\n" && !project.has("later"));
}

#[test]
fn a_plan_holds_no_secret_and_applies_from_another_checkout() {
    let tasks = "{copy: {dest: '{{ out }}/{{ word }}', content: '{{ word }} {{ db_password }}'}}, {command: 'echo {{ word }}'}";
    let checkout = || {
        Project::of_tasks("edge", tasks)
            .with("key", "vault-key")
            .with("group_vars/all.yaml", "word: correct-horse")
    };
    let (first, out) = (checkout(), tempfile::tempdir().unwrap());
    expect(
        &first.run(&["vault", "encrypt", "--vault-password-file", "key", "group_vars/all.yaml"]),
        0,
        &[],
    );
    let folder = format!("out={}", out.path().display());
    plan(
        &first,
        &[
            "--vault-password-file",
            "key",
            "-e",
            &folder,
            "-e",
            "db_password=battery-staple",
            "--show-secrets",
            "--diff",
        ],
    );
    let saved = first.read("site.plan");
    assert!(!saved.contains("horse") && !saved.contains("staple"), "{saved}");

    let second = checkout()
        .with("site.plan", saved)
        .with("group_vars/all.yaml", first.read("group_vars/all.yaml"));
    expect(&second.run(&["apply", "site.plan"]), 1, &["-e db_password=..."]);
    expect(
        &second.run(&["apply", "site.plan", "-e", "db_password=other-secret"]),
        1,
        &["`db_password` has changed"],
    );
    expect(&second.run(&["apply", "site.plan", "-e", "db_password=battery-staple"]), 0, &[]);
    assert_eq!(
        fs::read_to_string(out.path().join("correct-horse")).unwrap(),
        "correct-horse battery-staple"
    );
}

#[test]
fn no_plan_is_left_by_a_dry_run_that_fails() {
    let project = fleet();
    plan(&project, &[]);
    expect(&project.run(&["plan", "--out", "site.plan", "--detailed-exitcode"]), 6, &["Saved."]);
    expect(
        &project.run(&["plan", "--out", "site.plan", "--fail-on-unknown"]),
        6,
        &["No plan was saved"],
    );
    expect(&project.run(&["plan", "--out", "site.yaml"]), 1, &["is there, and is no plan"]);
    plan(&project, &[]);
    let project = project.with("roles/base/tasks/main.yaml", "- fail:");
    expect(&project.run(&["plan", "--out", "site.plan"]), 2, &["No plan was saved"]);
    assert!(!project.has("site.plan"));

    for (text, words) in [
        ("{\"converge_plan\": 2}", "of version 2"),
        ("{\"converge_plan\": 1", "cut short"),
        ("{}", "no plan"),
    ] {
        expect(&Project::new("").with("odd.plan", text).run(&["apply", "odd.plan"]), 1, &[words]);
    }
}

#[test]
fn confirm_applies_only_what_was_agreed_to() {
    let project = fleet();
    let before = tree(&project);
    expect(&project.run(&["--confirm"]), 1, &["needs a terminal"]);
    expect(
        &project_on_terminal(&project, "--confirm", "n\n"),
        1,
        &["+port=80", "Apply this?", "nothing was applied"],
    );
    assert_eq!(tree(&project), before);
    expect(&project_on_terminal(&project, "--confirm", "y\n"), 0, &[]);
    assert_eq!(project.read("out/pve2-reloads"), "reloaded\n");
}

#[test]
fn states_are_planned_and_applied_too() {
    let project = Project::new("").with("out/conf", "old\n").with("etc/minion", "id: web1");
    let out = project.path("out").display().to_string();
    let states = format!(
        "{out}/conf: {{file.managed: [contents: '{{{{ pillar.db_password }}}}']}}\n\
         edit: {{file.append: [name: {out}/conf, text: more]}}\n\
         reload: {{cmd.wait: [name: 'touch {out}/reloaded', watch: [edit]]}}"
    );
    let (project, pillar) =
        (project.with("salt/main.sls", states), "pillar={db_password: correct-horse}");
    let words =
        ["salt", "--local", "-c", "etc", "--file-root", "salt", "state.apply", "main", pillar];
    plan(&project, &words);
    assert!(!project.read("site.plan").contains("horse"));
    expect(&project.run(&["apply", "site.plan"]), 1, &["pillar=..."]);

    let project = project.with("out/conf", "edited\n");
    expect(
        &project.run(&["apply", "site.plan", pillar]),
        1,
        &["finds ./out/conf changed on the host"],
    );
    let project = project.with("out/conf", "old\n");
    expect(&project.run(&["apply", "site.plan", pillar]), 0, &["Succeeded: 3 (changed=3)"]);
    assert!(project.read("out/conf") == "correct-horse\nmore\n" && project.has("out/reloaded"));
}

#[test]
fn the_time_that_pamd_notes_refuses_no_plan() {
    let site = "
- hosts: edge
  gather_facts: false
  tasks:
    - pamd: {path: pam, name: login, type: auth, control: optional, module_path: '{{ item }}', state: absent}
      loop: [a.so, b.so]
";
    let rules = "auth optional a.so\nauth optional b.so\nauth optional c.so\nauth optional d.so\n";
    let project = Project::new(site).with("pam/login", rules);
    plan(&project, &[]);
    let project = project.with("pam/login", rules.replace("d.so", "e.so"));
    expect(&project.run(&["apply", "site.plan"]), 1, &["changed on the host"]);
    let project = project.with("pam/login", rules);
    expect(&project.run(&["apply", "site.plan"]), 0, &[]);
    assert!(!project.read("pam/login").contains("b.so"));
}

#[test]
fn a_temporary_name_refuses_no_plan() {
    let project = Project::of_tasks(
        "edge",
        "{tempfile: {path: .}, register: made}, file: {path: '{{ made.path }}', state: absent}",
    );
    plan(&project, &[]);
    expect(&project.run(&["apply", "site.plan"]), 0, &["could not tell"]);
}

#[test]
fn an_edit_is_made_in_a_file_that_a_command_brought() {
    let tasks = "shell: echo first >conf, \
                 {name: Edit, lineinfile: {path: conf, line: a, create: true}}, \
                 lineinfile: {path: conf, line: b, create: true}";
    let project = Project::of_tasks("edge", tasks);
    plan(&project, &[]);
    expect(&project.run(&["apply", "site.plan"]), 0, &["? `Edit`"]);
    assert_eq!(project.read("conf"), "first\na\nb\n");

    let project = Project::of_tasks("edge", tasks).with("conf", "reviewed\n");
    plan(&project, &[]);
    expect(&project.run(&["apply", "site.plan"]), 2, &["not as it was reviewed"]);
}
