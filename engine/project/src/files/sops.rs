//! Files that SOPS encrypted, read through the `sops` program.

use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use converge_lang::{Diagnostic, Node, NodeMap, Result, SourceFile, json, secrets};

use crate::{Settings, program};

#[derive(Clone)]
pub struct Sops {
    pub program: String,
    pub environment: Vec<(String, String)>,
}

pub fn is_encrypted(vars: &NodeMap) -> bool {
    vars.get("sops").and_then(Node::as_map).is_some_and(|about| about.contains("mac"))
}

impl Sops {
    pub fn new(settings: &Settings) -> Self {
        let environment = settings.sops_environment.clone();
        Self { program: settings.sops_binary.clone(), environment }
    }

    pub fn decrypt(&self, path: &Path, flags: &[String]) -> Result<Vec<u8>> {
        let mut command = Command::new(&self.program);
        command.envs(self.environment.iter().cloned()).args(flags).arg("--decrypt").arg(path);
        program::output(&mut command)
            .inspect(|plain| secrets::hide_document(plain))
            .map_err(|error| error.hint(format!("`{}` is encrypted with SOPS", path.display())))
    }

    pub fn vars(&self, path: &Path) -> Result<Arc<NodeMap>> {
        // JSON is YAML too, and asking for it keeps a quoted `yes` a string.
        let flags = ["--input-type", "yaml", "--output-type", "json"].map(String::from);
        let is_json = path.extension().is_some_and(|extension| extension == "json");
        let plain = self.decrypt(path, &flags[if is_json { 2 } else { 0 }..])?;
        let not_json = |_| Diagnostic::invalid("`sops` did not print JSON");
        let source = SourceFile::secret(path, String::from_utf8_lossy(&plain));
        json::parse_source(&source).map_err(not_json)?.expect_map("a file of variables")
    }
}
