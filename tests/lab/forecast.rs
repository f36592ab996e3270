//! `verify` on a fresh host foretells what a run then does.

use converge_test_support::lab::expect_same;
use converge_test_support::{Output, Result};
use serde_json::Value;

use crate::scene::{DRIFT, Expect, HOST_FAILED, Scene, UNKNOWN, path_of};

crate::tests![
    verify_foretells_the_workload,
    verify_foretells_generated_playbooks,
    slow_verify_foretells_many_generated_playbooks,
    verify_sees_accounts_packages_and_units,
    verify_asks_the_registry_instead_of_pulling,
];

const HOST: &str = "web1";
const JSON: [&str; 3] = ["--diff", "--output", "json"];

/// Each task that changed something or failed, with its diffs.
fn changes(run: &Output) -> Vec<String> {
    let events = run.text.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let telling = events.filter(|event| {
        event["event"] == "host_finished"
            && (event["changed"] == true || event["status"] == "failed")
    });
    let describe = |event: Value| match event["status"].as_str() {
        Some("failed") => format!("{} failed", event["task"]),
        _ => format!("{} {} {}", event["task"], event["name"], event["diffs"]),
    };
    telling.map(describe).collect()
}

fn verify_foretells_the_workload() -> Result {
    let (scene, workload) = (Scene::new(&[HOST])?, path_of("tests/workload/site.yml"));
    let before = scene.every_file(HOST)?;
    scene
        .converge(&["verify", &workload])?
        .exits(DRIFT)
        .says("web1: 61 to add")
        .says("+ user alpha")
        .says("> handler site : Reload units");
    let foretold = scene.converge(&[&["verify", &workload], &JSON[..]].concat())?;
    let (site, fleet) = (path_of("playbooks/site.yaml"), path_of("tests/lab/fleet.ini"));
    scene.converge(&["verify", &site, "-i", &fleet])?.exits(DRIFT).counts(HOST, "failed=0");
    expect_same("verify changed the host", &before, &scene.every_file(HOST)?)?;
    let done = scene.converge(&[&[&*workload], &JSON[..]].concat())?;
    assert_eq!(changes(done.exits(0)).len(), 70);
    expect_same("verify was wrong", &changes(&done), &changes(&foretold))
}

fn verify_foretells_generated_playbooks() -> Result {
    compare(0..3)
}

fn slow_verify_foretells_many_generated_playbooks() -> Result {
    compare(3..40)
}

fn compare(seeds: std::ops::Range<u64>) -> Result {
    let scene = Scene::for_generated(HOST)?;
    for seed in seeds {
        let play = scene.generate(HOST, seed)?;
        let before = scene.generated_tree(HOST)?;
        let foretold = scene.converge(&[&["verify", &play], &JSON[..]].concat())?;
        expect_same("verify changed the host", &before, &scene.generated_tree(HOST)?)?;
        let done = changes(&scene.converge(&[&[&*play], &JSON[..]].concat())?);
        assert!(done.len() > 10, "{done:?}");
        expect_same(
            &format!("with the seed {seed}, verify was wrong"),
            &done,
            &changes(&foretold),
        )?;
    }
    Ok(())
}

fn verify_sees_accounts_packages_and_units() -> Result {
    let scene = Scene::new(&[HOST])?;
    let output = scene.converge(&["verify", "building-up.yaml"])?;
    output.exits(DRIFT).counts(HOST, "ok=14 changed=10 failed=0 skipped=3");
    for line in [
        "+ package cron",
        "~ unit app",
        "+ /home/app/.ssh/authorized_keys",
        "> handler Restart",
        "? task Drop a default: depends on `Install`",
        "? task Edit its file: depends on `Install`",
    ] {
        output.says(line);
    }
    // What would really fail still does.
    scene
        .converge(&["verify", "building-up.yaml", "-e", "owner=misspelt"])?
        .exits(HOST_FAILED)
        .says("look up user misspelt");
    check_package_lists(&scene)?;
    check_excuses(&scene)?;
    scene.converge(&["building-up.yaml"])?.exits(0);
    Ok(())
}

fn verify_tasks(scene: &Scene, tasks: &str) -> Result<Output> {
    let text = format!("- {{hosts: all, gather_facts: false, tasks: [{tasks}]}}");
    scene.converge(&["verify", &scene.write("tasks.yaml", &text)?])
}

fn check_package_lists(scene: &Scene) -> Result {
    let refresh = "{apt: {update_cache: true}, register: lists}";
    for (tasks, exit) in [
        (refresh.to_owned(), 0),
        ("package: {name: dash, update_cache: true}".into(), 0),
        ("apt: {name: dash, state: latest}".into(), 0),
        ("apt: {name: dash, state: latest, update_cache: true}".into(), UNKNOWN),
        (format!("{refresh}, apt: {{name: dash, state: latest}}"), UNKNOWN),
        (format!("{refresh}, {{file: {{path: /srv}}, when: lists is changed}}"), UNKNOWN),
        (format!("{refresh}, apt: {{name: only-in-fresh-lists}}"), UNKNOWN),
        ("apt: {name: cron, update_cache: true}".into(), DRIFT),
    ] {
        verify_tasks(scene, &tasks)?.exits(exit);
    }
    Ok(())
}

fn check_excuses(scene: &Scene) -> Result {
    let unrelated = "timezone: {name: Europe/Rome}, user: {name: someone}, \
                     copy: {content: a, dest: /etc/motd}, service: {name: ssh, state: restarted}";
    for failing in [
        "locale_gen: {name: it_IT.UTF-8}",
        "apt: {name: no-such-package}",
        "service: {name: no-such-unit, state: started}",
        "lineinfile: {path: /etc/absent.conf, line: a}",
        "cron: {name: a, job: b}",
    ] {
        verify_tasks(scene, &format!("{unrelated}, {failing}"))?.exits(HOST_FAILED);
    }
    let source = "copy: {content: a, dest: /etc/apt/sources.list.d/more.list}";
    verify_tasks(scene, &format!("{source}, apt: {{name: no-such-package}}"))?.exits(DRIFT);
    verify_tasks(scene, "apt: {name: locales}, locale_gen: {name: it_IT.UTF-8}")?.exits(DRIFT);
    Ok(())
}

fn verify_asks_the_registry_instead_of_pulling() -> Result {
    let scene = Scene::on("plain+docker", &[HOST])?;
    let login = "docker login -u lab-user -p lab-password localhost:5001";
    scene.lab.sh(HOST, &format!("lab-app publish app:1 first && {login}"))?;
    // The second registry wants a password, which the engine does not have.
    for (port, next) in [(5000, "second"), (5001, "third")] {
        let image = format!("image=localhost:{port}/app:1");
        let run = |command: &[&str]| {
            scene.converge(&[command, &["following-tags.yaml", "-e", &image]].concat())
        };
        run(&["verify"])?.exits(DRIFT);
        run(&[])?.exits(0);
        run(&["verify", "--fail-on-unknown"])?.exits(0);
        let held = format!("docker image inspect --format '{{{{.Id}}}}' localhost:{port}/app:1");
        let before = scene.lab.sh(HOST, &held)?;
        scene.lab.sh(HOST, &format!("lab-app publish app:1 {next}"))?;
        run(&["verify"])?.exits(UNKNOWN).says("web1: 4 unknown");
        assert_eq!(scene.lab.sh(HOST, &held)?, before);
    }
    Ok(())
}
