//! A source's options, and the programs that it names.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use converge_lang::template::Templar;
use converge_lang::{Diagnostic, Kind, Node, NodeMap, Result, Value, Warnings, json};

use crate::{paths, program};

pub(super) struct Source<'a> {
    pub plugin: &'a str,
    pub options: &'a NodeMap,
    pub path: &'a Path,
    pub templar: Templar,
    pub warnings: Warnings,
}

impl Source<'_> {
    pub fn given(&self, name: &str) -> Option<&Node> {
        self.options.get(name).filter(|node| !node.is_null())
    }

    /// It may be a template or a vault value.
    pub fn text(&self, name: &str) -> Result<Option<String>> {
        self.given(name).map(|node| self.text_of(node, name)).transpose()
    }

    pub fn text_of(&self, node: &Node, name: &str) -> Result<String> {
        match self.templar.render(node)? {
            Value::List(_) | Value::Map(_) => Err(node.mismatch(&format!("`{name}`"), "text")),
            value => Ok(value.to_string()),
        }
    }

    pub fn flag(&self, name: &str, default: bool) -> Result<bool> {
        let Some(node) = self.given(name) else { return Ok(default) };
        let flag = self.templar.render(node)?.to_flag();
        flag.ok_or_else(|| node.mismatch(&format!("`{name}`"), "a boolean"))
    }

    /// Gives the error the option's position.
    pub fn blame(&self, name: &str, error: Diagnostic) -> Diagnostic {
        match self.given(name) {
            Some(node) => error.at(&node.span),
            None => error,
        }
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(self.path)
    }

    /// The folders of `project_path`, from `base`, which is also the default.
    pub fn projects(&self, base: &Path) -> Result<Vec<PathBuf>> {
        let Some(given) = self.given("project_path") else { return Ok(vec![base.to_owned()]) };
        let folder = |node: &Node| {
            let path =
                paths::absolute(base, paths::expand_here(&self.text_of(node, "project_path")?));
            let missing = format!("the folder `{}` does not exist", path.display());
            path.is_dir()
                .then_some(path)
                .ok_or(Diagnostic::new(Kind::NotFound, missing).at(&node.span))
        };
        given.one_or_many().iter().map(folder).collect()
    }

    /// `binary_path`, or else the first of the usual programs that is installed.
    pub fn program(&self, usual: &[&str], base: &Path) -> Result<Command> {
        if let Some(given) = self.text("binary_path")? {
            let path = paths::expand_here(&given);
            return Ok(Command::new(if given.contains('/') { base.join(path) } else { path }));
        }
        let folders: Vec<_> =
            std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect();
        let is_installed =
            |name: &&&str| folders.iter().any(|folder| paths::is_executable(&folder.join(name)));
        usual.iter().find(is_installed).map(Command::new).ok_or_else(|| {
            Diagnostic::new(Kind::NotFound, format!("`{}` is not installed", usual[0]))
                .hint("put it on PATH, or name it in `binary_path`")
        })
    }
}

/// `Null` if it prints nothing. No error quotes what it prints, which holds secrets.
pub(super) fn ask_for_json(command: &mut Command) -> Result<Value> {
    let printed = program::output(command.stdin(Stdio::null()))?;
    parse_json(&printed, &format!("what `{}` printed", command.get_program().display()))
}

pub(super) fn parse_json(bytes: &[u8], what: &str) -> Result<Value> {
    if bytes.trim_ascii().is_empty() {
        return Ok(Value::Null);
    }
    let parsed = str::from_utf8(bytes).ok().and_then(|text| json::parse(text).ok());
    parsed.ok_or_else(|| Diagnostic::invalid(format!("{what} is not JSON")))
}

/// The items of a field that is a list. A field that is missing has none.
pub(super) fn items<'a>(value: &'a Value, field: &str) -> &'a [Value] {
    value.get(field).and_then(Value::as_list).unwrap_or_default()
}

/// A field as text. One that is missing is empty.
pub(super) fn field(value: &Value, name: &str) -> String {
    value.get(name).filter(|found| !found.is_null()).map(Value::to_string).unwrap_or_default()
}
