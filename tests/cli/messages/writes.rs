//! A write undoes nothing that another program wrote, and shows nobody what the file will not.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::meddling::{BACKENDS, Backend, Moment};
use crate::project::{CONVERGE, Project, Ran};

const KEY: &str =
    "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl";
const MEDDLE_ONCE: &str = "[ -e meddled ] || { : >meddled; echo '# other' >>f; }";

fn meddled(project: &Project, backend: Backend, script: &str) -> Ran {
    project.run_meddled((backend, Moment::Staging), script, &["site.yaml"])
}

#[test]
fn an_edit_keeps_what_was_written_since_its_read() {
    let user = "\"{{ lookup('pipe', 'id -un') }}\"";
    let edits = [
        "lineinfile: {path: f, line: ours, backup: true}".to_owned(),
        "blockinfile: {path: f, block: ours}".into(),
        "replace: {path: f, regexp: first, replace: ours}".into(),
        "ini_file: {path: f, section: s, option: ours, value: 1}".into(),
        "sysctl: {sysctl_file: f, name: ours, value: 1, reload: false}".into(),
        "mount: {fstab: f, path: /ours, src: none, fstype: tmpfs, state: present}".into(),
        "kernel_blacklist: {blacklist_file: f, name: ours}".into(),
        format!("known_hosts: {{path: f, name: ours, key: ours {KEY}}}"),
        format!("authorized_key: {{path: ./f, user: {user}, manage_dir: false, key: {KEY} ours}}"),
    ];
    for (edit, backend) in edits.iter().flat_map(|edit| BACKENDS.map(|backend| (edit, backend))) {
        let project = Project::of_tasks("edge", edit).with("f", "# first\n");
        let ran = meddled(&project, backend, MEDDLE_ONCE);
        let text = project.read("f");
        assert!(ran.exit == 0 && text.contains("ours") && text.contains("# other"), "{text}{ran}");
        let names = fs::read_dir(project.path("")).unwrap().map(|entry| entry.unwrap().file_name());
        let backups = names.filter(|name| name.to_string_lossy().ends_with('~')).count();
        assert_eq!(backups, usize::from(edit.contains("backup")), "{edit}");
    }
}

#[test]
fn a_shells_edit_keeps_what_was_written_between_its_check_and_its_rename() {
    let project = Project::of_tasks("edge", "lineinfile: {path: f, line: ours}").with("f", "");
    let ran = project.run_before("mv", MEDDLE_ONCE, &["site.yaml", "--no-helper"]);
    assert_eq!((ran.exit, &*project.read("f")), (0, "# other\nours\n"), "{ran}");
    assert_eq!(std::os::unix::fs::MetadataExt::nlink(&project.path("f").metadata().unwrap()), 1);
}

#[test]
fn a_file_that_has_appeared_is_not_taken_for_missing() {
    for backend in BACKENDS {
        let cases = [
            ("copy: {dest: f, content: ours, force: false}", "# other\n"),
            ("file: {path: f, state: touch}", "# other\n"),
            ("lineinfile: {path: f, line: ours, create: true}", "# other\nours\n"),
            ("copy: {src: tree/, dest: ./, force: false}", "# other\n"),
        ];
        for (task, expected) in cases {
            let project =
                Project::of_tasks("edge", task).with("tree/e", "ours").with("tree/f", "ours");
            let ran = meddled(&project, backend, MEDDLE_ONCE);
            assert_eq!((ran.exit, &*project.read("f")), (0, expected), "{task}: {ran}");
        }
        let project = Project::of_tasks("edge", "file: {path: f, src: site.yaml, state: link}");
        let ran = project.run_meddled((backend, Moment::Linking), MEDDLE_ONCE, &["site.yaml"]);
        assert!(ran.to_string().contains("refusing to convert"), "{ran}");
        assert_eq!(project.read("f"), "# other\n");
    }
}

#[test]
fn an_edit_gives_up_on_a_file_that_keeps_changing() {
    for backend in BACKENDS {
        let project = Project::of_tasks("edge", "lineinfile: {path: f, line: ours}").with("f", "");
        let ran = meddled(&project, backend, "echo other >>f");
        assert!(ran.exit == 2 && ran.to_string().contains("changed by another program"), "{ran}");
        assert_eq!(project.read("f"), "other\n".repeat(20));
        // Whole new content does not depend on the old.
        let project = Project::of_tasks("edge", "copy: {dest: f, content: ours}").with("f", "");
        assert_eq!(
            (meddled(&project, backend, "echo other >>f").exit, &*project.read("f")),
            (0, "ours")
        );
    }
}

#[test]
fn hosts_that_edit_one_file_at_once_keep_each_others_lines() {
    let edit = "lineinfile: {path: f, line: '{{ inventory_hostname }}', create: true}";
    let project = Project::of_tasks("all", &format!("{{{edit}, delegate_to: localhost}}"))
        .with("inventory/hosts.yaml", "all: {hosts: {'h[10:49]': }}");
    let ran = project.run(&["site.yaml", "--forks", "40"]);
    assert_eq!((ran.exit, project.read("f").lines().count()), (0, 40), "{ran}");
}

/// A `crontab` that keeps its table in `f`, to which another program adds after the first listing.
fn crontab() -> String {
    format!(
        "for last do :; done\ncase $last in -l) cat f; {MEDDLE_ONCE} ;; -) cat >f ;; esac\nexit"
    )
}

#[test]
fn a_crontab_keeps_what_was_written_since_it_was_listed() {
    let project = Project::of_tasks("edge", "cron: {name: job, job: ours}").with("f", "");
    let ran = project.run_before("crontab", &crontab(), &["site.yaml"]);
    assert_eq!(project.read("f"), "# other\n#Ansible: job\n* * * * * ours\n", "{ran}");
}

#[test]
fn salt_states_start_over_too() {
    let arguments = ["salt", "--file-root", "salt", "edge", "state.apply", "edit"];
    let check = |state: &str, run: &dyn Fn(&Project) -> Ran| {
        let project = Project::of_tasks("edge", "").with("f", "");
        let state = state.replace("FILE", project.path("f").to_str().unwrap());
        let project = project.with("salt/edit.sls", state);
        let (ran, text) = (run(&project), project.read("f"));
        assert!(ran.exit == 0 && text.starts_with("# other\n") && text.contains("ours"), "{ran}");
    };
    for backend in BACKENDS {
        check("'FILE': {file.append: [text: ours]}", &|project| {
            project.run_meddled((backend, Moment::Staging), MEDDLE_ONCE, &arguments)
        });
    }
    check("ours: {cron.present: []}", &|project| {
        project.run_before("crontab", &crontab(), &arguments)
    });
}

#[test]
fn new_content_never_has_the_old_mode() {
    let note = "for f in .converge-*; do grep -qs SECRET \"$f\" && stat -c %a \"$f\" >>modes; done";
    for backend in BACKENDS {
        let project = Project::of_tasks("edge", "copy: {dest: f, content: SECRET, mode: '0400'}");
        let project = project.with("f", "old").with("modes", "");
        fs::set_permissions(project.path("f"), fs::Permissions::from_mode(0o644)).unwrap();
        let ran = project.run_meddled((backend, Moment::Dressing), note, &["site.yaml"]);
        let modes = project.read("modes");
        let is_private = !modes.is_empty() && modes.lines().all(|mode| mode.ends_with("00"));
        assert!(ran.exit == 0 && is_private, "{backend:?}: {modes}{ran}");
    }
}

#[test]
fn links_that_lead_in_a_circle_do_not_hang_a_task() {
    let tasks = "[stat: {path: ./loop, follow: false}, file: {path: ./loop, state: absent}]";
    let project = Project::new(&format!("- {{hosts: edge, gather_facts: false, tasks: {tasks}}}"));
    std::os::unix::fs::symlink("loop/inner", project.path("loop")).unwrap();
    let ran = project.ran(project.command("timeout").args(["60", CONVERGE]).output().unwrap());
    assert!(ran.exit == 0 && !project.path("loop").is_symlink(), "{ran}");
}

#[test]
fn members_are_private_until_they_get_the_tasks_mode() {
    let mode_of = |project: &Project, name| {
        project.path(name).metadata().unwrap().permissions().mode() & 0o7777
    };
    for (pack, mode, file, folder) in [
        ("tar -cf a keys", "0750", 0o750, 0o750),
        ("tar -cf a keys/deep/one", "0640", 0o640, 0o755),
        ("tar -cf a keys", "u=rwX,g=rX,o=", 0o640, 0o750),
        ("zip -qr a.zip keys; mv a.zip a", "0750", 0o750, 0o750),
        ("zip -qrD a.zip keys; mv a.zip a", "go-r", 0o600, 0o755),
    ] {
        let task = format!("unarchive: {{src: a, dest: out, remote_src: true, mode: '{mode}'}}");
        let project = Project::of_tasks("edge", &task).with("keys/deep/one", "SECRET");
        let project = project.with("out/keys/other", "");
        assert!(project.command("sh").args(["-ec", pack]).status().unwrap().success());
        // The survey that precedes the task's mode calls `od`.
        let note = "f=HERE/out/keys/deep/one; [ ! -e $f ] || stat -c %A $f >>HERE/first";
        let note = note.replace("HERE", project.path("").to_str().unwrap());
        let ran = project.run_before("od", &note, &["site.yaml"]);
        assert!(project.read("first").ends_with("---\n"), "{pack}, {mode}: {ran}");
        let modes = ["out/keys/deep/one", "out/keys/deep"].map(|name| mode_of(&project, name));
        assert_eq!(modes, [file, folder], "{pack}, {mode}");
        assert_eq!(project.read("out/keys/deep/one"), "SECRET");
        assert_eq!(fs::read_dir(project.path("out")).unwrap().count(), 1);
        assert_eq!(project.run(&["verify"]).exit, 0, "{pack}, {mode}");
    }
}

#[test]
fn a_link_of_salt_replaces_no_file_unasked() {
    for backend in BACKENDS {
        let run = |project: Project, state: &str, script| {
            let state = state.replace("HERE", project.path("").to_str().unwrap());
            let project = project.with("salt/link.sls", state);
            let arguments = ["salt", "--file-root", "salt", "edge", "state.apply", "link"];
            let ran = project.run_meddled((backend, Moment::Linking), script, &arguments);
            assert!(ran.stdout.contains("File exists where the symlink"), "{ran}");
            assert_eq!(project.read("f"), "# other\n");
        };
        run(Project::of_tasks("edge", ""), "HEREf: {file.symlink: [target: a]}", MEDDLE_ONCE);

        let project = Project::of_tasks("edge", "").with("f", "# other\n").with("salt/tree/a", "");
        std::os::unix::fs::symlink("a", project.path("salt/tree/f")).unwrap();
        run(project, "HERE: {file.recurse: [source: salt://tree, keep_symlinks: true]}", ":");
    }
}

#[test]
fn the_sync_of_uutils_is_kept_to_the_file() {
    for (version, has_flag) in
        [("sync (uutils coreutils) 0.8.0", true), ("sync (GNU coreutils) 9.1", false)]
    {
        let project = Project::of_tasks("pve1", "{copy: {content: new, dest: ./file}}");
        let sync =
            format!(r#"[ "$1" != --version ] || exec echo '{version}'; echo "$1" >>~/synced"#);
        project.add_program("sync", &sync);
        let ran = project.run_with_programs(&["site.yaml", "--no-helper"]);
        assert_eq!(ran.exit, 0, "{ran}");
        assert!(project.read("synced").lines().all(|first| (first == "-d") == has_flag));
    }
}
