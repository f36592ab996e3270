//! A cluster's API. One that a plan holds sends every write as a dry run, for the server to judge.

mod connection;
mod discovery;

use std::collections::HashMap;
use std::sync::Arc;

pub use connection::Connection;
use converge_host::read::Probe;
use converge_host::{Command, HostError, Output, Reader, Writer};
use converge_lang::json;
use discovery::escape;
pub use discovery::{Kind, NO_SUCH_KIND};
use parking_lot::Mutex;

use super::object;
use super::tool::{self, Tool};
use crate::containers::json::{Json, dump};
use crate::prelude::*;

pub const NOT_FOUND: &str = "NotFound";

/// The user's `kuberc` sets any flag that a command does not name.
const USUAL_OUTPUT: &str = "--output=";

#[derive(Clone)]
pub struct Api {
    host: Reader,
    writer: Option<Writer>,
    kubectl: Tool,
    /// What must come before each address that `kubectl --raw` is given.
    prefix: String,
    kinds: Arc<Mutex<HashMap<(String, String), Kind>>>,
    warnings: Arc<Mutex<Vec<String>>>,
}

/// Which objects of a kind. What is empty does not narrow it.
#[derive(Default)]
pub struct Search<'a> {
    pub namespace: &'a str,
    pub name: &'a str,
    pub labels: &'a [String],
    pub fields: &'a [String],
}

impl Api {
    fn new(task: &Task, kubectl: Tool, prefix: String) -> Self {
        let (kinds, warnings) = Default::default();
        Self { host: task.host.clone(), writer: None, kubectl, prefix, kinds, warnings }
    }

    /// The same API, with writes that last.
    pub fn writing(&self, host: Writer) -> Self {
        Self { host: Reader::clone(&host), writer: Some(host), ..self.clone() }
    }

    pub fn for_dry_run(&self) -> Self {
        Self { writer: None, ..self.clone() }
    }

    pub fn is_dry_run(&self) -> bool {
        self.writer.is_none()
    }

    /// What the server has warned of since this was last asked.
    pub fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut self.warnings.lock())
    }

    pub async fn get(&self, kind: &Kind, namespace: &str, name: &str) -> Result<Option<Value>> {
        match self.fetch(&kind.path(namespace, name)).await {
            Err(failure) if has_reason(&failure, NOT_FOUND) => Ok(None),
            found => found.map(Some),
        }
    }

    /// A name leaves the selectors out of it, as in Ansible.
    pub async fn search(&self, kind: &Kind, search: &Search<'_>) -> Result<Vec<Value>> {
        if !search.name.is_empty() {
            return Ok(Vec::from_iter(self.get(kind, search.namespace, search.name).await?));
        }
        let [labels, fields] = [search.labels, search.fields].map(|all| escape(&all.join(",")));
        let path = kind.path(search.namespace, "");
        let list =
            self.fetch(&format!("{path}?labelSelector={labels}&fieldSelector={fields}")).await?;
        let typed = |item: &Value| {
            let mut typed = map! { "apiVersion" => &kind.api_version, "kind" => &kind.name };
            typed.extend(item.as_map().cloned().unwrap_or_default());
            let typed = typed.into();
            object::hide_secret(&typed);
            typed
        };
        Ok(list.at("items").one_or_many().iter().map(typed).collect())
    }

    pub async fn create(&self, kind: &Kind, object: &Value) -> Result<Value> {
        self.send_raw("create", &kind.path(object::namespace(object), ""), object).await
    }

    pub async fn replace(&self, kind: &Kind, object: &Value) -> Result<Value> {
        self.send_raw("replace", &address(kind, object), object).await
    }

    pub async fn delete(&self, kind: &Kind, object: &Value, options: &Map) -> Result<Value> {
        let mut body = map! { "apiVersion" => "v1", "kind" => "DeleteOptions" };
        body.extend(options.clone());
        // A body makes the server ignore the options in the address.
        if self.is_dry_run() {
            body.set("dryRun", vec!["All"]);
        }
        self.send_raw("delete", &address(kind, object), &body.into()).await
    }

    /// `style` is `strategic` or `merge`.
    pub async fn patch(&self, kind: &Kind, object: &Value, style: &str) -> Result<Value> {
        let command = (self.writing_command("patch"))
            .option("--namespace", kind.is_namespaced.then(|| object::namespace(object)))
            .args(["--type", style, "--patch-file=/dev/stdin", "--"])
            .args([kind.argument().as_str(), object::name(object)]);
        self.send("patch", command, object).await
    }

    pub async fn apply(&self, object: &Value, options: Vec<String>) -> Result<Value> {
        let command = self.writing_command("apply").args(["--filename=-", "--validate=warn"]);
        self.send("apply", command.args(options), object).await
    }

    fn writing_command(&self, verb: &str) -> Command {
        (self.kubectl.base.clone().args([verb, "--output=json", "--show-managed-fields"]))
            .arg(if self.is_dry_run() { "--dry-run=server" } else { "--dry-run=none" })
    }

    async fn send_raw(&self, verb: &str, path: &str, body: &Value) -> Result<Value> {
        let query = if self.is_dry_run() { "?dryRun=All" } else { "" };
        let address = format!("--raw={}{path}{query}", self.prefix);
        let command =
            self.kubectl.base.clone().args([verb, &address, "--filename=-", USUAL_OUTPUT]);
        match self.send(verb, command.clone(), body).await {
            // Named only when `kuberc` sets it, since kubectl before 1.29 lacks the flag.
            Err(failure) if failure.message.contains("--interactive can not be used") => {
                self.send(verb, command.arg("--interactive=false"), body).await
            }
            sent => sent,
        }
    }

    async fn send(&self, verb: &str, command: Command, body: &Value) -> Result<Value> {
        let command = self.kubectl.fed(command, &dump(body.clone()));
        let output = match &self.writer {
            Some(writer) => writer.run(command).await?,
            None => self.host.read(Probe(command)).await?,
        };
        self.answer(&format!("{verb} object"), &output)
    }

    async fn fetch(&self, path: &str) -> Result<Value> {
        let address = format!("--raw={}{path}", self.prefix);
        let command = self.kubectl.command(["get", &address, USUAL_OUTPUT]);
        self.answer("retrieve requested object", &self.host.read(Probe(command)).await?)
    }

    fn answer(&self, action: &str, output: &Output) -> Result<Value> {
        tool::check_installed("kubectl", output)?;
        if !output.succeeded() {
            let complaint = output.complaint();
            let failure = Failure::new(format!("Failed to {action}: {complaint}"));
            return Err(failure.with("reason", reason_in(&complaint)));
        }
        let said = output.stderr_text();
        let warnings = said.lines().filter_map(|line| line.strip_prefix("Warning: "));
        self.warnings.lock().extend(warnings.map(str::to_owned));
        let answer =
            json::parse(&output.stdout_text()).ok().filter(|value| value.as_map().is_some());
        let answer = answer.ok_or_else(|| HostError::garbled("the cluster"))?;
        object::hide_secret(&answer);
        Ok(answer)
    }
}

fn address(kind: &Kind, object: &Value) -> String {
    kind.path(object::namespace(object), object::name(object))
}

/// The word in `Error from server (NotFound): ...`.
fn reason_in(complaint: &str) -> Option<&str> {
    let rest = complaint.lines().find_map(|line| line.strip_prefix("Error from server ("))?;
    Some(rest.split_once(')')?.0)
}

pub fn has_reason(failure: &Failure, reason: &str) -> bool {
    failure.values.get("reason").and_then(Value::as_str) == Some(reason)
}
