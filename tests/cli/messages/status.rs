//! `converge status`, `blame` and `history` on the local connection.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::project::{Project, Ran};
use crate::pull::says;

const SITE: &str = r#"- hosts: all
  gather_facts: false
  tasks:
    - name: Configure
      copy: {dest: "{{ lookup('env', 'HOME') }}/conf", content: "{{ text | default('one') }}", mode: "0640"}
      notify: Reload
    - name: Link
      file: {path: ~/link, src: conf, state: link}
    - name: Check
      command: test ! -e broken
      changed_when: false
  handlers:
    - {name: Reload, command: "true"}
"#;
const COMMIT: &str = "git init -q; git add site.yaml inventory
    git -c user.name=a -c user.email=a@git.example commit -q -m first; git rev-parse HEAD";

fn project(site: &str) -> Project {
    Project::new(site)
        .with("inventory/hosts.yaml", "all: {hosts: {web: {ansible_connection: local}}}")
}

#[track_caller]
fn sh(project: &Project, script: &str) -> String {
    let ran = project.ran(project.command("sh").args(["-euc", script]).output().unwrap());
    assert_eq!(ran.exit, 0, "{ran}");
    ran.stdout.trim().to_owned()
}

#[track_caller]
fn run(project: &Project, words: &str, exit: i32) -> Ran {
    let ran = project.run(&Vec::from_iter(words.split(' ')));
    assert_eq!(ran.exit, exit, "{ran}");
    ran
}

/// What the one host says in JSON.
#[track_caller]
fn values(project: &Project, command: &str) -> Value {
    let ran = run(project, &format!("{command} --output json"), 0);
    let mut events = ran.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    events.find(|event| event["event"] == "host_finished").unwrap()["values"].clone()
}

fn edits(project: &Project) -> Vec<String> {
    let status = values(project, "status");
    let describe = |it: &Value| format!("{} {}", it["path"], it["change"]).replace('"', "");
    status["edited"].as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn status_shows_a_run_that_changed_nothing_and_undo_does_not() {
    let project = project(SITE);
    says(&run(&project, "status", 0), "never");
    let commit = sh(&project, COMMIT);
    run(&project, "--journal", 0);
    let first = values(&project, "status")["applied"].clone();
    assert_eq!(
        json!([
            first["commit"],
            first["dirty"],
            first["result"],
            first["command"],
            first["changed"]
        ]),
        json!([commit, false, "ok", "site.yaml", 3])
    );

    sh(&project, "echo '# more' >>site.yaml");
    run(&project, "--journal", 0);
    run(&project, "--journal --check", 0);
    let last = values(&project, "status")["applied"].clone();
    assert_eq!(json!([last["dirty"], last["changed"]]), json!([true, 0]));
    says(&run(&project, "status", 0), &format!("{}-dirty", &commit[..8]));
    assert_eq!(values(&project, "history")["runs"].as_array().unwrap().len(), 1);

    run(&project, "exec web --journal -m copy -a {\"dest\":\"other\",\"content\":\"x\"}", 0);
    assert_eq!(values(&project, "status")["applied"]["id"], last["id"]);
}

#[test]
fn a_handler_is_pending_until_it_has_run() {
    let project = project(SITE).with("broken", "");
    run(&project, "--journal", 2);
    let status = values(&project, "status");
    assert_eq!(
        json!([status["applied"]["result"], status["pending_handlers"]]),
        json!(["failed", ["Reload"]])
    );
    says(&run(&project, "status", 0), "pending handler: Reload");

    // As if it had been killed.
    sh(
        &project,
        "cd .local/state/converge; cp -a journal whole; rm -r applied; sed -i /finished/d journal/*/log",
    );
    let status = values(&project, "status");
    assert_eq!(
        json!([status["applied"]["result"], status["pending_handlers"]]),
        json!(["unfinished", ["Reload"]])
    );

    sh(&project, "rm broken; cd .local/state/converge; rm -r journal; mv whole journal");
    run(&project, "--journal", 0);
    let status = values(&project, "status");
    assert_eq!(json!([status["applied"]["result"], status["pending_handlers"]]), json!(["ok", []]));
}

#[test]
fn edits_are_found_and_blamed() {
    let project = project(SITE);
    let commit = sh(&project, COMMIT);
    run(&project, "--journal", 0);
    run(&project, "--journal -e text=two", 0);
    assert_eq!(edits(&project), [""; 0]);
    let blame = run(&project, "blame web link", 0);
    for text in
        ["./link -> conf", "Not edited since.", "task: Configure  (site.yaml:4)", &commit[..8]]
    {
        says(&blame, text);
    }
    let changes = &values(&project, "blame web conf")["paths"][0]["changes"];
    assert_eq!(json!([changes[0]["action"], changes[1]["action"]]), json!(["written", "created"]));

    sh(&project, "sleep 0.05; touch conf");
    assert_eq!(edits(&project), [""; 0]);
    sh(&project, "chmod 644 conf; ln -sf elsewhere link");
    assert_eq!(edits(&project), ["./conf attributes", "./link replaced"]);
    sh(&project, "printf owt >conf");
    assert_eq!(edits(&project)[0], "./conf content");
    says(&run(&project, "blame web conf", 0), "Edited since");
    says(&run(&project, "blame web site.yaml", 0), "None of the 2 kept runs");
    says(&run(&project, "blame web /no/such/file", 0), "Nothing is there.");

    run(&project, "undo --journal --force", 0);
    assert_eq!(values(&project, "status")["applied"]["result"], "undone");
    assert_eq!(edits(&project), ["./link replaced"]);
    says(&run(&project, "blame web conf", 0), "since undone");
}

#[test]
fn what_a_command_or_a_hidden_task_wrote_is_no_edit() {
    let project = project(
        "- hosts: all
  gather_facts: false
  tasks:
    - copy: {dest: ~/conf, content: one}
    - {name: Append, shell: echo two >>~/conf}
    - {name: Keep a key, copy: {dest: ~/key, content: '{{ unmarked }}'}, no_log: true}",
    );
    run(&project, "--journal -e unmarked=hunter2hunter2 -e {\"on\":true,\"pin\":424242}", 0);
    assert_eq!(edits(&project), [""; 0]);
    says(&run(&project, "blame web conf", 0), "task: Append  (site.yaml:5)");
    says(&run(&project, "blame web key", 0), "task: Keep a key  (site.yaml:6), with `no_log`");
    says(&run(&project, "history", 0), "unmarked=********");
    assert_eq!(sh(&project, "grep -rlE 'hunter2|=424242' .local/state/converge/[aj]* || :"), "");
}

#[test]
fn salt_and_pulls_count() {
    let project = project(SITE);
    let states = format!("conf: {{file.managed: [name: {:?}, contents: x]}}", project.path("conf"));
    let project = project.with("salt/main.sls", states);
    let commit = sh(&project, COMMIT);
    let salt = "salt --local --journal --file-root salt state.apply";
    run(&project, &format!("{salt} main pillar={{\"word\":\"hunter2\"}}"), 0);
    let applied = values(&project, "status")["applied"].clone();
    assert_eq!(
        json!([applied["command"], applied["arguments"], applied["commit"], applied["result"]]),
        json!(["salt state.apply", ["main", "pillar=********"], commit, "ok"])
    );
    says(&run(&project, "blame web conf", 0), "salt/main.sls");
    run(&project, &format!("{salt} missing"), 1);
    assert_eq!(values(&project, "status")["applied"]["result"], "failed");

    run(&project, "pull . site.yaml --id web --directory checkout", 0);
    let applied = values(&project, "status")["applied"].clone();
    assert_eq!(
        json!([applied["commit"], applied["dirty"], applied["result"]]),
        json!([commit, false, "ok"])
    );
    says(&run(&project, "blame web conf", 0), "(site.yaml:4)");
}

#[test]
fn a_hosts_text_stays_text_and_damage_is_passed_over() {
    let project = project(SITE);
    let evil = "a\"b\n\u{1b}[2Jc\\";
    let file = |path: &str| json!({"at": u64::MAX, "task": evil, "entry": "file", "path": path, "after": {"is": "folder"}});
    let lines = [
        json!({"at": 1, "entry": "started", "version": 2, "command": evil, "by": evil, "commit": {"id": "é\nééééééééé", "dirty": true}}),
        file(&format!("/no/{evil}")),
        file("/nul/\0"),
        file(""),
        json!({"at": u64::MAX, "entry": "finished", "result": "failed", "pending": [evil]}),
        json!({"at": -1, "entry": 7}),
    ];
    let log: String = lines.iter().map(|line| format!("{line}\n")).collect();
    let project = project
        .with(".local/state/converge/journal/1/log", log + "{\"at\": 5, \"entr")
        .with(".local/state/converge/journal/2/log", b"\xff\0==> /log <==\n==> /log <==\nrun \n")
        .with(".local/state/converge/journal/3/log", "");
    let words = [
        "status --prometheus out.prom",
        "history",
        "blame web /no/x",
        &format!("blame web /no/{evil}"),
    ];
    for words in words {
        let ran = run(&project, words, 0);
        assert!(!ran.stdout.contains('\u{1b}') && !ran.stdout.contains("\"b\n"), "{ran}");
    }
    assert_eq!(values(&project, "status")["applied"]["by"], evil);
    assert!(project.read("out.prom").contains(r#"by="a\"b\n\\u{1b}[2Jc\\",result="failed"} 1"#));
    assert_eq!(project.path("out.prom").metadata().unwrap().permissions().mode() & 0o777, 0o644);
    says(&run(&project, "status --prometheus no/out.prom", 1), "cannot write");
}
