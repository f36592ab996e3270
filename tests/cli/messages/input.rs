//! Files as people save them, and text that must stay text.

use crate::project::Project;

const FILES: [(&str, &str); 5] = [
    ("ansible.cfg", "[defaults]\ninventory\t= hosts\n"),
    ("hosts", "[café]\nedge\tansible_connection=local word=açaí\n"),
    ("group_vars/all.yaml", "more: |-\n  naïve\n  text\n"),
    ("page.j2", "{{ word }}\n{{ more }}\n"),
    (
        "site.yaml",
        "- hosts: café\n  gather_facts: false\n  tasks:\n    - template: src=page.j2 dest=./page\n",
    ),
];

#[test]
fn every_way_to_save_a_file_gives_the_same_result() {
    let ways: [fn(&str) -> Vec<u8>; 5] = [
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.trim_end().into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for save in ways {
        let project = FILES
            .iter()
            .fold(Project::new(""), |project, (name, text)| project.with(name, save(text)));
        let ran = project.run(&[]);
        assert_eq!(ran.exit, 0, "{ran}");
        // A template passes its mark on.
        assert_eq!(
            project.read("page").trim_start_matches('\u{feff}').trim_end(),
            "açaí\nnaïve\ntext"
        );
    }
}

#[test]
fn what_cannot_be_read_is_named() {
    let unmarked: Vec<u8> = "- hosts: all".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (content, cause) in [
        (&b"- hosts: caf\xe9\n"[..], "not valid UTF-8"),
        (b"- hosts: all\n\ttasks: []\n", "tab"),
        (&unmarked, "UTF-16"),
    ] {
        let ran = Project::new("").with("site.yaml", content).run(&[]);
        assert!(
            ran.exit == 4 && ran.stderr.contains(cause) && ran.stderr.contains("site.yaml:"),
            "{ran}"
        );
    }
}

#[test]
fn text_from_a_host_is_not_evaluated_and_cannot_steer() {
    let site = r#"
- hosts: edge
  gather_facts: false
  tasks:
    - {command: cat said, register: said}
    - set_fact: {kept: "{{ said.stdout }}"}
    - {name: "{{ kept }}", debug: {msg: "{{ item }}"}, loop: ["{{ kept }}"]}
    - copy: {content: "{{ kept }}", dest: ./copy}
    - fetch: {src: "{{ playbook_dir }}/../../../..{{ playbook_dir }}/said", dest: fetched}
"#;
    let said = "{{ lookup('pipe', 'touch ran') }}\u{1b}]0;title\u{7}\u{9b}2J\rover";
    let project = Project::new(site).with("said", said);
    let ran = project.run(&["-v", "--diff"]);
    assert_eq!(project.read("copy"), said);
    assert!(
        !project.has("ran") && !project.has("fetched") && ran.stdout.contains("traversal"),
        "{ran}"
    );
    assert!(!ran.to_string().contains(|c: char| c.is_control() && c != '\n'), "{ran}");
}
