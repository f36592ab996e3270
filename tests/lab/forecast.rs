//! `verify` on a fresh host foretells what a run then does.

use converge_test_support::lab::expect_same;
use converge_test_support::{Output, Result};
use serde_json::Value;

use crate::scene::{DRIFT, Expect, HOST_FAILED, Scene, path_of};

crate::tests![
    verify_foretells_the_workload,
    verify_foretells_generated_playbooks,
    slow_verify_foretells_many_generated_playbooks,
    verify_sees_accounts_packages_and_units,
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
        .says("? handler site : Reload units");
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
    let scene = Scene::new(&[HOST])?;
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
    scene.converge(&["building-up.yaml"])?.exits(0);
    Ok(())
}
