//! The controller's side of a case: a scratch folder with its `project` files.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use converge_contract::{Controller, Declaration, Prompt};
use converge_host::Account;
use converge_host::ssh::SshOptions;
use converge_lang::warnings::{LegacyForms, Warnings};
use converge_lang::{Diagnostic, NodeMap, Result, SourceFile, source, yaml};
use futures::FutureExt;
use futures::future::{BoxFuture, ready};
use tempfile::TempDir;

pub struct Project(TempDir);

impl Project {
    pub fn new(files: &BTreeMap<String, String>) -> std::io::Result<Self> {
        // Commands and results name it, so it does not follow TMPDIR.
        let folder = tempfile::Builder::new().prefix("project-").tempdir_in("/tmp")?;
        for (name, content) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.with_file_name(""))?;
            fs::write(path, content)?;
        }
        Ok(Self(folder))
    }

    pub fn files(&self) -> BTreeMap<PathBuf, String> {
        let paths = glob::glob(&format!("{}/**/*", self.0.path().display())).into_iter().flatten();
        let with_text = |path: PathBuf| Some((path.clone(), fs::read_to_string(path).ok()?));
        paths.flatten().filter_map(with_text).collect()
    }
}

pub fn ssh_options(host: &str) -> SshOptions {
    SshOptions {
        host: host.into(),
        port: None,
        user: Some("root".into()),
        password: None,
        private_key_file: None,
        private_key: None,
        passphrase: None,
        executable: None,
        host_key_checking: false,
        timeout: Duration::from_secs(30),
        retries: 0,
        arguments: vec!["-F /dev/null".into()],
    }
}

impl Controller for Project {
    fn find(&self, _subfolder: &str, name: &str) -> Result<PathBuf> {
        let path = Some(self.0.path().join(name)).filter(|path| path.exists());
        path.ok_or_else(|| Diagnostic::invalid(format!("the project has no `{name}`")))
    }

    fn playbook_dir(&self) -> &Path {
        self.0.path()
    }

    fn read(&self, path: &Path) -> Result<Arc<[u8]>> {
        Ok(source::read_bytes(path)?.into())
    }

    fn template(&self, path: &Path) -> Result<Arc<SourceFile>> {
        Ok(SourceFile::new(path, source::decode_template(path, &self.read(path)?)?))
    }

    fn variables(&self, path: &Path) -> Result<Arc<NodeMap>> {
        let warnings = Warnings::collected(LegacyForms::Refuse).0;
        yaml::parse(&self.template(path)?, &warnings)?.expect_map("a file of variables")
    }

    fn template_variables(&self, _name: &str, _path: &Path, _destination: &str) -> NodeMap {
        NodeMap::new()
    }

    fn module_defaults(&self, _module: &Declaration) -> Result<NodeMap> {
        Ok(NodeMap::new())
    }

    fn python_interpreter(&self) -> Result<String> {
        Ok("auto".into())
    }

    fn forbids_syslog(&self) -> bool {
        false
    }

    fn becoming(&self, user: &str) -> Result<Account> {
        let refusal = || Diagnostic::invalid("a fake host has no login but root's");
        (user == "root").then_some(Account::Login).ok_or_else(refusal)
    }

    fn ssh_options(&self) -> Result<SshOptions> {
        Ok(ssh_options("target"))
    }

    fn prompt(&self, _prompt: Prompt) -> BoxFuture<'_, Option<String>> {
        ready(None).boxed()
    }
}
