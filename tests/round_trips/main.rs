//! A task that changes nothing asks its host at most once.

use converge_test_support::{Engine, Sandbox, repository_path};

#[test]
fn an_unchanged_file_task_costs_one_round_trip() {
    let engine = Engine::converge(env!("CARGO_BIN_EXE_converge"));
    let sandbox = Sandbox::new(&engine, &repository_path("tests/round_trips/play")).unwrap();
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
    assert!(run(&["-vvv"]).round_trips() < traced.round_trips());
}
