//! Nothing is destroyed unasked, even where Ansible would.

use crate::meddling::{BACKENDS, Moment};
use crate::project::Project;

/// Runs a script in the project, and returns what it prints.
fn sh(project: &Project, script: &str) -> String {
    let mut command = project.command("sh");
    command.args(["-ec", script]).env("PATH", "/usr/bin:/bin:/usr/sbin:/sbin");
    for role in ["AUTHOR", "COMMITTER"] {
        command
            .env(format!("GIT_{role}_NAME"), "t")
            .env(format!("GIT_{role}_EMAIL"), "t@t.example");
    }
    let ran = project.ran(command.output().unwrap());
    assert_eq!(ran.exit, 0, "{script}: {ran}");
    ran.stdout
}

const ORIGIN: &str =
    "git init -qb main up; git -C up commit -qm one --allow-empty; git -C up branch side";
const MINE: &str = "git -C work commit -qm mine --allow-empty";
const THEIRS: &str = "echo theirs >up/new; git -C up add new; git -C up commit -qm two";

fn clone_after(script: &str, options: &str) -> Project {
    let task = format!("git: {{repo: '{{{{ playbook_dir }}}}/up', dest: work, {options}}}");
    let project = Project::of_tasks("edge", &task);
    sh(&project, &format!("{ORIGIN}; {script}; {THEIRS}"));
    project
}

#[test]
fn git_keeps_local_commits_on_a_branch() {
    let cases = [
        (format!("git clone -q up work; {MINE}"), "version: main"),
        (format!("git clone -q up work; {MINE}; git -C work checkout -q side"), "version: main"),
        (
            format!("git clone -q up work; git -C work checkout -q --detach; {MINE}"),
            "version: side",
        ),
        (format!("git clone -q --depth 1 file://$PWD/up work; {MINE}"), "version: main, depth: 1"),
        (
            format!("git clone -q up work; {MINE}; mv work w; git clone -q --bare w work"),
            "version: main, bare: true",
        ),
    ];
    for (script, options) in cases {
        let project = clone_after(&script, options);
        let ran = project.run(&["site.yaml"]);
        assert!(ran.exit == 0 && ran.stderr.contains("converge-kept-"), "{script}: {ran}");
        let kept = "git -C work for-each-ref --format '%(subject)' 'refs/heads/converge-kept-*'";
        assert_eq!(sh(&project, kept), "mine\n", "{script}");
    }
}

#[test]
fn git_keeps_nothing_that_is_safe_or_given_up() {
    let cases = [
        ("git clone -q up work; git -C up commit -qm other --amend --allow-empty".into(), ""),
        ("git clone -q --depth 1 file://$PWD/up work".into(), "depth: 1"),
        ("git clone -q --bare up work".into(), "bare: true"),
        (format!("git clone -q up work; {MINE}; git -C up pull -q ../work"), ""),
        (format!("git clone -q up work; {MINE}; git -C work branch own"), ""),
        (format!("git clone -q up work; {MINE}"), "force: true"),
    ];
    for (script, options) in cases {
        let project = clone_after(&script, options);
        let ran = project.run(&["site.yaml"]);
        assert_eq!(sh(&project, "git -C work log -1 --format=%s"), "two\n", "{script}: {ran}");
        assert_eq!(sh(&project, "git -C work branch --list 'converge-*'"), "", "{script}");
    }
}

#[test]
fn git_overwrites_no_untracked_file() {
    let project = clone_after("git clone -q up work; echo mine >work/new", "");
    assert_eq!((project.run(&["site.yaml"]).exit, &*project.read("work/new")), (2, "mine\n"));
}

#[test]
fn a_dry_run_of_git_writes_neither_the_index_nor_known_hosts() {
    let task = "git: {repo: 'git.example:up', dest: work, accept_newhostkey: true}";
    let project = Project::of_tasks("edge", task);
    // As OpenSSH does, it takes an option's first value, and adds a key to the first of the files.
    project.add_program(
        "ssh",
        r#"for word; do case $word in UserKnownHostsFile=*) : "${files:=${word#*=}}" ;; esac; done
: "${files:=$HOME/known_hosts}"; echo key >>"${files%% *}"; cd "$HOME" && exec sh -c "$word""#,
    );
    sh(
        &project,
        &format!("{ORIGIN}; {THEIRS}; git clone -q up work; touch -d 2001-01-01 work/new"),
    );
    sh(&project, "git -C work remote set-url origin git.example:up");
    let index = || sh(&project, "cksum work/.git/index");
    let before = index();
    for flag in ["verify", "--check"] {
        let ran = project.run_with_programs(&[flag]);
        assert!(ran.exit == 0 && !project.has("known_hosts") && index() == before, "{ran}");
    }
    let ran = project.run_with_programs(&[]);
    assert!(ran.exit == 0 && project.has("known_hosts"), "{ran}");
}

#[test]
fn salt_keeps_the_commits_of_a_branch_that_is_not_checked_out() {
    let project =
        clone_after(&format!("git clone -q up work; {MINE}; git -C work checkout -q side"), "");
    let [up, work] = ["up", "work"].map(|name| project.path(name).display().to_string());
    let state = format!("'{up}': {{git.latest: [target: '{work}', rev: main]}}");
    let project = project.with("salt/clone.sls", state);
    let ran = project.run(&["salt", "--file-root", "salt", "edge", "state.apply", "clone"]);
    assert!(sh(&project, "git -C work log --all --format=%s").contains("mine"), "{ran}");
}

/// Makes images: one blank, one with a signature, and one with a partition in its table.
const DISKS: &str = r"truncate -s 16M blank swap table; mkswap -q swap
printf '\0\0\2\0\203\0\40\1\0\10\0\0\0\20\0\0' | dd of=table bs=1 seek=446 conv=notrunc status=none
printf '\125\252' | dd of=table bs=1 seek=510 conv=notrunc status=none";

#[test]
fn a_disk_in_use_is_overwritten_only_with_force() {
    let cases = [
        ("blank", false, true),
        ("swap", false, false),
        ("table", false, false),
        ("table", true, true),
    ];
    for module in
        ["lvg: {vg: data, pvs: DISK, FORCE}", "filesystem: {fstype: ext4, dev: DISK, FORCE}"]
    {
        for (disk, is_forced, is_written) in cases {
            let task =
                module.replace("DISK", disk).replace("FORCE", &format!("force: {is_forced}"));
            let project = Project::of_tasks("edge", &task);
            sh(&project, DISKS);
            project.add_program("vgs", "echo '  Volume group \"data\" not found' >&2; exit 5");
            for (program, script) in [
                ("pvs", ":"),
                ("vgcreate", ":"),
                ("pvcreate", ": >written"),
                ("mkfs.ext4", ": >written"),
            ] {
                project.add_program(program, script);
            }
            let ran = project.run_with_programs(&["site.yaml"]);
            assert_eq!(project.has("written"), is_written, "{task}: {ran}");
            assert_eq!(
                ran.to_string().contains("is already used as"),
                !is_written,
                "{task}: {ran}"
            );
        }
    }
}

#[test]
fn unarchive_leaves_an_excluded_folder_however_it_is_spelled() {
    let cases = [
        ("conf program", "conf/", 0),
        (".", "conf", 0),
        (".", "./conf/", 0),
        ("conf program", "./conf", 2),
        ("conf program", "{{ playbook_dir }}/app/conf", 2),
    ];
    for (members, pattern, exit) in cases {
        let task = format!(
            "unarchive: {{src: a.tar, dest: '{{{{ playbook_dir }}}}/app', remote_src: true, exclude: ['{pattern}']}}"
        );
        let project = Project::of_tasks("edge", &task).with("app/conf/ini", "edited");
        let project = project.with("src/conf/ini", "stock").with("src/program", "new");
        sh(&project, &format!("tar -C src -cf a.tar {members}"));
        let ran = project.run(&["site.yaml"]);
        assert_eq!(
            (ran.exit, &*project.read("app/conf/ini")),
            (exit, "edited"),
            "{pattern}: {ran}"
        );
        assert_eq!(project.has("app/program"), exit == 0);
    }
}

#[test]
fn archive_removes_nothing_that_it_has_not_packed() {
    for backend in BACKENDS {
        let project = Project::of_tasks("edge", "archive: {path: logs, dest: a.tgz, remove: true}");
        let project = project.with("logs/old", "first\n");
        let meddle =
            "[ -e meddled ] || { : >meddled; echo second >>logs/old; echo third >logs/new; }";
        let ran = project.run_meddled((backend, Moment::Staging), meddle, &["site.yaml"]);
        assert!(ran.exit == 0 && !project.has("logs"), "{ran}");
        assert_eq!(sh(&project, "tar -xOzf a.tgz"), "third\nfirst\nsecond\n");
    }
}

#[test]
fn accounts_are_found_by_a_getent_that_knows_no_options() {
    let tasks = "{user: {name: root, state: absent}, check_mode: true, register: user}, \
        getent: {database: passwd, key: root}, assert: {that: [user is changed, getent_passwd.root is defined]}";
    let project = Project::of_tasks("edge", tasks);
    // As Alpine's: the first word is the database, and it stops at the first key that it lacks.
    let strict = "case $1 in -*) exit 1 ;; esac; case $2 in -*) exit 2 ;; esac";
    let ran = project.run_before("getent", strict, &["site.yaml", "--no-helper"]);
    assert_eq!(ran.exit, 0, "{ran}");
}
