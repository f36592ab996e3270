//! A state tree in a sandbox, and `converge salt` on it.

use std::fs;

use converge_test_support::{Engine, Output, Result, Sandbox};

use crate::CONVERGE;

pub struct Tree(pub Sandbox);

impl Tree {
    pub fn new(files: &[(&str, &str)]) -> Result<Self> {
        let empty = tempfile::tempdir()?;
        let tree = Self(Sandbox::new(&Engine::converge(CONVERGE), empty.path())?);
        let usual = [("etc/minion", "file_roots: {base: [salt]}\npillar_roots: {base: [pillar]}")];
        usual.iter().chain(files).try_for_each(|(name, text)| tree.write(name, text))?;
        Ok(tree)
    }

    pub fn write(&self, name: &str, text: &str) -> Result {
        let path = self.0.case().join(name);
        fs::create_dir_all(path.parent().ok_or("no folder")?)?;
        Ok(fs::write(path, text.replace("<OUT>", &self.0.out().to_string_lossy()))?)
    }

    pub fn converge(&self, line: &str) -> Result<Output> {
        self.0.run(self.0.command().args(shlex::split(line).ok_or("bad quotes")?))
    }

    /// Fails unless `converge salt` exits so and says all of `words`.
    pub fn expect(&self, line: &str, exit: i32, words: &[&str]) -> Result<String> {
        let output = self.converge(&format!("salt -c etc {line}"))?;
        match words.iter().find(|words| !output.text.contains(**words)) {
            None if output.exit == exit => Ok(output.text),
            missing => Err(format!(
                "`{line}` exits with {} and lacks {missing:?}:\n{}",
                output.exit, output.text
            )
            .into()),
        }
    }
}
