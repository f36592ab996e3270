//! Inventories from OpenTofu's state and from Pulumi. A slow lab test runs the real `tofu`.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::project::{Project, Ran};
use crate::pull::says;

/// Written from the reference of `pulumi stack output`.
const PULUMI: &str = r#"#!/bin/sh
echo "$*" >>calls
case $* in
    *--stack=absent*) echo "error: no stack named 'absent' found" >&2; exit 255 ;;
    *--stack=new*) echo '{}'; exit ;;
    "stack output --json"*--show-secrets*) secret=hunter22 ;;
    "stack output --json"*) secret='[secret]' ;;
    *) exit 255 ;;
esac
echo "{\"vmIp\": \"192.0.2.7\", \"database\": {\"password\": \"$secret\"}}"
"#;

fn list(project: &Project, source: &str) -> Ran {
    fs::write(project.path("source.yml"), source).unwrap();
    project.run(&["inventory", "-i", "source.yml", "--list", "--yaml"])
}

#[track_caller]
fn groups(ran: &Ran) -> Value {
    assert_eq!(ran.exit, 0, "{ran}");
    serde_yaml::from_str::<Value>(&ran.stdout).unwrap()["all"]["children"].take()
}

#[track_caller]
pub fn fails(ran: &Ran, complaint: &str) {
    says(ran, complaint);
    assert_eq!((ran.exit, &*ran.stdout), (1, ""), "{ran}");
}

fn with_state(outputs: Value, resources: Value) -> Project {
    Project::new("").with(
        "state",
        json!({"version": 4, "outputs": outputs, "resources": resources}).to_string(),
    )
}

#[test]
fn outputs_of_each_shape_become_hosts_and_sensitive_ones_are_masked() {
    let project = with_state(
        json!({
            "one": {"value": "192.0.2.1/24"},
            "many": {"value": ["a.example", "2001:db8::1"]},
            "named": {"value": {"db1": "192.0.2.3", "db2": {"ansible_port": 2222, "motd": "{{ 1 + 1 }}"}}},
            "hidden": {"value": "192.0.2.99", "sensitive": true},
            "token": {"value": "hunter22", "sensitive": true},
        }),
        json!([]),
    );
    let source = "plugin: tofu_output\nstate_file: state\nhosts: {web: [one, many], db: named, back: hidden}";
    let expected = json!({
        "web": {"hosts": {"192.0.2.1": {}, "a.example": {}, "2001:db8::1": {}}},
        "db": {"hosts": {"db1": {"ansible_host": "192.0.2.3"}, "db2": {"ansible_port": 2222, "motd": "{{ 1 + 1 }}"}}},
        "back": {"hosts": {"hidden": {"ansible_host": "********"}}},
    });
    assert_eq!(groups(&list(&project, source)), expected);

    let listed = list(&project, &format!("{source}\nvars: {{key: token}}"));
    let message = "msg='{{ key }} {{ key | length }} {{ motd }}'";
    let ran = project.run(&[
        "exec",
        "db2",
        "-i",
        "source.yml",
        "-c",
        "local",
        "-m",
        "debug",
        "-a",
        message,
    ]);
    says(&ran, "******** 8 {{ 1 + 1 }}");
    assert!(listed.stdout.contains("key:") && !listed.stdout.contains("hunter22"), "{listed}");
}

#[test]
fn an_empty_or_failed_source_is_an_error() {
    let outputs = json!({"none": {"value": []}, "blank": {"value": [""]}, "port": {"value": 22}});
    let project = with_state(outputs, json!([])).with("empty", "").with("cut", "{\"hunter22");
    for (options, complaint) in [
        ("state_file: state\nhosts: {a: none}", "`none` is empty"),
        ("state_file: state\nhosts: {a: blank}", "no address"),
        ("state_file: state\nhosts: {a: port}", "no address"),
        ("state_file: state\nhosts: {a: vm_ip}", "the outputs are none, blank, port"),
        ("state_file: state\nhosts: {a: []}", "gives no hosts"),
        ("state_file: state", "`hosts` must say"),
        ("state_file: empty", "is empty"),
        ("state_file: cut", "is not JSON"),
        ("state_file: absent", "cannot read"),
        ("project_path: absent", "does not exist"),
        ("binary_path: /bin/false", "failed"),
    ] {
        fails(&list(&project, &format!("plugin: tofu_output\n{options}")), complaint);
    }
    // Also as one file of a folder, and beside a source that works.
    fs::rename(project.path("source.yml"), project.path("inventory/more.yml")).unwrap();
    fails(&project.run(&["inventory", "-i", "inventory", "--graph"]), "failed");
    let project = project.with("site.yaml", "- hosts: all");
    assert!(!project.run(&["lint", "-i", "inventory"]).to_string().contains("/bin/false"));
}

#[test]
fn the_ansible_providers_resources_become_hosts_and_groups() {
    let resource = |kind: &str, attributes: Value| {
        let secret = json!([[{"type": "get_attr", "value": "variables"}, {"type": "index", "value": {"value": "key", "type": "string"}}]]);
        json!({"mode": "managed", "type": kind, "name": "r", "instances": [{"attributes": attributes, "sensitive_attributes": secret}]})
    };
    let mut nested = resource(
        "ansible_host",
        json!({"name": "inner.example", "groups": null, "variables": null}),
    );
    nested["module"] = json!("module.inner");
    let project = with_state(
        json!({}),
        json!([
            resource(
                "ansible_group",
                json!({"name": "site", "children": ["web"], "variables": {"port": "80"}})
            ),
            resource(
                "ansible_host",
                json!({"name": "a.example", "groups": ["web"], "variables": {"key": "hunter22"}})
            ),
            resource("ansible_playbook", json!({"name": "no host"})),
            nested,
        ]),
    );
    let source = "plugin: cloud.terraform.terraform_provider\nstate_file: state";
    let found = groups(&list(&project, source));
    assert_eq!(
        found["site"],
        json!({"children": {"web": {"hosts": {"a.example": {"key": "********", "port": "80"}}}}})
    );
    assert_eq!(found["ungrouped"], json!({"hosts": {"inner.example": {}}}));
    assert!(
        groups(&list(&project, &format!("{source}\nsearch_child_modules: false")))["ungrouped"]
            .is_null()
    );
    fails(
        &list(&project, &format!("{source}\nproject_path: [., .]")),
        "two `ansible_host` resources",
    );
    fails(&list(&with_state(json!({}), json!([])), source), "has no `ansible_host`");
}

#[test]
fn pulumi_is_asked_for_secrets_only_when_one_is_used() {
    let project = Project::new("").with("stack/pulumi", PULUMI);
    fs::set_permissions(project.path("stack/pulumi"), Permissions::from_mode(0o755)).unwrap();
    let source = "plugin: pulumi_output\nproject_path: stack\nbinary_path: stack/pulumi\nhosts: {apps: vmIp}";
    assert_eq!(groups(&list(&project, source)), json!({"apps": {"hosts": {"192.0.2.7": {}}}}));
    assert!(!project.read("stack/calls").contains("--show-secrets"));
    let found = groups(&list(
        &project,
        &format!("{source}\nvars: {{db: database}}\ncompose: {{size: 'db.password[6:]'}}"),
    ));
    assert_eq!(
        found["apps"]["hosts"]["192.0.2.7"],
        json!({"db": {"password": "********"}, "size": "22"})
    );
    fails(&list(&project, &format!("{source}\nstack: absent")), "no stack named 'absent'");
    fails(&list(&project, &format!("{source}\nstack: new")), "no outputs at all");
}

#[test]
fn a_mistyped_workspace_is_not_created() {
    let project = with_state(json!({"ip": {"value": "192.0.2.1"}}), json!([]));
    // As with the S3 backend, asking for a state makes its workspace.
    let tofu = r#"case $1 in
        workspace) printf '  default\n* prod\n\n' ;;
        state) touch "made-$TF_WORKSPACE"; cat state ;;
    esac"#;
    project.add_program("tofu", tofu);
    let source = "plugin: tofu_output\nbinary_path: bin/tofu\nhosts: {a: ip}\nworkspace:";
    says(&list(&project, &format!("{source} prod")), "192.0.2.1");
    fails(&list(&project, &format!("{source} prdo")), "the workspaces are default, prod");
    assert!(project.has("made-prod") && !project.has("made-prdo"));
}
