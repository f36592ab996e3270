use std::path::{Path, PathBuf};

use converge_lang::regex::{Flags, Regex};
use converge_lang::{Diagnostic, Node, NodeMap};

use crate::prelude::*;
use converge_contract::Update;

/// Loads variables from a file, or from the files in a folder, for the rest of the run.
#[derive(Params)]
#[module(
    name = "ansible.builtin.include_vars",
    free_form = "file",
    on_controller,
    returns("ansible_facts", "ansible_included_var_files")
)]
#[params(
    one_of("file", "dir"),
    exclusive("file", "dir"),
    exclusive("file", "depth"),
    exclusive("file", "files_matching"),
    exclusive("file", "ignore_files"),
    exclusive("file", "extensions"),
    exclusive("file", "ignore_unknown_extensions")
)]
#[module(sets = Sets::VariablesOfFile, returns_secrets)]
pub struct IncludeVars {
    /// The file, looked for in `vars/`.
    #[param(sought_in = "vars")]
    file: Option<String>,
    /// A folder whose files are loaded in order of name, before those of its own folders.
    dir: Option<String>,
    /// Put everything into one variable of this name.
    name: Option<String>,
    /// How many levels of `dir` to read; 0 reads all.
    #[param(default = "0")]
    depth: u32,
    /// A regular expression that the files' names must contain.
    files_matching: Option<String>,
    /// Regular expressions for the ends of names to leave out.
    ignore_files: Vec<String>,
    /// The extensions that the files may have.
    #[param(default = "yaml,yml,json")]
    extensions: Vec<String>,
    /// Pass over files with other extensions, instead of failing.
    ignore_unknown_extensions: bool,
    /// Whether mappings are merged into those that the host has already.
    hash_behaviour: Option<HashBehaviour>,
}

#[derive(Choice, PartialEq)]
enum HashBehaviour {
    Replace,
    Merge,
}

impl Module for IncludeVars {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let (nodes, files) = self.load(task).map_err(|error| {
            let message = error.message.clone();
            Failure::from(error.at(&task.span))
                .with("message", message)
                .with_outcome(listing(&NodeMap::new(), &[]))
        })?;
        let mut outcome = listing(&nodes, &files);
        let merge = self.hash_behaviour.map(|behaviour| behaviour == HashBehaviour::Merge);
        outcome.updates.push(Update::IncludedVariables { nodes, merge });
        Ok(outcome.into())
    }
}

fn listing(nodes: &NodeMap, files: &[PathBuf]) -> Outcome {
    let files: Value = files.iter().map(|path| path.display().to_string()).collect();
    Outcome::new(
        map! { "ansible_facts" => nodes.unrendered(), "ansible_included_var_files" => files },
    )
}

impl IncludeVars {
    fn load(&self, task: &Task) -> converge_lang::Result<(NodeMap, Vec<PathBuf>)> {
        let find = |name: &str| task.controller.find("vars", name.trim_end_matches('\n'));
        let files = match &self.dir {
            Some(folder) => self.files_below(find(folder)?, task)?,
            None => vec![find(self.file.as_deref().unwrap_or_default())?],
        };
        let mut nodes = NodeMap::new();
        for path in &files {
            nodes.update(&*task.controller.variables(path)?);
        }
        if let Some(name) = self.name.as_ref().filter(|name| !name.is_empty()) {
            let inner = Node::map(std::mem::take(&mut nodes), &task.span);
            nodes.set(name, inner);
        }
        Ok((nodes, files))
    }

    fn files_below(&self, root: PathBuf, task: &Task) -> converge_lang::Result<Vec<PathBuf>> {
        // A role's own `vars/main.yml` is loaded already, at a lower precedence.
        let role = task.templar.variable("role_path")?;
        let role_main = role.map(|role| Path::new(&role.to_string()).join("vars/main.yml"));
        let (mut found, mut waiting) = (Vec::new(), vec![(root, 1)]);
        while let Some((folder, level)) = waiting.pop() {
            let (folders, files): (Vec<_>, Vec<_>) =
                entries(&folder)?.into_iter().partition(|path| path.is_dir());
            for file in files {
                if Some(&file) != role_main.as_ref() && self.wants(&file)? {
                    found.push(file);
                }
            }
            let deeper = folders.into_iter().filter(|f| level != self.depth && !leads_back(f));
            waiting.extend(deeper.rev().map(|folder| (folder, level + 1)));
        }
        Ok(found)
    }

    fn wants(&self, file: &Path) -> converge_lang::Result<bool> {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let has = |pattern: &str| Regex::new(pattern, Flags::NONE)?.is_found(&name);
        if !has(self.files_matching.as_deref().unwrap_or_default())? {
            return Ok(false);
        }
        for pattern in self.ignore_files.iter().flat_map(|text| text.split_whitespace()) {
            if has(&format!("{pattern}$"))? {
                return Ok(false);
            }
        }
        let extension = file.extension().unwrap_or_default().to_string_lossy();
        let is_known = self.extensions.iter().any(|known| *known == extension);
        if is_known || self.ignore_unknown_extensions {
            return Ok(is_known);
        }
        let (file, known) = (file.display(), self.extensions.join(", "));
        Err(Diagnostic::invalid(format!("'{file}' does not have a valid extension: {known}"))
            .hint("set `ignore_unknown_extensions: true` to pass over such files"))
    }
}

/// Whether it is a link to a folder that it lies in.
fn leads_back(folder: &Path) -> bool {
    let real = folder.canonicalize().ok();
    folder.is_symlink() && folder.ancestors().skip(1).any(|above| above.canonicalize().ok() == real)
}

fn entries(folder: &Path) -> converge_lang::Result<Vec<PathBuf>> {
    let listed = folder.read_dir().and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<_> = listed.map_err(|error| Diagnostic::io("list", folder, &error))?;
    paths.sort();
    Ok(paths)
}
