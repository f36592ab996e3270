//! A scratch folder that stands for a node, with programs that give set answers.

use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use converge_test_support::repository_path;
use serde_json::Value;
use tempfile::TempDir;

/// Finds the answer that was set for its command line, and fails without one.
const PROGRAM: &str = r#"#!/bin/sh
answer="${0%/*}/../answers/$(echo "${0##*/} $*" | tr / _)"
[ "${0##*/}" != ceph ] || [ -e "$CEPH_CONF" ] || { echo 'no configuration' >&2; exit 1; }
[ -e "$answer" ] || { echo "no answer for $*" >&2; exit 255; }
tail -n +2 "$answer"
exit "$(head -n 1 "$answer")"
"#;

pub struct Node(TempDir);

impl Node {
    pub fn new() -> Self {
        let node = Self(TempDir::new().unwrap());
        // The guard must never reach a real one that this machine may have.
        for program in
            ["ceph", "drbdsetup", "ip", "linstor", "proxmox-boot-tool", "pve8to9", "pvecm", "pvesh"]
        {
            node.program(program, PROGRAM);
        }
        node.answers("drbdsetup status --json", 0, "[\n]\n");
        node
    }

    pub fn file(&self, path: &str, text: &str) -> PathBuf {
        let path = self.0.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    }

    pub fn program(&self, name: &str, script: &str) {
        let path = self.file(&format!("bin/{name}"), script);
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }

    pub fn answers(&self, command: &str, code: i32, output: &str) {
        self.file(&format!("answers/{}", command.replace('/', "_")), &format!("{code}\n{output}"));
    }

    pub fn json(&self, command: &str, answer: &Value) {
        self.answers(command, 0, &answer.to_string());
    }

    pub fn pvesh(&self, path: &str, answer: &Value) {
        self.json(&format!("pvesh get {path} --output-format json"), answer);
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        let path = format!("{}/bin:{}", self.0.path().display(), env::var("PATH").unwrap());
        command.current_dir(self.0.path()).env("PATH", path).env("HOME", self.0.path());
        command
    }

    /// The guard's exit code, and all that it prints.
    fn guard(&self, arguments: &str) -> (Option<i32>, String) {
        let mut command = self.command("perl");
        command.arg(repository_path("playbooks/roles/proxmox-node/files/guard.pl"));
        command.args("--node pve1 --root . --drained drained --before before".split(' '));
        let output = command.args(arguments.split(' ')).env("LC_ALL", "C").output().unwrap();
        (
            output.status.code(),
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into(),
        )
    }

    #[track_caller]
    pub fn passes(&self, arguments: &str) {
        assert_eq!(self.guard(arguments), (Some(0), String::new()));
    }

    #[track_caller]
    pub fn blocks(&self, arguments: &str, reason: &str) {
        let (code, text) = self.guard(arguments);
        let is_named =
            text.lines().any(|line| line.starts_with("blocks: ") && line.contains(reason));
        assert!(code == Some(1) && is_named, "expected `{reason}`, and got {code:?}:\n{text}");
    }
}
