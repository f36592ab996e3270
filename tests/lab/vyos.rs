//! The VyOS modules and the router playbook, over SSH, against the stand-in of the module case `vyos-modules`.

use std::fs;

use converge_test_support::lab::Lab;
use converge_test_support::{Output, Result, eventually};
use serde_json::{Value, json};

use crate::roles::Fleet;
use crate::scene::{DRIFT, Expect, HOST_FAILED, Scene, UNREACHABLE, path_of};

crate::tests![vyos_router_converges_with_the_fleet, vyos_failures_leave_nothing_staged];

const HOST: &str = "edge";
const CASE: &str = "tests/modules/cases/vyos-modules";
const ROUTER: &str =
    "ansible_connection: network_cli\nansible_network_os: vyos\nansible_user: lab-admin\n";

fn install(scene: &Scene) -> Result {
    scene.lab.sh(HOST, &fs::read_to_string(path_of(&format!("{CASE}/setup.sh")))?)?;
    scene.converge(&[&path_of(&format!("{CASE}/stand-in/install.yaml"))])?.exits(0);
    Ok(())
}

/// The active and the saved configuration and the commits. No session may be open.
fn state(scene: &Scene) -> Result<String> {
    let check = r#"cd /config; ! ls sessions | grep . >&2 || exit 1; [ ! -e spoilt ]"#;
    scene.lab.sh(HOST, &format!("{check}; tail -n +1 active config.boot commits | tr '\t' ' '"))
}

fn vyos_router_converges_with_the_fleet() -> Result {
    let fleet = Fleet::start("", |_| Lab::up("plain", &[HOST]))?;
    let scene = &fleet.scene;
    install(scene)?;
    fleet.join("routers", HOST)?;
    let settings = "router_name_servers: [192.0.2.54]\nrouter_host_names: {app.example: 192.0.2.20}
router_forwards: [{rule: 100, name: 'Traefik $(id) `id` \"TLS\"', port: 443, to: 192.0.2.20}]";
    fleet.set(HOST, &format!("{ROUTER}{settings}"))?;
    // Otherwise a lab's hosts are the fleet's Proxmox nodes.
    let inventory = scene.sandbox.home().join("fleet");
    fs::write(
        &inventory,
        fs::read_to_string(&inventory)?.replace("[proxmox_sp:children]\nlab", "[proxmox_sp]"),
    )?;

    let before = state(scene)?;
    fleet.make("status")?.exits(0).says(HOST);
    fleet
        .make("verify")?
        .exits(DRIFT)
        .says("+ nat destination rule 100 destination port 443")
        .says("- system name-server 192.0.2.53");
    assert_eq!(state(scene)?, before);

    fleet.make("configure ARGS=--twice")?.exits(0);
    fleet.make("status")?.exits(0).says("site.yaml");
    let configured = state(scene)?;
    assert_eq!(
        configured.matches("rule 100 description Traefik $(id) `id` \"TLS\"\n").count(),
        2,
        "{configured}"
    );
    assert_eq!(configured.matches("via cli").count(), 1, "{configured}");
    assert!(!configured.contains("192.0.2.53"), "{configured}");
    fleet.make("verify")?.exits(0).says("No drift.");

    for (file, shown) in [
        ("active", "- system name-server 203.0.113.9"),
        ("config.boot", "the configuration is saved"),
    ] {
        scene.lab.sh(HOST, &format!("cd /config; printf 'system\\tname-server\\t203.0.113.9\\n' | LC_ALL=C sort -o {file} - {file}"))?;
        fleet.make("verify")?.exits(DRIFT).says(shown);
        fleet.make("configure")?.exits(0).counts(HOST, "changed=1");
        assert!(!state(scene)?.contains("203.0.113.9"));
    }
    scene.lab.sh(HOST, "systemctl stop ssh")?;
    fleet.make("status")?.exits(UNREACHABLE);
    Ok(())
}

/// A play of one task on the router.
fn play(scene: &Scene, task: &Value) -> Result<String> {
    let variables: Value = serde_yaml::from_str(ROUTER)?;
    let play = json!([{"hosts": HOST, "gather_facts": false, "vars": variables, "tasks": [task]}]);
    scene.write("play.json", &play.to_string())
}

fn vyos_failures_leave_nothing_staged() -> Result {
    let scene = Scene::new(&[HOST])?;
    let run = |task: Value| -> Result<Output> {
        scene.converge(&[&play(&scene, &task)?, "--diff", "-v"])
    };
    let rename = json!({"lines": ["set system host-name other"], "save": true});
    run(json!({"vyos_config": rename}))?.exits(HOST_FAILED).says("this host is not VyOS");
    install(&scene)?;
    let before = state(&scene)?;

    let lines = |second: &str| json!({"vyos_config": {"lines": ["set system host-name other", second], "save": true}});
    let refused = [
        (
            lines("set service ssh port many"),
            "VyOS refused `set service ssh port many`, so nothing was committed",
        ),
        (lines("set system name-server 192.0.2.1; touch /config/spoilt"), "Set failed"),
        (lines("set system time-zone UTC\ndelete system"), "must be a single line"),
        (
            json!({"vyos_config": {"lines": ["set nat destination rule 1 protocol tcp"]}}),
            "the active configuration is as it was",
        ),
        (
            json!({"vyos_config": rename, "become": true, "vars": {"ansible_connection": "ssh"}}),
            "must not be configured through `become`",
        ),
        (
            json!({"vyos_config": rename, "vars": {"ansible_user": "lab-user"}}),
            "not in the group vyattacfg",
        ),
        (
            json!({"vyos_config": rename, "vars": {"ansible_network_os": "ios"}}),
            "the network system `ios` is not supported",
        ),
        (json!({"command": "true"}), "cannot run on a `network_cli` host"),
        (json!({"vyos_command": {"commands": ["configure"]}}), "use `vyos_config`"),
        (
            json!({"vyos_command": {"commands": ["show nothing", "touch /config/spoilt"]}}),
            "Invalid command",
        ),
        (
            json!({"vyos_command": {"commands": [{"command": "reset conntrack", "prompt": "Reboot", "answer": "y"}]}, "vars": {"ansible_command_timeout": 1}}),
            "Continue? [y/N]",
        ),
    ];
    for (task, message) in refused {
        run(task)?.exits(HOST_FAILED).says(message);
        assert_eq!(state(&scene)?, before, "after: {message}");
    }
    scene.lab.sh(HOST, "[ ! -e /config/operations ]")?;

    run(json!({"vyos_config": {"lines": ["set nat destination rule 1 protocol tcp"]}}))?
        .says("translation requires address");
    scene.lab.sh(HOST, "echo session >/config/broken")?;
    run(json!({"vyos_facts": {}}))?.exits(HOST_FAILED).says("Failed to set up config session");

    // A commit that says nothing and does nothing.
    scene.lab.sh(HOST, "echo commit >/config/broken")?;
    run(json!({"vyos_config": rename}))?.exits(HOST_FAILED).says("the commit failed");
    assert_eq!(state(&scene)?, before);

    // The user loses patience while a line is staged.
    scene.lab.sh(HOST, "echo slow >/config/broken")?;
    let running = scene.start(&[&play(&scene, &json!({"vyos_config": rename}))?])?;
    scene.await_on(HOST, "ls /config/sessions/*.touched")?;
    running.interrupt("Stopping")?;
    running.interrupt("Killing")?;
    running.finish()?;
    assert_eq!(state(&scene)?, before);

    // The controller dies while a line is staged, and the router's script is left to itself.
    let running = scene.start(&[&play(&scene, &lines("set service ssh port many"))?])?;
    scene.await_on(HOST, "ls /config/sessions/*.touched")?;
    running.killer()();
    running.finish()?;
    scene.lab.sh(HOST, "rm /config/broken")?;
    eventually(|| state(&scene))?;
    assert_eq!(state(&scene)?, before);

    scene.lab.sh(HOST, "echo save >/config/broken")?;
    run(json!({"vyos_config": rename}))?
        .exits(HOST_FAILED)
        .says("active, but could not be saved")
        .says("\"changed\": true");
    scene.lab.sh(HOST, "rm /config/broken")?;

    let partly = json!({"lines": ["set system time-zone UTC", "set nat destination rule 1 protocol tcp"], "save": true});
    run(json!({"vyos_config": partly}))?
        .exits(HOST_FAILED)
        .says("some of the lines are active, and are not saved");
    assert_eq!(state(&scene)?.matches("time-zone UTC").count(), 1);

    let password =
        "set system login user vyos authentication plaintext-password {{ 'new' ~ 'Passw0rd' }}";
    let changed = run(json!({"vyos_config": {"lines": [password]}}))?;
    changed.exits(0).says("plaintext-password ********").never_says("newPassw0rd");
    run(json!({"vyos_facts": {"gather_subset": "config"}}))?
        .exits(0)
        .says("encrypted-password")
        .never_says("newHash");
    Ok(())
}
