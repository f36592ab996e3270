//! `kubectl` or `helm`, pointed at a cluster with no credential in any process's arguments.

use converge_host::read::StatOf;
use converge_host::{Command, Output};
use converge_lang::secrets;

use crate::containers::json::{Json, dump};
use crate::prelude::*;

/// COMMAND...: runs it with the first line of the input as the topmost kubeconfig file.
const WITH_CONFIG: &str = r#"folder=$(_cv_scratch) || exit
trap 'rm -rf "$folder"' EXIT
IFS= read -r config && printf '%s\n' "$config" >"$folder/config" || exit
KUBECONFIG=$folder/config${KUBECONFIG:+:$KUBECONFIG} "$@""#;

const NOT_FOUND: i32 = 127;

#[derive(Clone)]
pub struct Tool {
    pub base: Command,
    /// A kubeconfig that exists only while a command runs.
    pub config: Option<Map>,
}

impl Tool {
    /// `kubeconfig` is a mapping, or the paths of files on the host with colons between them.
    pub async fn new(task: &Task, program: &str, kubeconfig: Option<&Value>) -> Result<Self> {
        let base = Command::new([program]).in_its_turn();
        match kubeconfig {
            None => Ok(Self { base, config: None }),
            Some(Value::Map(config)) => {
                let config = Value::Map(config.clone());
                for user in config.at("users").one_or_many() {
                    hide_credentials(user);
                }
                Ok(Self { base: base.env("KUBECONFIG", ""), config: config.as_map().cloned() })
            }
            Some(Value::Str(paths)) if !paths.contains('\n') => {
                Ok(Self { base: base.env("KUBECONFIG", files(task, paths).await?), config: None })
            }
            Some(_) => Err(Failure::at(
                "`kubeconfig` must be a path or a mapping; pass a file's text through `from_yaml`",
                &task.span,
            )),
        }
    }

    pub fn command<S: Into<String>>(&self, words: impl IntoIterator<Item = S>) -> Command {
        self.fed(self.base.clone().args(words), "")
    }

    /// Finishes a command that was built on `base`.
    pub fn fed(&self, command: Command, input: &str) -> Command {
        match &self.config {
            Some(config) => command
                .stdin(format!("{}\n{input}", dump(config.clone())))
                .through_script(WITH_CONFIG),
            None => command.stdin(input),
        }
    }
}

/// Both programs pass over a missing file, and would then try another cluster.
async fn files(task: &Task, paths: &str) -> Result<String> {
    let mut expanded = Vec::new();
    for path in paths.split(':').filter(|path| !path.is_empty()) {
        expanded.push(on_host(task, path).await?);
    }
    let found = task.host.read(Vec::from_iter(expanded.iter().map(StatOf::target))).await?;
    match found.iter().any(Option::is_some) {
        true => Ok(expanded.join(":")),
        false => Err(Failure::new(format!("the kubeconfig `{paths}` is not on the host"))),
    }
}

/// Where the host is the controller, a relative path may also name something in `files/`.
pub async fn on_host(task: &Task, path: &str) -> Result<String> {
    let path = HostPath::expand(&task.host, path).await?.0;
    let is_local = matches!(task.host.endpoint(), converge_host::Endpoint::Local(_));
    let found = is_local.then(|| task.controller.find("files", &path).ok()).flatten();
    Ok(found.map_or(path, |found| found.display().to_string()))
}

fn hide_credentials(user: &Value) {
    for key in ["token", "password", "client-key-data", "auth-provider.config"] {
        secrets::hide_value(user.at("user").at(key));
    }
}

/// A parameter, or else the variable `K8S_AUTH_NAME` on the host. Empty text is neither.
pub async fn setting(task: &Task, given: Option<&str>, name: &str) -> Result<Option<String>> {
    let found = match given {
        Some(given) => Some(given.to_owned()),
        None => task.host.variable(&format!("K8S_AUTH_{name}")).await?,
    };
    Ok(found.filter(|text| !text.is_empty()))
}

/// As [`setting`], for `kubeconfig`.
pub async fn kubeconfig(task: &Task, given: Option<&Value>) -> Result<Option<Value>> {
    match given.filter(|given| given.as_str().is_none()) {
        Some(mapping) => Ok(Some(mapping.clone())),
        None => {
            Ok(setting(task, given.and_then(Value::as_str), "KUBECONFIG").await?.map(Value::from))
        }
    }
}

/// As [`setting`], for `validate_certs`.
pub async fn skips_verification(task: &Task, given: Option<bool>) -> Result<bool> {
    let given = given.map(|flag| flag.to_string());
    let found = setting(task, given.as_deref(), "VERIFY_SSL").await?;
    Ok(found.and_then(|text| Value::from(text).to_flag()) == Some(false))
}

pub fn check_installed(program: &str, output: &Output) -> Result<()> {
    match output.status {
        NOT_FOUND => Err(Failure::new(format!(
            "`{program}` is not on the host: install it, or add its folder to `PATH` with `environment`"
        ))),
        _ => Ok(()),
    }
}
