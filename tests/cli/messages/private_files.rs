//! The content of a file that other accounts may not read is shown only if it is asked for.

use std::fs::{Permissions, set_permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::project::Project;

const SITE: &str = r#"
- hosts: edge
  gather_facts: false
  vars: {here: "{{ playbook_dir }}"}
  tasks:
    - lineinfile: {path: "{{ here }}/open", line: PUBLIC-new}
    - lineinfile: {path: "{{ here }}/to-open", line: PUBLIC-linked}
    - copy: {dest: "{{ here }}/made", content: PUBLIC-made, mode: "0644"}
    - lineinfile: {path: "{{ here }}/closed", line: port=2}
      register: edited
    - lineinfile: {path: "{{ here }}/also-closed", line: PRIVATE-unchanged}
      register: unchanged
    - {slurp: {src: "{{ here }}/key"}, register: slurped}
    - debug: {msg: ["{{ edited }}", "{{ unchanged.diff }}", "{{ slurped.content | b64decode }}"]}
    - replace: {path: "{{ here }}/opened", regexp: old, replace: new, mode: "0644"}
    - blockinfile: {path: "{{ here }}/closing", block: more, mode: "0640"}
    - ini_file: {path: "{{ here }}/folder/file", section: a, option: b, value: c}
    - lineinfile: {path: "{{ here }}/shortcut/file", line: more}
    - lineinfile: {path: ./folder/inner/file, line: yet more}
    - copy: {dest: "{{ here }}/new", content: PRIVATE-new, mode: "0600"}
    - copy: {src: tree/, dest: "{{ here }}/tree-copy", directory_mode: "0700", mode: "0644"}
    - copy: {src: "{{ here }}/source", remote_src: true, dest: "{{ here }}/copy", mode: "0644"}
    - lineinfile: {path: "{{ here }}/copy", line: more}
    - get_url: {url: "file://{{ here }}/source", dest: "{{ here }}/fetched", force: true}
    - file: {path: "{{ here }}/folder/", mode: "0755"}
    - lineinfile: {path: "{{ here }}/folder/file", line: more}
    - file: {path: "{{ here }}/also-closed", mode: "0644"}
    - lineinfile: {path: "{{ here }}/also-closed", line: more}
    - wait_for: {path: "{{ here }}/key", search_regex: "(P.*)"}
    - lineinfile: {path: "{{ here }}/key", line: more, validate: "sh -c 'cat $0; false' %s"}
      ignore_errors: true
    - assemble: {src: "{{ here }}/parts", dest: "{{ here }}/whole", mode: "0644"}
"#;

const PRIVATE: [(&str, u32); 9] = [
    ("closed", 0o600),
    ("also-closed", 0o600),
    ("key", 0o400),
    ("opened", 0o600),
    ("closing", 0o644),
    ("folder/file", 0o644),
    ("folder/inner/file", 0o644),
    ("source", 0o640),
    ("parts/1", 0o600),
];

fn project() -> Project {
    let mut project =
        Project::new(SITE).with("open", "PUBLIC-old\n").with("tree/file", "PRIVATE-tree\n");
    project = project.with("fetched", "old\n");
    let chmod = |project: &Project, name, mode| {
        set_permissions(project.path(name), Permissions::from_mode(mode)).unwrap();
    };
    for (name, mode) in PRIVATE {
        project = project.with(name, format!("PRIVATE-old-{name}\nPRIVATE-unchanged\n"));
        chmod(&project, name, mode);
    }
    for (name, mode) in [("", 0o755), ("open", 0o644), ("folder", 0o750)] {
        chmod(&project, name, mode);
    }
    symlink("folder/inner", project.path("shortcut")).unwrap();
    symlink("open", project.path("to-open")).unwrap();
    project
}

#[test]
fn no_output_or_report_has_it_unasked() {
    let reports = ["--summary", "summary", "--html", "page", "--junit", "junit"];
    for command in [&["verify", "-vvvv"][..], &["verify", "-v", "--output", "json"], &["-vvv"]] {
        let project = project().with("ansible.cfg", "[diff]\nalways = true\n");
        let ran = project.run(&[command, &reports].concat());
        assert!([0, 6].contains(&ran.exit), "{ran}");
        assert!(ran.stdout.contains("./closed: the content differs"), "{ran}");
        for public in ["+PUBLIC-new", "+PUBLIC-linked", "+PUBLIC-made"] {
            assert!(ran.stdout.contains(public), "{public}: {ran}");
        }
        let files = ["summary", "page", "junit"].map(|name| project.read(name));
        for text in files.iter().chain([&ran.to_string()]) {
            // The second is its start in Base64.
            let leak =
                text.lines().find(|line| line.contains("PRIVATE-") || line.contains("UFJJVkFU"));
            assert_eq!(leak, None);
        }
    }
}

#[test]
fn either_flag_shows_it() {
    for flag in ["--diff", "--show-secrets"] {
        let ran = project().run(&["verify", flag]);
        for (name, _) in PRIVATE {
            assert!(ran.stdout.contains(&format!("PRIVATE-old-{name}")), "{name}: {ran}");
        }
    }
}

#[test]
fn no_diff_overrules_the_command_the_settings_and_the_keyword() {
    let site = SITE.replace("  tasks:", "  diff: true\n  tasks:");
    let project = project().with("site.yaml", site).with("ansible.cfg", "[diff]\nalways = true\n");
    let ran = project.run(&["verify", "--diff", "--no-diff"]);
    assert!(ran.exit == 6 && ran.stdout.contains("~ ./open"), "{ran}");
    assert!(!ran.stdout.contains("PUBLIC-") && !ran.stdout.contains("PRIVATE-"), "{ran}");
}

#[test]
fn salt_keeps_it_out_of_its_changes() {
    let project = project();
    let states = "
open: {file.append: [name: HERE/open, text: PUBLIC-new]}
closed: {file.replace: [name: HERE/closed, pattern: old, repl: new]}
closing: {file.managed: [name: HERE/closing, contents: PRIVATE-new, mode: 600]}
below: {file.managed: [name: HERE/folder/file, contents: PRIVATE-new]}
copied: {file.managed: [name: HERE/copy, source: HERE/source]}
";
    let here = project.path("").to_string_lossy().trim_end_matches('/').to_owned();
    let project =
        project.with("salt/main.sls", states.replace("HERE", &here)).with("copy", "old\n");
    let apply = |flags: &[&str]| {
        let call = ["salt", "--local", "--file-root", "salt", "state.apply", "main"];
        let ran = project.run(&[&call, flags].concat());
        assert_eq!(ran.exit, 0, "{ran}");
        ran.stdout
    };
    assert!(apply(&["test=True", "--diff"]).contains("+PRIVATE-old-source"));
    assert!(!apply(&["test=True", "--no-diff"]).contains("PUBLIC-"));
    for flags in [&["test=True"][..], &["test=True", "--output", "json", "-v"], &["--out", "json"]]
    {
        let shown = apply(flags);
        assert!(shown.contains("+PUBLIC-new") && !shown.contains("PRIVATE-"), "{shown}");
        assert_eq!(shown.matches("The content differs").count(), 4, "{shown}");
    }
}

#[test]
fn nor_are_a_crontab_and_the_hashes_of_passwords_shown() {
    let tasks = "getent: {database: shadow}, debug: {var: ansible_facts.getent_shadow}, \
                 cron: {name: backup, job: dump PRIVATE-new}, \
                 cron: {name: TOKEN, env: true, job: PRIVATE-value}";
    let project = Project::of_tasks("edge", tasks);
    project.add_program("crontab", "printf '#Ansible: backup\\n1 * * * * dump PRIVATE-old\\n'");
    let shadow =
        "[ \"$1\" = shadow ] || exec /usr/bin/getent \"$@\"; echo 'a:$6$PRIVATE-hash:1::::::'";
    project.add_program("getent", shadow);
    let ran = project.run_with_programs(&["verify", "-v"]);
    assert!(ran.exit == 6 && !ran.to_string().contains("PRIVATE-"), "{ran}");
    let ran = project.run_with_programs(&["verify", "--show-secrets"]);
    for text in ["PRIVATE-old", "PRIVATE-new", "PRIVATE-value", "PRIVATE-hash"] {
        assert!(ran.stdout.contains(text), "{text}: {ran}");
    }
}

#[test]
fn nor_is_a_private_file_of_the_controller() {
    let project = project()
        .with("page.j2", "{% include 'key' %}")
        .with("settings.ini", "[a]\nb = PRIVATE-setting\n");
    set_permissions(project.path("settings.ini"), Permissions::from_mode(0o600)).unwrap();
    for (action, source) in [
        ("copy", "src: key"),
        ("copy", "src: folder/file"),
        ("copy", "src: parts/"),
        ("template", "src: key"),
        ("template", "src: page.j2"),
        ("assemble", "src: parts, remote_src: false"),
        ("copy", "content: \"{{ lookup('file', 'key') }}\""),
        ("copy", "content: \"{{ lookup('template', 'key') }}\""),
        ("copy", "content: \"{{ lookup('ini', 'b', section='a', file='settings.ini') }}\""),
    ] {
        let task = format!("{action}: {{{source}, dest: '{{{{ playbook_dir }}}}/made'}}");
        let site = format!("- {{hosts: edge, gather_facts: false, tasks: [{task}]}}");
        std::fs::write(project.path("site.yaml"), site).unwrap();
        let ran = project.run(&["verify", "-v"]);
        assert!(ran.exit == 6 && !ran.to_string().contains("PRIVATE-"), "{task}: {ran}");
        assert!(project.run(&["verify", "--diff"]).stdout.contains("+PRIVATE-"), "{task}");
    }
    let state =
        format!("'{}': {{file.managed: [source: salt://key]}}", project.path("open").display());
    let project = project.with("main.sls", state);
    let call = ["salt", "--local", "--file-root", ".", "state.apply", "main", "test=True"];
    let shown = project.run(&call).stdout;
    assert!(shown.contains("The content differs") && !shown.contains("PRIVATE-"), "{shown}");
}
