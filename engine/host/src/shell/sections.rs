//! Several scripts as one request, each with an output of its own.

use std::fmt::Write;

use super::reply::{END, Reply};
use crate::Output;

#[derive(Default)]
pub(crate) struct Sections {
    pub main: Vec<String>,
    /// These run meanwhile, in a second lane. Each ends in a subshell.
    pub aside: Vec<String>,
}

impl Sections {
    pub fn of<S: Into<String>>(scripts: impl IntoIterator<Item = S>) -> Self {
        Self { main: scripts.into_iter().map(Into::into).collect(), aside: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.main.len() + self.aside.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn has_nul(&self) -> bool {
        self.main.iter().chain(&self.aside).any(|script| script.contains('\0'))
    }

    /// The second lane's output waits in a pipe until the first has ended. There is only one such
    /// pipe, so each script's stderr follows its stdout there.
    pub fn source(&self) -> String {
        let (mut main, mut aside) = (String::new(), String::new());
        for script in &self.main {
            _ = write!(main, "{{ {script}\n}} </dev/null; _cv_mark_both $?; ");
        }
        for script in &self.aside {
            _ = write!(aside, "_cv_error=$( {script} 2>&1 >&3 3>&- ); _cv_mark_aside $?; ");
        }
        if !aside.is_empty() {
            main = format!("{{ {aside}}} 3>&1 </dev/null | {{ {main}exec cat; }}; ");
        }
        format!("{main}_cv_mark_both {END}")
    }

    /// Takes one output for each script from a complete reply, those of `main` first.
    pub fn outputs(&self, reply: &mut Reply) -> Option<Vec<Output>> {
        let mut outputs = reply.take_sections();
        let mut aside = outputs.split_off(self.main.len().min(outputs.len())).into_iter();
        while let (Some(output), Some(errors)) = (aside.next(), aside.next()) {
            outputs.push(Output { stderr: errors.stdout, ..output });
        }
        Some(outputs).filter(|outputs| outputs.len() == self.len())
    }
}
