//! A real Vault server on loopback, with TLS, from the program that `HASHI_VAULT` names.

use std::net::TcpListener;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::{env, fs};

use converge_test_support::{
    Engine, Output, Result, Sandbox, eventually, outside_program, repository_path,
};

pub const ROOT_TOKEN: &str = "lab-root-token";

pub struct Server {
    pub sandbox: Sandbox,
    program: PathBuf,
    address: String,
    process: Child,
}

impl Server {
    pub fn start(engine: &Engine) -> Result<Self> {
        let program = outside_program("vault")?;
        let sandbox = Sandbox::new(engine, &repository_path("tests/lab/hashi_vault/plays"))?;
        let address = TcpListener::bind("127.0.0.1:0")?.local_addr()?.to_string();
        let mut command = sandbox.isolated(&program);
        command.args([
            "server",
            "-dev-tls",
            "-dev-no-store-token",
            "-dev-root-token-id",
            ROOT_TOKEN,
        ]);
        command.args(["-dev-listen-address", &address, "-dev-tls-cert-dir"]).arg(sandbox.home());
        let process = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        let server = Self { sandbox, program, address, process };
        eventually(|| server.sh("vault read secret/config"))?;
        Ok(server)
    }

    /// With the variables that lead to the server as its root, and none of the user's own.
    pub fn aim(&self, mut command: Command) -> Command {
        let own = env::vars().map(|(name, _)| name).filter(|name| name.starts_with("VAULT_"));
        for name in own {
            command.env_remove(name);
        }
        command
            .env("VAULT_ADDR", format!("https://{}", self.address))
            .env("VAULT_TOKEN", ROOT_TOKEN);
        command.env("VAULT_CACERT", self.sandbox.home().join("vault-ca.pem")).env("no_proxy", "*");
        command
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.aim(self.sandbox.command());
        command.args(arguments);
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Result<Output> {
        self.sandbox.run(&mut self.command(arguments))
    }

    /// A script in the playbooks' folder, in which `vault` is Vault's own client.
    pub fn sh(&self, script: &str) -> Result<String> {
        let mut command = self.aim(self.sandbox.isolated("sh".as_ref()));
        command
            .args(["-euc", &format!("vault() {{ \"$0\" \"$@\"; }}\n{script}")])
            .arg(&self.program);
        let output = self.sandbox.run(&mut command)?;
        if output.exit == 0 { Ok(output.text.trim().into()) } else { Err(output.text.into()) }
    }

    /// How many requests for the path the audit log in `audit.log` has.
    pub fn requests(&self, path: &str) -> Result<usize> {
        let log = fs::read_to_string(self.sandbox.case().join("audit.log"))?;
        let entries =
            log.lines().filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok());
        Ok(entries
            .filter(|entry| entry["type"] == "request" && entry["request"]["path"] == path)
            .count())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
