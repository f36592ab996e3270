//! Names, files and output that are not UTF-8 keep their bytes. Ansible refuses most of these.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;

use crate::project::{Project, Ran};

const NAME: &[u8] = b"caf\xe9.txt";

fn odd(project: &Project, folder: &str) -> PathBuf {
    project.path(folder).join(OsStr::from_bytes(NAME))
}

/// Runs the tasks beside `tree`, which holds the odd name, a link to it and a plain file.
fn run(tasks: &str) -> (Project, Ran) {
    let play = format!("- hosts: edge\n  gather_facts: false\n  tasks:\n{tasks}");
    let project = Project::new(&play).with("tree/plain", "plain").with("latin", b"r\xe9seau\n");
    fs::write(odd(&project, "tree"), "odd").unwrap();
    symlink(OsStr::from_bytes(NAME), project.path("tree/link")).unwrap();
    let ran = project.run(&["site.yaml"]);
    assert_eq!(ran.exit, 0, "{ran}");
    (project, ran)
}

#[test]
fn a_found_name_leads_to_its_file() {
    let (project, ran) = run("
    - {find: {paths: tree, patterns: '*.txt'}, register: found}
    - {fetch: {src: '{{ item.path }}', dest: fetched/, flat: true}, loop: '{{ found.files }}'}
    - {copy: {src: '{{ item }}', dest: globbed/}, with_fileglob: 'tree/*.txt'}
    - {stat: {path: tree/link}, register: link}
    - file: {path: second, src: 'fetched/{{ link.stat.lnk_target }}', state: link}
    - {file: {path: '{{ item.path }}', state: absent}, loop: '{{ found.files }}'}
    - debug: {msg: '{{ found.files[0].path }}'}");
    assert!(!odd(&project, "tree").exists() && odd(&project, "globbed").exists());
    assert_eq!(project.read("second"), "odd");
    assert!(ran.stdout.contains(r"tree/caf\xe9.txt"), "{ran}");
}

#[test]
fn trees_are_copied_packed_and_changed_whole() {
    let (project, _) = run("
    - {file: {path: '{{ item }}', state: directory}, loop: [unpacked, globbed]}
    - copy: {src: tree/, dest: sent, local_follow: false}
    - copy: {src: tree/, dest: copied/, remote_src: true}
    - archive: {path: tree, dest: tree.tgz}
    - archive: {path: 'tree/*', dest: glob.tgz}
    - unarchive: {src: tree.tgz, dest: unpacked, remote_src: true, mode: '0750'}
    - unarchive: {src: glob.tgz, dest: globbed, remote_src: true}
    - file: {path: tree, recurse: true, mode: '0700'}");
    for folder in ["sent", "copied", "unpacked/tree", "globbed"] {
        assert_eq!(fs::read(odd(&project, folder)).unwrap(), b"odd", "{folder}");
        let link = fs::read_link(project.path(folder).join("link")).unwrap();
        assert_eq!(link.as_os_str().as_bytes(), NAME, "{folder}");
    }
    let mode = |folder| odd(&project, folder).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!([mode("tree"), mode("unpacked/tree")], [0o700, 0o750]);
}

#[test]
fn output_reaches_a_file_as_it_was() {
    let (project, _) = run(r#"
    - {command: cat latin, register: said}
    - copy: {dest: copied, content: "{{ said.stdout }}\n"}
    - lineinfile: {path: line, line: '{{ said.stdout_lines[0] }}', create: true}
    - command: {cmd: tee fed, stdin: '{{ said.stdout }}'}
    - shell: echo {{ said.stdout | quote }} >quoted
    - copy: {dest: looked-up, content: "{{ lookup('file', 'latin') }}\n"}
    - copy: {dest: encoded, content: "{{ said.stdout | b64encode | b64decode }}\n"}
    - copy: {dest: as-json, content: "{{ said.stdout | to_json | from_json }}\n"}
    - lineinfile: {path: latin, line: more}"#);
    for name in ["copied", "line", "fed", "quoted", "looked-up", "encoded", "as-json"] {
        assert_eq!(fs::read(project.path(name)).unwrap(), b"r\xe9seau\n", "{name}");
    }
    assert_eq!(fs::read(project.path("latin")).unwrap(), b"r\xe9seau\nmore\n");
}

#[test]
fn what_cannot_hold_such_bytes_spells_or_refuses_them() {
    run(r#"
    - {command: cat latin, register: said}
    - {debug: {msg: '{{ [said.stdout] | to_yaml }}'}, register: dumped, ignore_errors: true}
    - assert:
        that:
          - said.stdout | urlencode == 'r%E9seau'
          - dumped.msg is search('not UTF-8')"#);
}
