//! Vault's client against a scripted server, for what a healthy Vault does not do on demand.
//! The slow tests in `tests/lab/hashi_vault` use a real one.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::mpsc::{Receiver, channel};

use crate::project::{Project, Ran};

const SECRET: &str =
    r#"200 {"data": {"data": {"password": "s3cret-value"}, "metadata": {"version": 1}}}"#;

/// Gives these answers in turn, each a status and a body or a redirect's path, and then is gone.
/// Reports each request's path and token.
fn serve(answers: &[&str]) -> (String, Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, (sender, requests)) =
        (format!("http://{}", listener.local_addr().unwrap()), channel());
    let answers: Vec<_> = answers.iter().map(|answer| answer.to_string()).collect();
    std::thread::spawn(move || {
        for (answer, stream) in answers.iter().zip(listener.incoming()) {
            let mut reader = BufReader::new(stream.unwrap());
            let head: Vec<_> = (&mut reader)
                .lines()
                .map(Result::unwrap)
                .take_while(|line| !line.is_empty())
                .collect();
            let header = |name| head.iter().find_map(|line| line.strip_prefix(name));
            let length = header("Content-Length: ").map_or(0, |length| length.parse().unwrap());
            reader.read_exact(&mut vec![0; length]).unwrap();
            let path = head[0].split(' ').nth(1).unwrap();
            sender.send(format!("{path} {}", header("X-Vault-Token: ").unwrap_or("-"))).unwrap();
            let (status, body) = answer.split_once(' ').unwrap();
            let location =
                if status == "307" { format!("Location: {body}\r\n") } else { String::new() };
            write!(
                reader.get_mut(),
                "HTTP/1.1 {status} X\r\n{location}Content-Length: {}\r\n\r\n{body}",
                body.len()
            )
            .unwrap();
        }
    });
    (url, requests)
}

/// Three hosts show each of the expressions.
fn show(answers: &[&str], options: &str, expressions: &[&str]) -> (Ran, Vec<String>) {
    let (url, requests) = serve(answers);
    let tasks =
        expressions.iter().map(|text| format!("  - debug: {{msg: \"{{{{ {text} }}}}\"}}\n"));
    let site =
        format!("- hosts: all\n  gather_facts: false\n  tasks:\n{}", tasks.collect::<String>());
    let options = format!("url={url} proxies= {options}");
    let variables: Vec<_> =
        options.split(' ').map(|option| format!("ansible_hashi_vault_{option}")).collect();
    (Project::new(&site).run(&["-e", &variables.join(" ")]), requests.try_iter().collect())
}

const PASSWORD: &str = "lookup('hashi_vault', 'kv/data/a:password')";

#[test]
fn a_secret_is_read_once_and_masked() {
    let other_way =
        "lookup('community.hashi_vault.vault_kv2_get', 'a', engine_mount_point='kv').secret";
    let (ran, requests) = show(&[SECRET], "token=the-token", &[PASSWORD, other_way]);
    assert_eq!((ran.exit, requests), (0, vec!["/v1/kv/data/a the-token".into()]), "{}", ran.stdout);
    assert_eq!(ran.stdout.matches(r#""********""#).count(), 6, "{}", ran.stdout);
}

#[test]
fn each_host_gets_a_dynamic_secret_of_its_own() {
    let made = |name| format!(r#"200 {{"lease_id": "db/{name}", "data": {{"user": "{name}"}}}}"#);
    let answers = ["first", "second", "third"].map(made);
    let (url, requests) = serve(&answers.each_ref().map(String::as_str));
    let site = r#"
- hosts: all
  gather_facts: false
  vars: {user: "{{ lookup('hashi_vault', 'db/creds/app:user') }}"}
  tasks:
    - copy: {dest: "{{ inventory_hostname }}", content: "{{ user }}"}
    - command: "true"
    - assert: {that: "user == lookup('file', inventory_hostname)"}
"#;
    let project = Project::new(site);
    let ran =
        project.run(&["-e", &format!("ansible_hashi_vault_url={url} ansible_hashi_vault_token=t")]);
    assert_eq!((ran.exit, requests.try_iter().count()), (0, 3), "{ran}");
    assert_eq!(
        ["pve1", "pve2", "edge"].map(|host| project.read(host)),
        ["first", "second", "third"]
    );
}

#[test]
fn a_stored_secret_is_read_again_after_a_command() {
    let (url, _requests) = serve(&[SECRET, &SECRET.replace("s3cret", "rotated")]);
    let write = format!("  - copy: {{dest: password, content: \"{{{{ {PASSWORD} }}}}\"}}\n");
    let project = Project::new(&format!(
        "- hosts: pve1\n  gather_facts: false\n  tasks:\n{write}  - command: 'true'\n{write}"
    ));
    let ran =
        project.run(&["-e", &format!("ansible_hashi_vault_url={url} ansible_hashi_vault_token=t")]);
    assert!(ran.exit == 0 && project.read("password") == "rotated-value", "{ran}");
}

#[test]
fn a_busy_server_is_asked_again_and_a_standby_is_followed() {
    let (ran, requests) =
        show(&["503 {}", "307 /active", SECRET], "token=t retries=1", &[PASSWORD]);
    assert_eq!(requests, ["/v1/kv/data/a t", "/v1/kv/data/a t", "/active t"]);
    assert!(ran.exit == 0 && ran.stderr.contains("asking Vault again"), "{}", ran.stderr);
}

#[test]
fn a_secret_that_is_new_at_each_read_fails_twice() {
    let (url, _requests) = serve(&[SECRET, &SECRET.replace("s3cret", "an0ther")]);
    let task = format!("copy: {{dest: password, content: \"{{{{ {PASSWORD} }}}}\"}}");
    let project =
        Project::new(&format!("- hosts: pve1\n  gather_facts: false\n  tasks:\n  - {task}\n"));
    let ran = project.run(&[
        "--twice",
        "-e",
        &format!("ansible_hashi_vault_url={url} ansible_hashi_vault_token=t"),
    ]);
    assert!(ran.exit != 0 && project.read("password") == "an0ther-value", "{ran}");
}

#[test]
fn an_expired_login_is_renewed() {
    let [first, second] =
        ["one", "two"].map(|token| format!(r#"200 {{"auth": {{"client_token": "{token}"}}}}"#));
    let answers = [&first, SECRET, "403 {}", &second, SECRET];
    let (ran, requests) = show(
        &answers,
        "auth_method=approle role_id=r",
        &[PASSWORD, "lookup('hashi_vault', 'kv/data/b')"],
    );
    let login = "/v1/auth/approle/login -";
    assert_eq!(
        requests,
        [login, "/v1/kv/data/a one", "/v1/kv/data/b one", login, "/v1/kv/data/b two"]
    );
    assert_eq!(ran.exit, 0);
}

#[test]
fn a_forbidden_path_does_not_cost_a_login_that_cannot_be_repeated() {
    let login = r#"200 {"auth": {"client_token": "one"}}"#;
    let answers = [[login, SECRET].as_slice(), &["403 {}", "400 {}"].repeat(3), &[SECRET]].concat();
    let expressions = [
        PASSWORD,
        "lookup('hashi_vault', 'kv/data/b', errors='ignore')",
        "lookup('hashi_vault', 'kv/data/c')",
    ];
    let (ran, requests) = show(&answers, "auth_method=approle role_id=r", &expressions);
    assert_eq!((ran.exit, requests.last()), (0, Some(&"/v1/kv/data/c one".into())), "{ran}");
}

#[test]
fn what_is_no_secret_is_an_error() {
    let cases = [
        ("200 <html>", "token=t", PASSWORD, "is not Vault's"),
        (r#"200 {"data": null}"#, "token=t", PASSWORD, "found no data at `kv/data/a`"),
        (r#"404 {"errors": []}"#, "token=t", PASSWORD, "doesn't seem to exist"),
        (r#"200 {"auth": 1}"#, "auth_method=jwt role_id=r jwt=j", PASSWORD, "cannot log in"),
        (
            SECRET,
            "token=t",
            "lookup('hashi_vault', 'kv/data/a:pasword')",
            "did you mean `password`",
        ),
        (SECRET, "token=t", "lookup('hashi_vault', 'kv/data/a tokn=t')", "did you mean `token`"),
        (SECRET, "auth_method=approle", PASSWORD, "needs `role_id`"),
        (SECRET, "auth_method=gcp", PASSWORD, "install the collection"),
        (SECRET, "token=t retries=often", PASSWORD, "`retries` must be"),
    ];
    for (answer, options, expression, message) in cases {
        let (ran, _) = show(&[answer; 3], options, &[expression]);
        let said = ran.stdout + &ran.stderr;
        assert!(ran.exit == 2 && said.contains(message), "`{message}` is not in:\n{said}");
    }
}
