//! The commands of Ansible that an installed ansible-core answers itself.

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::Path;

use converge_lang::Diagnostic;

use crate::arguments::ProjectArgs;
use crate::context::Context;
use crate::exit::Outcome;
use crate::program::Invocation;

/// What `ansible-galaxy` does for authors.
const GALAXY_ACTIONS: [&str; 3] = ["build", "init", "publish"];

pub(crate) struct Handover {
    tool: &'static str,
    arguments: Vec<OsString>,
}

impl Handover {
    pub fn of(words: &[OsString]) -> Option<Self> {
        let (program, arguments) = words.split_first()?;
        let tool = match Path::new(program).file_name()?.to_str()? {
            "ansible-config" => "ansible-config",
            "ansible-doc" => "ansible-doc",
            "ansible-galaxy" => {
                let mut names = arguments.iter().filter_map(|word| word.to_str());
                let action = names.find(|word| {
                    !word.starts_with('-') && !["role", "collection"].contains(word)
                })?;
                GALAXY_ACTIONS.contains(&action).then_some("ansible-galaxy")?
            }
            _ => return None,
        };
        Some(Self { tool, arguments: arguments.to_vec() })
    }

    /// Returns only if it fails.
    pub fn run(&self, invocation: &Invocation) -> Outcome {
        // Ansible has its own opinion of the settings.
        let context = Context::with_warnings(invocation, &ProjectArgs::default(), drop)?;
        let project =
            context.project_with(&ProjectArgs::default(), Default::default(), |files| files)?;
        let error = project.python().tool(self.tool)?.args(&self.arguments).exec();
        Err(Diagnostic::invalid(format!("cannot start Python for `{}`: {error}", self.tool)).into())
    }
}
