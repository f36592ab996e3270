//! A task that changes nothing asks its host at most once.

use converge_test_support::{Engine, Sandbox, repository_path};

#[cfg(test)]
fn sandbox() -> Sandbox {
    let engine = Engine::converge(env!("CARGO_BIN_EXE_converge"));
    Sandbox::new(&engine, &repository_path("tests/round_trips/play")).unwrap()
}

#[test]
fn an_unchanged_file_task_costs_one_round_trip() {
    let sandbox = sandbox();
    let run = |arguments: &[&str]| {
        let mut command = sandbox.command();
        command.args(["files.yml", "-i", "localhost,", "-c", "local"]).args(arguments);
        let output = sandbox.run(&mut command).unwrap();
        assert_eq!(output.exit, 0, "{}", output.text);
        output
    };
    run(&[]);
    let traced = run(&["--diff", "-vvvv", "--no-lookahead"]);
    assert_eq!(traced.recap()["localhost"]["changed"], 0, "{}", traced.text);

    let is_round_trip = |line: &&str| {
        line.contains("TRACE") && [" read", " write", " run"].iter().any(|kind| line.contains(kind))
    };
    let tasks: Vec<_> = traced.text.split("TASK [").skip(1).collect();
    let trips: Vec<_> =
        tasks.iter().map(|task| task.lines().filter(is_round_trip).count()).collect();
    assert!(trips.contains(&1), "no read was traced:\n{}", traced.text);
    for (task, trips) in tasks.iter().zip(trips) {
        assert!(trips <= 1, "{trips} round trips in {task}");
    }
}

#[test]
fn prefetch_shares_requests_and_has_no_side_effect() {
    let sandbox = sandbox();
    let run = |tag| {
        let arguments = ["ahead.yml", "-i", "localhost,", "-c", "local", "-vvv", "--tags", tag];
        sandbox.run(sandbox.command().args(arguments).env_remove("CONVERGE_STRICT")).unwrap()
    };
    // On a busy machine an answer may age before its turn.
    let fewest = |tag| (0..3).map(|_| run(tag).round_trips()).min();
    assert_eq!([fewest("loop"), fewest("wait")], [Some(1), Some(2)]);
    assert_eq!([fewest("second-read"), fewest("include")], [Some(2), Some(1)]);
    // One for each write, besides the first read.
    assert_eq!(fewest("write"), Some(11));
    assert_eq!([run("fetched").exit, run("fetched").exit], [0, 0]);
    assert_eq!(run("retry").round_trips(), 3);
    let ended = run("unreached");
    assert!(ended.exit == 2 && !ended.text.contains("boolean"), "{}", ended.text);
    assert!(!sandbox.case().join("looked-up").exists());
}

#[test]
fn names_that_were_not_read_are_there_when_they_are_shown() {
    let sandbox = sandbox();
    let run = |verb: &[&str], tag| {
        let arguments = ["brief.yml", "-i", "localhost,", "-c", "local", "--tags", tag];
        sandbox.run(sandbox.command().args(verb).args(arguments)).unwrap()
    };
    let failed = run(&[], "failure");
    assert!(failed.text.contains(r#""owner": "root""#), "{}", failed.text);
    let foreseen = run(&["verify"], "forecast");
    assert_eq!(foreseen.recap()["localhost"]["ok"], 3, "{}", foreseen.text);
}
