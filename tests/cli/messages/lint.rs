//! What `converge lint` and `converge doc` print for the folders in `tests/cli/projects`.

use std::process::Command;

/// The output and the exit code of a command that is run in one of the projects.
fn converge(project: &str, arguments: &str) -> String {
    let folder = format!("{}/tests/cli/projects/{project}", env!("CARGO_MANIFEST_DIR"));
    let output = Command::new(env!("CARGO_BIN_EXE_converge"))
        .args(arguments.split(' '))
        .current_dir(&folder)
        .env_clear()
        .envs([("HOME", &*folder), ("ANSIBLE_COLLECTIONS_SCAN_SYS_PATH", "false")])
        .output()
        .expect("converge starts");
    let text = String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).into_owned();
    format!("{}({})", text.replace(&folder, "."), output.status)
}

#[test]
fn every_mistake_is_listed() {
    insta::assert_snapshot!(converge("mistakes", "lint -i web,"));
}

#[test]
fn a_role_can_be_checked_alone() {
    insta::assert_snapshot!(converge("mistakes", "lint -i web, roles/database group_vars"));
}

#[test]
fn a_sound_project_passes_without_a_password_script_or_lookup() {
    insta::assert_snapshot!(converge("sound", "lint"));
}

#[test]
fn what_is_lacking_is_summed_up() {
    insta::assert_snapshot!(converge("lacking", "lint -i web,"));
}

#[test]
fn legacy_forms_block_only_when_strict() {
    insta::assert_snapshot!(converge("legacy", "lint -i web,"));
    let strict = converge("legacy", "lint -i web, --strict");
    assert!(strict.contains(": 2 errors,") && strict.ends_with("4)"), "{strict}");
}

#[test]
fn doc_lists_describes_and_suggests() {
    assert!(converge("sound", "doc").contains("\nfiles\n"));
    insta::assert_snapshot!(
        ["doc ansible.builtin.debug", "doc tempalte"]
            .map(|words| converge("sound", words))
            .join("\n")
    );
}

#[test]
fn the_reference_page_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/modules.md");
    let page = converge("sound", "doc --markdown");
    let page = page.strip_suffix("(exit status: 0)").unwrap();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, page).unwrap();
    }
    let is_current = std::fs::read_to_string(path).unwrap() == page;
    assert!(is_current, "docs/modules.md is stale: run `UPDATE_DOCS=1 cargo test`");
}
