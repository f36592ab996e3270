//! What all of HTTP, and all of Git on the controller, have in common.

use converge_test_support::file_server;

use crate::project::{CONVERGE, Project};

/// Whether the task succeeds for a redirect within a server, and for one to another port.
/// Both lead to a page that needs the user `me` with the password `pw`.
fn follows_with_login(task: &str) -> [bool; 2] {
    let project = Project::of_tasks("pve1", &format!("{{{task}}}"))
        .with("www/private/index", "page")
        .with("www/private/.authorization", "Basic bWU6cHc=")
        .with("www/near.redirect", "/private/");
    let [first, other] = [(); 2].map(|()| file_server::start(&project.path("www")).unwrap());
    let project = project.with("www/far.redirect", format!("{other}/private/"));
    ["near", "far"].map(|page| {
        let ran = project.run(&["-e", &format!("url={first}/{page}")]);
        assert!(ran.exit == 0 || ran.to_string().contains(" 401"), "{ran}");
        ran.exit == 0
    })
}

#[test]
fn a_password_stays_with_its_server() {
    for task in [
        "uri: {url: '{{ url }}', user: me, password: pw}",
        "uri: {url: '{{ url }}', user: me, password: pw, force_basic_auth: true}",
        r#"debug: {msg: "{{ lookup('url', url, username='me', password='pw') }}"}"#,
    ] {
        assert_eq!(follows_with_login(task), [true, false], "{task}");
    }
}

#[test]
fn only_a_module_takes_a_given_header_to_another_server() {
    let headers = "{'Authorization': 'Basic bWU6cHc='}";
    let uri = |more| format!("uri: {{url: '{{{{ url }}}}', headers: {headers}, {more}}}");
    assert_eq!(follows_with_login(&uri("")), [true, true]);
    assert_eq!(follows_with_login(&uri("unredirected_headers: [authorization]")), [false, false]);
    let lookup = format!(r#"debug: {{msg: "{{{{ lookup('url', url, headers={headers}) }}}}"}}"#);
    assert_eq!(follows_with_login(&lookup), [true, false]);
}

#[test]
fn galaxy_in_a_git_hook_leaves_the_hook_s_repository_alone() {
    let project = Project::new("").with("role/meta/main.yml", "{}").with("role/name", "old");
    let sh = |script: &str| {
        let ran = project.ran(project.command("sh").args(["-ec", script]).output().unwrap());
        assert_eq!(ran.exit, 0, "{ran}");
    };
    sh("cd role; git init -q; git config user.name a; git config user.email a@a.test
        git add .; git commit -qm old; git tag v1; printf new >name; git commit -qam new");
    let head = project.read("role/.git/HEAD");
    let source = format!("git+file://{},v1,mine", project.path("role").display());
    let mut install = project.command(CONVERGE);
    install.args(["galaxy", "install", "-p", "roles", &source]);
    let ran = project.ran(install.env("GIT_DIR", project.path("role/.git")).output().unwrap());
    assert_eq!(ran.exit, 0, "{ran}");
    assert_eq!([project.read("roles/mine/name"), project.read("role/.git/HEAD")], ["old", &head]);
}
