//! What makes an installed binary enough: `init`, `completions` and `man`.

use std::os::unix::fs::symlink;

use converge_test_support::repository_path;

use crate::project::{CONVERGE, Project};

#[test]
fn init_writes_the_whole_fleet_and_it_loads() {
    let project = Project::new("");
    let ran = project.run(&["init", "new/my fleet"]);
    assert!(ran.exit == 0 && ran.stdout.contains("cd 'new/my fleet'"), "{ran}");

    let mut list = project.command("git");
    list.args([
        "-c",
        "safe.directory=*",
        "ls-files",
        "-z",
        "inventory",
        "playbooks",
        "templates",
        "starter",
    ]);
    let listed = project.ran(list.current_dir(repository_path("")).output().unwrap()).stdout;
    assert!(listed.contains("playbooks/site.yaml\0"));
    let new = project.path("new/my fleet");
    for name in listed.split_terminator('\0') {
        let places = [repository_path(name), new.join(name.trim_start_matches("starter/"))];
        let [ours, theirs] = places.map(|path| (std::fs::read(&path).ok(), path.read_link().ok()));
        assert!(ours == theirs, "{name} differs");
    }

    for arguments in [&["lint"][..], &["--list-hosts", "-t", "proxmox_sp"]] {
        let ran = project
            .ran(project.command(CONVERGE).args(arguments).current_dir(&new).output().unwrap());
        assert_eq!(ran.exit, 0, "{ran}");
    }
}

#[test]
fn init_never_overwrites() {
    let project = Project::new("").with("Makefile", "mine");
    symlink("elsewhere", project.path("README.md")).unwrap();
    let inventory = project.read("inventory/hosts.yaml");
    for _ in 0..2 {
        let ran = project.run(&["init", "."]);
        let mut kept: Vec<_> =
            ran.stdout.lines().filter_map(|line| line.strip_prefix("Kept your own ./")).collect();
        kept.sort();
        assert_eq!((ran.exit, kept), (0, vec!["Makefile", "README.md", "inventory/hosts.yaml"]));
    }
    assert_eq!(
        [project.read("Makefile"), project.read("inventory/hosts.yaml")],
        ["mine", &inventory]
    );
    assert!(project.has("playbooks/site.yaml") && !project.has("elsewhere"));
    assert_eq!(project.run(&["init", "Makefile"]).exit, 1);
}

#[test]
fn bash_completes_commands_flags_and_values() {
    let project = Project::new("");
    let script = project.run(&["completions", "bash"]).stdout;
    let project = project.with("completions", &script);
    let complete = |words: &str| {
        let line = format!(
            ". ./completions; COMP_WORDS=(converge {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
             _converge converge \"${{COMP_WORDS[-1]}}\" \"${{COMP_WORDS[-2]}}\"; echo -n \"${{COMPREPLY[@]}}\""
        );
        project.ran(project.command("bash").args(["-c", &line]).output().unwrap()).stdout
    };
    assert_eq!(
        ["veri", "ping --ju", "verify --output j"].map(complete),
        ["verify", "--junit", "json"]
    );
    for shell in ["zsh", "fish"] {
        assert!(project.run(&["completions", shell]).stdout.contains("junit"));
    }
}

#[test]
fn each_command_has_a_manual_page() {
    let project = Project::new("");
    assert_eq!(project.run(&["man", "man1"]).exit, 0);
    assert!(project.read("man1/converge.1").contains("CONVERGE_SSH_KEY"));
    assert!(project.read("man1/converge-verify.1").contains("junit"));
    assert!(project.has("man1/converge-vault-encrypt.1"));
}
