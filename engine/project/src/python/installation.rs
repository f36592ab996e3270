//! Finding the user's own ansible-core. converge ships none of it.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use converge_lang::Result;

use super::{Python, unsupported};
use crate::{paths, program};

/// With `-c` the current folder would come first, and a project's `collections` hide Python's own.
const PROLOGUE: &str = "import sys; sys.path[:] = filter(None, sys.path); exec(sys.argv.pop(1))";
const FIND_CORE: &str = "import importlib.util as u; s = u.find_spec('ansible'); print(s.origin if s and s.origin else '')";

/// The folders that Ansibles are installed under. converge under the same name is no script.
pub fn ansible_prefix(search_path: &str) -> impl Iterator<Item = PathBuf> {
    let programs = std::env::split_paths(search_path)
        .filter_map(|folder| folder.join("ansible-doc").canonicalize().ok());
    let is_compiled = |program: &PathBuf| {
        let mut start = [0; 2];
        File::open(program).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && start != *b"#!"
    };
    programs
        .filter(move |it| !is_compiled(it))
        .filter_map(|program| Some(program.parent()?.parent()?.to_owned()))
}

impl<'a> Python<'a> {
    fn interpreter(self) -> PathBuf {
        let search_path = std::env::var("PATH").unwrap_or_default();
        let beside_ansible = || {
            let prefix = ansible_prefix(&search_path).next()?;
            let script =
                std::fs::read_to_string(prefix.join("bin/ansible-doc")).unwrap_or_default();
            let named = script.strip_prefix("#!").and_then(|line| line.split_whitespace().next());
            let named = named.filter(|program| program.contains("python")).map(PathBuf::from);
            named
                .into_iter()
                .chain([prefix.join("bin/python3")])
                .find(|program| paths::is_executable(program))
        };
        self.settings.python.clone().or_else(beside_ansible).unwrap_or_else(|| "python3".into())
    }

    /// Whether there is an ansible-core that may be used.
    pub(crate) fn has_core(self) -> bool {
        !self.settings.native_only && self.core("").is_ok()
    }

    /// One of ansible-core's own commands, such as `ansible-doc`.
    pub fn tool(self, name: &str) -> Result<Command> {
        self.core(&format!("`{name}`"))?;
        let module = name.replace("ansible-", "ansible.cli.");
        let source = format!("from {module} import main; sys.argv[0] = '{name}'; main()");
        let mut command = self.command(&source);
        command.stdin(Stdio::inherit());
        Ok(command)
    }

    pub(super) fn command(self, source: &str) -> Command {
        let mut command = Command::new(self.interpreter());
        command.args(["-c", PROLOGUE, source]).stdin(Stdio::null());
        command
    }

    /// The folder of the package `ansible`, for `what`, which is such as "the module `x`".
    pub(super) fn core(self, what: &str) -> Result<&'a Path> {
        let found = self.state().core.get_or_init(|| {
            let printed = program::output(&mut self.command(FIND_CORE))?;
            let package =
                Path::new(String::from_utf8_lossy(&printed).trim()).parent().map(Path::to_owned);
            let missing = || unsupported(format!("`{}` has none", self.interpreter().display()));
            package.filter(|package| package.join("module_utils").is_dir()).ok_or_else(missing)
        });
        found.as_deref().map_err(|error| {
            unsupported(format!("{what} needs ansible-core on this machine: {}", error.message))
                .hint("install it with `pipx install ansible-core` or `apt install ansible-core`")
                .hint("if it is in a virtual environment, set CONVERGE_PYTHON to that one's `bin/python3`")
        })
    }
}
