//! Where going on would not give what an unbroken run gives.

use super::{GATE, INNER, assert_refused, assert_succeeded, failed, log, play, start, with_word};
use crate::project::{CONVERGE, Project};

const LAST: &str = "    - {copy: {dest: ./last, content: '{{ port | default(0) }}'}}\n";

fn up_to_gate(tasks: &str) -> Project {
    Project::new(&play(&format!("{tasks}{GATE}{LAST}")))
}

#[track_caller]
fn refuses(project: &Project, arguments: &[&str], reason: &str) {
    assert_refused(&project.run(&[&["resume"], arguments].concat()), reason);
    assert!(!project.has("last"));
}

#[test]
fn a_task_that_a_host_has_finished_is_edited_added_or_removed() {
    let (mut project, _) = start(&["broken-pve2-b-2"]);
    let before = log(&project);
    let edits = [
        INNER.replace("before", "ahead"),
        format!("- command: 'true'{INNER}"),
        INNER.replace("- shell: echo {{ inventory_hostname }} before {{ item }} >>log\n", ""),
        INNER.replace("! -e broken", "! -e mended"),
    ];
    for edited in edits {
        project = project.with("inner.yaml", edited);
        assert_refused(&with_word(&project, &["resume"]), "an earlier task has been edited");
        assert_eq!(log(&project), before);
    }
    std::fs::remove_file(project.path("broken-pve2-b-2")).unwrap();
    assert_succeeded(&with_word(&project.with("inner.yaml", INNER), &["resume"]));
}

#[test]
fn a_task_is_inserted_that_one_host_has_got_past() {
    let site = |inserted: &str| {
        format!(
            "- hosts: proxmox_sp\n  gather_facts: false\n  tasks:\n{inserted}\
             \x20   - command: test -e ready-{{{{ inventory_hostname }}}}\n{GATE}"
        )
    };
    for inserted in ["    - command: touch last\n", "    - {command: touch last, run_once: true}\n"]
    {
        let project = failed(Project::new(&site("")).with("ready-pve2", ""), &[]);
        refuses(
            &project.with("site.yaml", site(inserted)),
            &[],
            "pve2 ran `command` at this place",
        );
    }
}

#[test]
fn something_that_a_finished_task_used_has_changed() {
    let cases = [
        (
            "copy: {dest: ./first, content: '{{ port }}'}",
            "group_vars/all.yaml",
            "the variable `port`",
        ),
        ("command: 'echo {{ url }}'", "group_vars/all.yaml", "the variable `port`"),
        ("{command: 'true', when: port == 8080}", "group_vars/all.yaml", "the variable `port`"),
        ("command: 'echo {{ hostvars.pve1.port }}'", "group_vars/all.yaml", "`port` of pve1"),
        ("{command: 'true', loop: '{{ [port] }}'}", "group_vars/all.yaml", "the variable `port`"),
        ("{command: 'true', environment: {P: '{{ port }}'}}", "group_vars/all.yaml", "`port`"),
        (
            "set_fact: {p: '{{ port }}'}\n    - command: 'echo {{ p }}'",
            "group_vars/all.yaml",
            "`p`",
        ),
        ("template: {src: source, dest: ./first}", "source", "source`"),
        ("template: {src: outer.j2, dest: ./first}", "source", "source`"),
        ("copy: {src: source, dest: ./first}", "files/source", "`source`"),
        ("copy: {src: tree/, dest: ./first/}", "tree/new", "tree"),
        ("script: source", "source", "source`"),
        ("command: \"echo {{ lookup('file', 'source') }}\"", "source", "the lookup `file`"),
    ];
    for (task, file, reason) in cases {
        let project = up_to_gate(&format!("    - {task}\n"))
            .with("group_vars/all.yaml", "{port: 80, url: 'host:{{ port }}'}")
            .with("source", "#!/bin/sh\n")
            .with("outer.j2", "{% include 'source' %}")
            .with("tree/one", "1")
            .with("tree/two", "2");
        let project = failed(project, &[]).with(file, "{port: 8080, url: 'host:{{ port }}'}");
        refuses(&project, &[], reason);
    }
}

#[test]
fn a_keyword_around_a_finished_task_has_changed() {
    let project = failed(up_to_gate("    - command: 'true'\n"), &[]);
    let site = project.read("site.yaml").replace("  tasks:", "  environment: {A: b}\n  tasks:");
    refuses(&project.with("site.yaml", site), &[], "a keyword around the task");
}

#[test]
fn force_goes_on_all_the_same() {
    let project = up_to_gate("    - copy: {dest: ./first, content: '{{ port }}'}\n");
    let project = failed(project, &["-e", "port=80"]);
    refuses(&project, &["--", "-e", "port=8080"], "the variable `port`");
    assert_succeeded(&project.run(&["resume", "--force", "--", "-e", "port=8080"]));
    assert_eq!([project.read("first"), project.read("last")], ["80", "8080"]);
}

#[test]
fn commands_of_the_failed_loop_ran_with_other_arguments() {
    let task = "    - {shell: '[ {{ item }} = 1 ] && echo {{ port }} >>log', loop: [1, 2]}\n";
    let project = failed(up_to_gate(task), &["-e", "port=80"]);
    let site = project.read("site.yaml");
    let project = project.with("site.yaml", site.replace("= 1", "!= 0"));
    refuses(&project, &[], "the task has changed since items of");
    refuses(&project.with("site.yaml", site), &["--", "-e", "port=1"], "the variable `port`");
}

#[test]
fn a_managed_file_was_changed_by_hand() {
    let tasks = "    - copy: {dest: ./changed, content: a, mode: '0600'}
    - copy: {dest: ./right, content: a}
    - lineinfile: {path: ./lines, line: a}
    - command: 'true'
";
    for edit in ["echo b >changed", "chmod 644 changed", "echo b >right", "rm right", "rm lines"] {
        let project = failed(up_to_gate(tasks).with("right", "a").with("lines", ""), &[]);
        assert!(project.command("sh").args(["-c", edit]).status().unwrap().success());
        // The first refusal must not make the edit seem old.
        refuses(&project, &[], "is no longer as");
        refuses(&project, &[], "is no longer as");
    }
}

#[test]
fn the_way_to_a_file_or_its_source_was_changed_by_hand() {
    let tasks = "    - copy: {dest: ./live/conf, content: a}
    - copy: {dest: ./current/conf, content: a}
    - copy: {dest: ./copy, src: ./source, remote_src: true}
    - assemble: {dest: ./whole, src: ./parts}
";
    let prepare = "mkdir live new old parts; ln -s new current; touch source parts/1
        echo b | tee old/conf >parts/2; sleep 0.05";
    let edits = [
        ("mv live gone; mv old live", "`./live/conf` on edge is no longer as"),
        ("ln -sfn old current", "`./current/conf` on edge is no longer as"),
        ("echo b >source", "the source of `./copy`"),
        ("rm parts/2", "the source of `./whole`"),
    ];
    for (edit, reason) in edits {
        let project = up_to_gate(tasks);
        assert!(project.command("sh").args(["-c", prepare]).status().unwrap().success());
        let project = failed(project, &[]);
        assert!(project.command("sh").args(["-c", edit]).status().unwrap().success());
        refuses(&project, &[], reason);
    }
}

#[test]
fn a_later_run_has_changed_the_host() {
    for program in ["converge", "ansible-playbook"] {
        let project = failed(up_to_gate("    - command: 'true'\n"), &[]);
        let project = project.with("other.yaml", play("    - command: touch other\n"));
        std::os::unix::fs::symlink(CONVERGE, project.path(program)).unwrap();
        let mut later = project.command(project.path(program).to_str().unwrap());
        assert!(later.args(["-i", "inventory", "other.yaml"]).output().unwrap().status.success());
        refuses(&project, &[], "of other.yaml has changed edge");
    }
}

#[test]
fn a_single_command_has_changed_the_host() {
    let calls = [&["--", "rm", "made"][..], &["-m", "file", "-a", "path=./made state=absent"]];
    for call in calls {
        let tasks = "    - command: touch made\n    - copy: {dest: ./first, content: a}\n";
        let project = failed(up_to_gate(tasks), &[]);
        assert_succeeded(&project.run(&[&["exec", "edge"], call].concat()));
        refuses(&project, &[], "a single command has changed edge");
        assert_succeeded(&project.run(&["resume", "--after-exec"]));
    }
    let project = failed(up_to_gate("    - copy: {dest: ./first, content: a}\n"), &[]);
    assert_succeeded(&project.run(&["exec", "edge", "--", "rm", "first"]));
    refuses(&project, &["--after-exec"], "is no longer as");
}

#[test]
fn what_a_command_or_a_download_has_left_is_gone_or_edited() {
    let tasks = "    - command: touch made creates=made
    - get_url: {url: 'file://{{ playbook_dir }}/source', dest: '{{ playbook_dir }}/fetched'}
";
    for edit in ["rm made", "rm fetched", "echo b >fetched"] {
        let project = failed(up_to_gate(tasks).with("source", "a"), &[]);
        assert!(project.command("sh").args(["-c", edit]).status().unwrap().success());
        refuses(&project, &[], "is no longer as");
    }
    let project = failed(up_to_gate(tasks).with("source", "a"), &[]).with("made", "grown");
    assert_succeeded(&project.run(&["resume"]));
}

#[test]
fn a_look_or_a_run_that_changes_nothing_does_not_come_between() {
    let project = failed(up_to_gate("    - command: 'true'\n"), &[]);
    let project =
        project.with("other.yaml", play("    - {command: 'true', changed_when: 1 == 2}\n"));
    for arguments in [&["exec", "edge", "--", "uptime"][..], &["other.yaml"], &["resume"]] {
        assert_succeeded(&project.run(arguments));
    }
    assert!(project.has("last"));
}

#[test]
fn a_clean_up_has_taken_back_what_came_before_the_failure() {
    for section in [
        "always: [{name: Clean, command: rm made, changed_when: false}]",
        "rescue: [{name: Clean, command: rm made}, fail: ]",
    ] {
        let block =
            format!("    - {{block: [command: touch made, command: test -e mended], {section}}}\n");
        refuses(&failed(up_to_gate(&block), &[]), &[], "`Clean` acted on edge after the failure");
    }
}

#[test]
fn an_edit_does_not_show_in_the_text_of_the_task() {
    let anchored = "  vars: {arguments: &arguments {dest: ./first, content: old}}\n  tasks:\n    - copy: *arguments\n";
    let commented = "  tasks:\n    - copy:\n        dest: ./first\n        content: |\n          a\n          # old\n";
    for start in [anchored, commented] {
        let site = up_to_gate("").read("site.yaml").replace("  tasks:\n", start);
        let project =
            failed(Project::new(&site), &[]).with("site.yaml", site.replace("old", "new"));
        refuses(&project, &[], "with other arguments");
    }
}
