//! A case's file: what its author wrote, and then what was recorded of a lab host.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use converge_contract::{Declaration, registry};
use converge_fake::{Fake, Files, Script, Scripted, Tree};
use converge_lang::warnings::{LegacyForms, Warnings};
use converge_lang::{Node, NodeMap, SourceFile, yaml};
use converge_test_support::{Result, repository_path};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

pub const FOLDER: &str = "modules/tests/fake/cases";
const DIVIDER: &str = "--- # Recorded from the lab host, and never edited.\n";
const LARGEST_RECORDING: usize = 100_000;
/// What every host has, unless its case says otherwise.
const USUAL_FILES: &str = r#"
/etc/passwd: "root:x:0:0:root:/root:/bin/bash\napp:x:1000:1000::/home/app:/bin/sh\n"
/etc/group: "root:x:0:\napp:x:1000:\n"
/root: {kind: Directory, mode: "700"}
/srv: {kind: Directory}
/tmp: {kind: Directory, mode: "1777"}
"#;

pub struct Case {
    pub path: PathBuf,
    written: String,
    pub lab: Option<LabHost>,
    files: Files,
    pub project: BTreeMap<String, String>,
    pub variables: NodeMap,
    pub tasks: Vec<CaseTask>,
    recording: Recording,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    lab: Option<LabHost>,
    #[serde(default)]
    files: Files,
    #[serde(default)]
    project: BTreeMap<String, String>,
    /// These two are read as a playbook is.
    #[serde(default, rename = "vars")]
    _vars: IgnoredAny,
    #[serde(rename = "tasks")]
    _tasks: IgnoredAny,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LabHost {
    pub image: Option<String>,
    pub vm: bool,
    /// Paths of the repository, which the host gets in `/lab`.
    pub copy: Vec<String>,
    /// Those of `make test-slow`, which it gets in `/usr/local/bin`.
    pub programs: Vec<String>,
    pub setup: String,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Recording {
    pub files: Files,
    pub commands: Vec<Scripted>,
}

#[derive(Clone)]
pub struct CaseTask {
    pub title: String,
    pub module: &'static Declaration,
    pub arguments: Node,
}

impl Case {
    pub fn load(family: &str, module: &str) -> Result<Self> {
        let path = path(family, module);
        let text = fs::read_to_string(&path)
            .map_err(|error| format!("every module needs a case: {}: {error}", path.display()))?;
        let (written, recorded) = text.split_once(DIVIDER).unwrap_or((&text, ""));
        let Written { lab, files, project, .. } = serde_yaml::from_str(written)?;
        let recording = serde_yaml::from_str::<Option<_>>(recorded)?.unwrap_or_default();
        let warnings = Warnings::collected(LegacyForms::Refuse).0;
        let whole =
            yaml::parse(&SourceFile::new(&path, written), &warnings)?.expect_map("a case")?;
        let variables = whole.get("vars").and_then(Node::as_map).as_deref().cloned();
        let tasks = tasks(&whole.get("tasks").and_then(Node::as_list).unwrap_or_default())?;
        if !tasks.iter().any(|task| task.module.short_name() == module) {
            return Err(format!("no task of the case calls `{module}`").into());
        }
        let (written, variables) = (written.to_owned(), variables.unwrap_or_default());
        Ok(Self { path, written, lab, files, project, variables, tasks, recording })
    }

    pub fn fake(&self) -> Result<Fake> {
        let mut tree = Tree::default();
        for files in [&serde_yaml::from_str(USUAL_FILES)?, &self.files, &self.recording.files] {
            tree.put_all(files);
        }
        Ok(Fake::new(tree, Script::new(self.recording.commands.clone())))
    }

    pub fn save(&self, recording: &Recording) -> Result {
        let recorded = serde_yaml::to_string(recording)?;
        if recorded.len() > LARGEST_RECORDING {
            return Err(
                "the recording is too large: have `setup` shorten what the module reads".into()
            );
        }
        Ok(fs::write(&self.path, format!("{}{DIVIDER}{recorded}", self.written))?)
    }
}

pub fn path(family: &str, module: &str) -> PathBuf {
    repository_path(FOLDER).join(format!("{family}/{module}.yaml"))
}

/// The word `again` repeats the task before it.
fn tasks(written: &[Node]) -> Result<Vec<CaseTask>> {
    let mut tasks: Vec<CaseTask> = Vec::new();
    for node in written {
        if let Some(last) = tasks.last().filter(|_| node.as_str() == Some("again")) {
            tasks.push(CaseTask { title: "again".into(), ..last.clone() });
            continue;
        }
        let task = node.expect_map("a task")?;
        let [(name, arguments)] = Vec::from_iter(task.entries())[..] else {
            return Err("a task is a module's name with its arguments, and nothing else".into());
        };
        let name = name.expect_str("a module's name")?;
        let module = registry::find(name).ok_or(format!("there is no module `{name}`"))?;
        let title = format!("{name}: {}", crate::report::json(&arguments.unrendered()));
        tasks.push(CaseTask { title, module, arguments: arguments.clone() });
    }
    Ok(tasks)
}
