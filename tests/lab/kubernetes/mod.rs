//! The Kubernetes modules and the role `cluster-bootstrap`, against a real API server.

mod installers;
mod layers;
mod modules;

use std::process::Command;

use converge_test_support::cluster::{self, Cluster};
use converge_test_support::{Engine, Output, Result, Sandbox, repository_path};

pub fn tests() -> Vec<crate::Test> {
    [modules::TESTS, layers::TESTS, installers::TESTS].concat()
}

/// A cluster on loopback, and a copy of this folder to work in. Every secret in it starts with `hunter2`.
struct Bench {
    cluster: Cluster,
    sandbox: Sandbox,
}

impl Bench {
    fn new() -> Result<Self> {
        let engine = Engine::converge(env!("CARGO_BIN_EXE_converge"));
        let sandbox = Sandbox::new(&engine, &repository_path("tests/lab/kubernetes"))?;
        Ok(Self { cluster: Cluster::start(&sandbox)?, sandbox })
    }

    fn command(&self, arguments: &[&str]) -> Result<Command> {
        let mut command = self.sandbox.command();
        self.cluster.aim(command.args(arguments).args(["-i", "local.ini", "--diff", "-vv"]))?;
        command.env("DATABASE_PASSWORD", "hunter2-database");
        Ok(command)
    }

    fn converge(&self, arguments: &[&str]) -> Result<Output> {
        let run = self.sandbox.run(&mut self.command(arguments)?)?;
        // The facts of this machine have the whole environment.
        let mut lines = run.text.lines().filter(|line| !line.contains("ansible_env"));
        assert_eq!(
            lines.find(|line| line.contains("hunter2") || line.contains("aHVudGVyMi")),
            None
        );
        Ok(run)
    }

    fn kubectl_command(&self, words: &str) -> Result<Command> {
        let mut command = self.sandbox.isolated(&cluster::programs()?.join("kubectl"));
        self.cluster.aim(command.args(words.split(' ')))?;
        Ok(command)
    }

    fn kubectl(&self, words: &str) -> Result<Output> {
        self.sandbox.run(&mut self.kubectl_command(words)?)
    }
}
