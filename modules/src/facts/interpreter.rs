//! `discovered_interpreter_python`: the Python that a module would run on, where none is named.

use converge_host::read::{Access, Program};

use crate::prelude::*;

/// Asks where each candidate is, and starts none.
pub struct Discovery(Vec<String>);

impl Discovery {
    pub fn new(task: &Task) -> Result<Self> {
        let is_wanted = task.controller.python_interpreter()?.starts_with("auto");
        Ok(Self(if is_wanted { task.python_candidates()? } else { Vec::new() }))
    }

    pub fn query(&self) -> Vec<(Option<Program>, Option<Access>)> {
        let look_for = |name: &String| match name.contains('/') {
            true => (None, Some(Access(name.clone()))),
            false => (Some(Program(name.clone())), None),
        };
        self.0.iter().map(look_for).collect()
    }

    /// Empty if there is none.
    pub fn facts(
        &self,
        answers: Vec<(Option<Option<String>>, Option<converge_host::read::Permissions>)>,
    ) -> Map {
        let path = self.0.iter().zip(answers).find_map(|(name, (found, access))| {
            found.flatten().or(access.filter(|it| it.executable).map(|_| name.clone()))
        });
        path.map(|path| ("discovered_interpreter_python", path)).into_iter().collect()
    }
}
