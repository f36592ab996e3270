//! Which Python a host is to use, and starting a program with it in the shell's place.

use converge_contract::{Result, Task};
use converge_host::{Command, Output};

const LAUNCH: &str = r#"_cv_folder=$(_cv_scratch -x 2>/dev/null || _cv_scratch) || exit
printf %s "$1" >"$_cv_folder/start.sh" && printf %s "$2" >"$_cv_folder/serve.py" || exit
shift 2
exec /bin/sh "$_cv_folder/start.sh" "$_cv_folder" "$_cv_marker" "$@""#;
const NO_INTERPRETER: i32 = 127;

pub struct Interpreter {
    /// What `ansible_python_interpreter` names, unless it asks for a search.
    pub(crate) named: Option<String>,
    candidates: Vec<String>,
}

impl Interpreter {
    pub fn of(task: &Task) -> Result<Self> {
        let named = Some(task.controller.python_interpreter()?);
        let named = named.filter(|name| !name.starts_with("auto"));
        Ok(Self { named, candidates: task.python_candidates()? })
    }

    /// The program lies in a private folder, which it must remove at its end.
    pub fn launch(&self, source: &str) -> Command {
        let command = Command::script(LAUNCH).args([include_str!("start.sh"), source]);
        match &self.named {
            Some(named) => command.arg(named),
            None => command.args(&self.candidates),
        }
    }

    /// Whether that is why a launch has failed.
    pub fn is_missing(refusal: &Output) -> bool {
        refusal.status == NO_INTERPRETER
    }
}
