//! A real Kubernetes API server on loopback, and the cases that run against one.

use std::net::TcpListener;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::{env, fs};

use libtest_mimic::Trial;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::cases::Case;
use crate::{Engine, Result, Sandbox, eventually, file_server, lab, repository_path, snapshot};

/// The folder with etcd, Kubernetes' programs and Helm.
pub fn programs() -> Result<PathBuf> {
    Ok(crate::outside_program("kube-apiserver")?.with_file_name(""))
}

/// It lives in a sandbox's home, and ends when dropped.
pub struct Cluster {
    process: Child,
    pub kubeconfig: PathBuf,
}

impl Cluster {
    pub fn start(sandbox: &Sandbox) -> Result<Self> {
        let folder = sandbox.home().join("cluster");
        let port = TcpListener::bind("127.0.0.1:0")?.local_addr()?.port();
        let mut command =
            sandbox.isolated(&repository_path("tests/lab/kubernetes/control-plane.sh"));
        command.arg(&folder).arg(port.to_string()).env("PATH", search_path()?).stdin(Stdio::null());
        let cluster = Self { process: command.spawn()?, kubeconfig: folder.join("kubeconfig") };
        eventually(|| match cluster.kubeconfig.exists() {
            true => Ok(()),
            false => Err(fs::read_to_string(folder.join("kube-apiserver.log"))?.into()),
        })?;
        Ok(cluster)
    }

    /// Points the command at this cluster, whatever the user's own settings are.
    pub fn aim<'a>(&self, command: &'a mut Command) -> Result<&'a mut Command> {
        let starts = ["K8S_", "HELM_", "KUBE", "XDG_"];
        let is_setting = |name: &String| starts.iter().any(|start| name.starts_with(start));
        env::vars()
            .map(|(name, _)| name)
            .filter(is_setting)
            .for_each(|name| _ = command.env_remove(name));
        Ok(command.env("PATH", search_path()?).env("KUBECONFIG", &self.kubeconfig))
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        _ = kill_process(Pid::from_child(&self.process), Signal::TERM);
        _ = self.process.wait();
    }
}

fn search_path() -> Result<String> {
    Ok(format!("{}:{}", programs()?.display(), env::var("PATH")?))
}

pub fn trials(engine: &Engine) -> Result<Vec<Trial>> {
    let cases = Case::all_in("tests/modules/clusters", engine)?.into_iter();
    Ok(cases.map(|case| lab::trial(&case.name.clone(), move || run(&case))).collect())
}

/// The playbook runs once, on this machine. What it puts into `served` can be had from `url`.
fn run(case: &Case) -> Result {
    let sandbox = Sandbox::new(&case.engine, &case.folder)?;
    fs::copy(
        repository_path("tests/modules/clusters/objects.j2"),
        sandbox.case().join("objects.j2"),
    )?;
    let (cluster, served) = (Cluster::start(&sandbox)?, sandbox.home().join("served"));
    let mut command = sandbox.play_command("localhost,");
    let variables = json!({"served": served, "url": file_server::start(&served)?});
    command.args(["--connection=local", "-e", &variables.to_string()]);
    command.env("ANSIBLE_PYTHON_INTERPRETER", case.engine.program.with_file_name("python3"));
    let output = sandbox.run(cluster.aim(&mut command)?)?;
    let run =
        json!({"exit": output.exit, "tasks": output.tasks(), "out": snapshot::take(&sandbox)?});
    case.conclude(&json!({"runs": [run]}), &[output])
}
