//! What `converge enroll` prints and refuses. The lab's tests run it on hosts.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use crate::project::{Project, Ran};
use crate::pull::says;

fn cloud_init(project: &Project, flags: &str) -> Ran {
    let line =
        format!("enroll cloud-init --download https://files.example/converge.tar.gz {flags}");
    project.run(&line.split(' ').collect::<Vec<_>>())
}

#[test]
fn user_data_holds_the_identity_the_checksum_and_the_files_that_flags_name() {
    let project = Project::new("").with("copy", "abc").with("key", "a key\n");
    let flags =
        "--sha256-of copy --id web1 --role web --grain open=yes --private-key key --every 1h";
    let ran = cloud_init(&project, &format!("git@git.example:a.git salt/top.sls {flags}"));
    says(&ran, "the user-data holds the secret in");
    let data: serde_json::Value = serde_yaml::from_str(&ran.stdout).unwrap();
    let files = data["write_files"].as_array().unwrap();
    let part = |file: usize, name: &str| files[file][name].as_str().unwrap();
    assert!(ran.stdout.starts_with("#cloud-config\n"));
    assert_eq!([part(0, "content"), part(1, "content")], ["web1\n", "role: web\nopen: 'yes'\n"]);
    assert_eq!([part(2, "content"), part(2, "permissions")], ["a key\n", "0600"]);
    assert_eq!(data["runcmd"][0][0], part(3, "path"));
    says(&ran, "sha256=ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    says(
        &ran,
        "pull --private-key=/etc/converge/git_key --install --every=3600 -- git@git.example:a.git salt/top.sls\n",
    );
}

#[test]
fn user_data_that_could_not_work_is_refused() {
    let project = Project::new("");
    for (flags, complaint) in [
        ("https://git.example/a.git", "--sha256"),
        ("https://git.example/a.git --sha256 abc", "64 hexadecimal digits"),
        ("https://git.example/a.git --sha256-of site.yaml --check", "cannot be used with"),
        ("https://git.example/a.git --sha256-of site.yaml --role a;b", "cannot be the name"),
        ("https://git.example/a.git --sha256-of site.yaml --grain role=a --role b", "given twice"),
        ("https://me:hunter22@git.example/a.git --sha256-of site.yaml", "the URL's password"),
    ] {
        let ran = cloud_init(&project, flags);
        says(&ran, complaint);
        assert_eq!((ran.exit, &*ran.stdout), (1, ""));
    }
}

#[test]
fn a_loose_allow_list_stops_the_run() {
    let site = "- {hosts: all, gather_facts: false, tasks: [debug: ]}";
    let attempt = |text: &str, modes: [u32; 2]| {
        let project = Project::new(site).with("lists/allowed", text);
        for (name, mode) in
            ["", "lists", "lists/allowed"].into_iter().zip([0o700, modes[0], modes[1]])
        {
            fs::set_permissions(project.path(name), Permissions::from_mode(mode)).unwrap();
        }
        let ran = project.run(&[
            "enroll",
            "wait",
            "edge",
            "--allow-list",
            "lists/allowed",
            "--patience",
            "0",
        ]);
        assert!(ran.exit == 1 && ran.stdout.is_empty(), "{ran}");
        ran
    };
    for pattern in ["*", "**", "?*", "*.*"] {
        let ran = attempt(&format!("# new machines\nweb-* # front\n{pattern}\n"), [0o755, 0o644]);
        says(&ran, "would trust any machine");
        says(&ran, "lists/allowed:3");
    }
    says(&attempt("[!a]*\n", [0o755, 0o644]), "cannot be part of a name");
    for modes in [[0o755, 0o646], [0o755, 0o664], [0o777, 0o600]] {
        says(&attempt("edge\n", modes), "others can change the allow-list");
    }
}
