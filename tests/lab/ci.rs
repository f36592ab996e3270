//! The starter's CI jobs. Their shell steps are taken from their files, and run as each service runs them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use converge_test_support::{Output, Result};
use serde_json::Value;

use crate::scene::{DRIFT, Expect, Scene, UNKNOWN, UNREACHABLE};

crate::tests![
    ci_jobs_verify_and_deploy,
    ci_jobs_apply_the_plan_that_was_reviewed,
    ci_secrets_log_in_and_nothing_waits_for_an_answer,
];

const HOST: &str = "web1";
const DEPLOY: &str = "\
- hosts: \"{{ target | default('apps') }}\"
  gather_facts: false
  become: true
  vars_files: [secret.yaml]
  tasks:
    - copy: {dest: /srv/release, content: \"{{ release }}{{ compose_image_tag | default('') }}\\n\", mode: '0644'}
";

type Variables<'a> = [(&'a str, &'a str)];

/// A checkout of a new repository, and the secrets that its jobs are given.
struct Runner {
    scene: Scene,
    checkout: PathBuf,
    address: String,
    key: String,
    known_hosts: String,
}

impl Runner {
    fn new() -> Result<Self> {
        let scene = Scene::new(&[HOST])?;
        scene.write("check out/playbooks/deploy.yaml", DEPLOY)?;
        scene.write("check out/playbooks/secret.yaml", "release: first")?;
        // As a web form on Windows leaves them.
        let pasted = |name| {
            fs::read_to_string(scene.lab.file(name)).map(|text| text.trim().replace('\n', "\r\n"))
        };
        let (key, known_hosts) = (pasted("key")?, pasted("known_hosts")?);
        let (checkout, address) =
            (scene.sandbox.home().join("check out"), scene.lab.address(HOST)?);
        let runner = Self { scene, checkout, address, key, known_hosts };
        let prepare = "converge init . && converge vault encrypt playbooks/secret.yaml";
        runner
            .shell(&["sh", "-ec", prepare], &[("CONVERGE_VAULT_PASSWORD", "open sesame")])?
            .exits(0);
        Ok(runner)
    }

    fn shell(&self, words: &[&str], variables: &Variables) -> Result<Output> {
        let folder = Path::new(env!("CARGO_BIN_EXE_converge")).parent().ok_or("no folder")?;
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).current_dir(&self.checkout).env_clear();
        command.env("PATH", format!("{}:/usr/bin:/bin", folder.display()));
        command.env("CONVERGE_LOCK_FOLDER", &self.checkout);
        self.scene
            .sandbox
            .run(command.env("HOME", self.scene.sandbox.home()).envs(variables.iter().copied()))
    }

    fn read(&self, name: &str) -> Result<String> {
        Ok(fs::read_to_string(self.checkout.join(name))?)
    }

    /// The last step's output, or that of the first that fails.
    fn github(&self, inputs: &Variables) -> Result<Output> {
        let action: Value = serde_yaml::from_str(&self.read("ci/action.yml")?)?;
        let usual = [
            ("address", &*self.address),
            ("user", "lab-admin"),
            ("ssh-key", &self.key),
            ("known-hosts", &self.known_hosts),
            ("vault-password", "open sesame"),
        ];
        let input = |expression: &Value| {
            let name = expression.as_str()?.strip_prefix("${{ inputs.")?.strip_suffix(" }}")?;
            let given =
                inputs.iter().chain(&usual).find(|(key, _)| *key == name).map(|pair| pair.1);
            Some(given.or(action["inputs"].get(name)?["default"].as_str()).unwrap_or_default())
        };
        let folder = self.checkout.join("ci").display().to_string();
        let mut last = Err("the action has no steps".into());
        for step in action["runs"]["steps"].as_array().into_iter().flatten() {
            let script = step["run"].as_str().ok_or("a step has no script")?;
            assert!(!script.contains("${{"), "an expression would become shell code");
            let mut variables = vec![
                ("GITHUB_ACTION_PATH", &*folder),
                ("GITHUB_OUTPUT", "outputs"),
                ("GITHUB_STEP_SUMMARY", "page.md"),
            ];
            for (name, expression) in step["env"].as_object().into_iter().flatten() {
                variables.push((name, input(expression).ok_or("not an input")?));
            }
            last = self.shell(
                &["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script],
                &variables,
            );
            if last.as_ref().is_ok_and(|output| output.exit != 0) {
                break;
            }
        }
        last
    }

    fn gitlab(&self, job: &str) -> Result<Output> {
        let jobs: Value = serde_yaml::from_str(&self.read(".gitlab-ci.yml")?)?;
        let lists = [&jobs["default"]["before_script"], &jobs[job]["script"]];
        let lines: Vec<_> = lists
            .iter()
            .filter_map(|list| list.as_array())
            .flatten()
            .filter_map(Value::as_str)
            .collect();
        let variables = [("VM_IP", &*self.address), ("CONVERGE_SSH_KEY", &self.key)];
        let output = self.shell(
            &["bash", "-eo", "pipefail", "-c", &lines.join("\n")],
            &self.with_secrets(&variables),
        )?;
        let report =
            jobs["default"]["artifacts"]["reports"]["junit"].as_str().ok_or("no report")?;
        assert!(self.read(report)?.contains(&format!("<testsuite name=\"{}\"", self.address)));
        Ok(output)
    }

    fn jenkins(&self, stage: &str, user: &str) -> Result<Output> {
        let pipeline = self.read("Jenkinsfile")?;
        assert!(!pipeline.contains("sh \""), "Groovy would put values into the script");
        let body = pipeline
            .split("stage('")
            .find(|body| body.starts_with(stage))
            .ok_or("no such stage")?;
        let steps =
            body.lines().filter_map(|line| line.trim().strip_prefix("sh '")?.strip_suffix('\''));
        let (script, key) = (
            steps.collect::<Vec<_>>().join("\n"),
            self.scene.lab.file("key").display().to_string(),
        );
        let variables = [("VM_IP", &*self.address), ("SSH_USER", user), ("SSH_KEY_FILE", &key)];
        self.shell(&["sh", "-xec", &script], &self.with_secrets(&variables))
    }

    fn with_secrets<'a>(&'a self, variables: &Variables<'a>) -> Vec<(&'a str, &'a str)> {
        let usual = [
            ("CONVERGE_KNOWN_HOSTS", &*self.known_hosts),
            ("CONVERGE_VAULT_PASSWORD", "open sesame"),
        ];
        [&usual, variables].concat()
    }

    /// What was deployed, which is then removed again.
    fn take_release(&self) -> Result<String> {
        self.scene.lab.sh(HOST, "[ ! -e /srv/release ] || cat /srv/release; rm -f /srv/release")
    }
}

fn ci_jobs_verify_and_deploy() -> Result {
    let runner = Runner::new()?;
    let (verify, deploy) = (("command", "verify"), ("command", "deploy"));
    runner.github(&[verify])?.exits(0).says("+********").never_says("first");
    runner.github(&[verify, ("fail-on-drift", "true")])?.exits(DRIFT);
    runner.gitlab("verify")?.exits(DRIFT);
    runner
        .jenkins("verify", "root")?
        .exits(0)
        .says("+********")
        .never_says("first")
        .never_says("sesame");
    runner.jenkins("verify", "nobody")?.exits(1);
    assert_eq!(runner.take_release()?, "");

    runner.github(&[deploy])?.exits(0);
    runner.github(&[verify])?.exits(0);
    assert_eq!(runner.read("outputs")?, "drift=true\ndrift=true\ndrift=false\ndrift=false\n");
    assert_eq!(runner.read("page.md")?.matches("\n## converge").count(), 4);
    assert_eq!(runner.take_release()?, "first\n");
    runner.gitlab("deploy")?.exits(0);
    assert_eq!(runner.take_release()?, "first\n");
    runner.jenkins("deploy", "root")?.exits(0);
    assert_eq!(runner.take_release()?, "first\n");
    fs::write(runner.checkout.join("my vars.json"), r#"{"release": "second"}"#)?;
    runner.github(&[deploy, ("vars-file", "my vars.json"), ("tag", "1.10")])?.exits(0);
    assert_eq!(runner.take_release()?, "second1.10\n");

    let deployment = runner.read("playbooks/deploy.yaml")?;
    let restless = "- {hosts: all, gather_facts: false, tasks: [command: 'true']}";
    fs::write(runner.checkout.join("playbooks/deploy.yaml"), restless)?;
    runner.github(&[verify])?.exits(0).says("::warning::");
    assert!(runner.read("outputs")?.ends_with("unknown=true\ndrift=false\n"));
    runner.github(&[verify, ("fail-on-drift", "true")])?.exits(UNKNOWN);
    runner.gitlab("verify")?.exits(UNKNOWN);
    let jobs: Value = serde_yaml::from_str(&runner.read(".gitlab-ci.yml")?)?;
    assert_eq!(jobs["verify"]["allow_failure"]["exit_codes"], serde_json::json!([DRIFT, UNKNOWN]));
    runner.jenkins("verify", "root")?.exits(0).says("Undecided");
    fs::write(runner.checkout.join("playbooks/deploy.yaml"), deployment)?;

    let twice = format!("{0},{0}", runner.address);
    for name in ["command", "address", "user", "playbook", "tag", "vars-file", "fail-on-drift"] {
        for text in [
            "$(touch marker)",
            "\"; touch marker; \"",
            "{{ lookup('pipe', 'touch marker') }}",
            "--check",
            &twice,
        ] {
            runner.github(&[(name, text), deploy])?.exits(1);
        }
    }
    runner.github(&[("address", ""), deploy])?.exits(1);
    fs::write(runner.checkout.join("other.yaml"), "- hosts: others")?;
    runner.github(&[("playbook", "other.yaml"), deploy])?.exits(1).says("no play covers");
    assert!(!runner.checkout.join("marker").exists() && runner.take_release()?.is_empty());
    Ok(())
}

fn ci_jobs_apply_the_plan_that_was_reviewed() -> Result {
    let runner = Runner::new()?;
    let (plan, apply) = (("command", "plan"), ("command", "apply"));
    runner.github(&[apply])?.exits(1).says("there is no reports/converge.plan");
    runner.github(&[plan, ("tag", "1.10")])?.exits(0);
    assert!(
        runner.read("reports/summary.md")?.contains("Would change")
            && !runner.read("reports/converge.plan")?.contains("first")
    );
    runner.scene.lab.sh(HOST, "echo by hand >/srv/release")?;
    runner.github(&[apply])?.exits(1).says("finds /srv/release changed on the host");
    assert_eq!(runner.take_release()?, "by hand\n");
    runner.github(&[apply])?.exits(0);
    assert_eq!(runner.take_release()?, "first1.10\n");

    runner.gitlab("drift")?.exits(DRIFT);
    runner.gitlab("verify")?.exits(DRIFT);
    runner.gitlab("apply")?.exits(0);
    runner.gitlab("drift")?.exits(0);
    assert_eq!(runner.take_release()?, "first\n");
    runner.jenkins("verify", "root")?.exits(0);
    runner.jenkins("apply", "root")?.exits(0);
    assert_eq!(runner.take_release()?, "first\n");
    Ok(())
}

fn ci_secrets_log_in_and_nothing_waits_for_an_answer() -> Result {
    let runner = Runner::new()?;
    let jumping = format!("-u root --ssh-common-args=-Jroot@{}", runner.address);
    // On a terminal at which nobody sits, where `ssh` and `sudo` would wait.
    let script = "mkfifo silent; exec 3<>silent; rm silent
                  CI=true timeout 60 script -qec 'converge exec all -i \"$VM_IP,\" $FLAGS -- id -un' /dev/null <&3";
    let exec = |flags, variables: &Variables| {
        let usual =
            [("VM_IP", &*runner.address), ("FLAGS", flags), ("CONVERGE_SSH_KEY", &runner.key)];
        runner.shell(&["sh", "-ec", script], &runner.with_secrets(&[&usual, variables].concat()))
    };
    exec("-u lab-user", &[])?.exits(0).says("lab-user");
    exec(&jumping, &[])?.exits(0);
    exec("-u lab-user -b", &[])?.exits(2).says("password");
    exec("-u root", &[("CONVERGE_SSH_KEY", "")])?.exits(UNREACHABLE).says("no key or password");
    exec("-u root", &[("CONVERGE_KNOWN_HOSTS", "")])?.exits(UNREACHABLE).says("is not known");
    let wrong =
        format!("{} {}", runner.address, fs::read_to_string(runner.scene.lab.file("key.pub"))?);
    exec("-u root", &[("CONVERGE_KNOWN_HOSTS", &wrong)])?
        .exits(UNREACHABLE)
        .says("unlike CONVERGE_KNOWN_HOSTS:1");
    assert!(!runner.scene.sandbox.home().join(".ssh").exists());

    runner
        .shell(
            &["ssh-keygen", "-q", "-t", "ed25519", "-a", "1", "-N", "passphrase", "-f", "locked"],
            &[],
        )?
        .exits(0);
    exec("-u root --private-key locked", &[("CONVERGE_SSH_KEY", "")])?
        .exits(UNREACHABLE)
        .says("needs a passphrase");
    Ok(())
}
