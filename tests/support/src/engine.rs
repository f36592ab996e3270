//! The program that runs the cases: converge, or real Ansible.

use std::env;
use std::path::{self, Path, PathBuf};

use crate::Result;

#[derive(Clone)]
pub struct Engine {
    pub(crate) program: PathBuf,
    pub(crate) is_ansible: bool,
    /// Whether results are written to `expected.json` rather than compared with it.
    pub(crate) records: bool,
}

impl Engine {
    pub fn converge(program: &str) -> Self {
        Self { program: program.into(), is_ansible: false, records: false }
    }

    pub fn program(&self) -> &Path {
        &self.program
    }

    /// Real Ansible if the environment names it, and otherwise converge.
    pub fn chosen(converge: &str) -> Result<Self> {
        Ok(Self::reference()?.unwrap_or_else(|| Self::converge(converge)))
    }

    /// The `ansible-playbook` that `RECORD_WITH` or `COMPARE_WITH` names.
    pub fn reference() -> Result<Option<Self>> {
        for (variable, records) in [("RECORD_WITH", true), ("COMPARE_WITH", false)] {
            let Some(program) = env::var_os(variable) else { continue };
            // Cases run from another folder, so a relative path would be lost.
            let program = path::absolute(program)?;
            if !program.is_file() {
                return Err(format!("{variable}: {} is not a file", program.display()).into());
            }
            return Ok(Some(Self { program, is_ansible: true, records }));
        }
        Ok(None)
    }
}
