//! The `template` module.

use std::os::unix::fs::MetadataExt;

use converge_lang::charset::Charset;
use converge_lang::template::FileOptions;

use super::common::{FileContent, Mode, local, paths};
use super::copy::{Original, Placement};
use crate::prelude::*;

/// Renders a Jinja template and writes the result to the host.
#[derive(Params)]
#[module(name = "ansible.builtin.template")]
#[module(prefetchable)]
#[module(returns(
    "dest",
    "src",
    "checksum",
    "md5sum",
    "backup_file",
    "state",
    "owner",
    "group",
    "uid",
    "gid",
    "mode",
    "size"
))]
#[module(domain = &domains::FILES, on_router = OnRouter::Controller)]
pub struct Template {
    /// A file in `templates/`.
    #[param(sought_in = "templates")]
    src: String,
    #[param(flatten)]
    syntax: TemplateSyntax,
    /// What opens a comment.
    #[param(default = "{#")]
    comment_start_string: String,
    /// What closes a comment.
    #[param(default = "#}")]
    comment_end_string: String,
    /// The line end of the result.
    #[param(default = "\\n")]
    newline_sequence: LineEnd,
    /// The character set of the result.
    #[param(default = "utf-8")]
    output_encoding: String,
    /// A template is always on the controller.
    #[param(ignored)]
    _remote_src: bool,
    /// A template is one file, and a link to it is always followed.
    #[param(ignored)]
    _local_follow: bool,
    /// To remove a file, use the `file` module.
    #[param(refused)]
    _state: Option<String>,
    #[param(flatten)]
    placement: Placement,
}

#[derive(Params)]
pub struct TemplateSyntax {
    /// What opens a statement.
    #[param(default = "{%")]
    block_start_string: String,
    /// What closes a statement.
    #[param(default = "%}")]
    block_end_string: String,
    /// What opens an expression.
    #[param(default = "{{")]
    variable_start_string: String,
    /// What closes an expression.
    #[param(default = "}}")]
    variable_end_string: String,
    /// Drop the line end that follows a statement.
    #[param(default = "true")]
    trim_blocks: bool,
    /// Drop the indentation before a statement.
    lstrip_blocks: bool,
}

impl TemplateSyntax {
    pub fn options(&self) -> FileOptions {
        FileOptions {
            block_start_string: self.block_start_string.clone(),
            block_end_string: self.block_end_string.clone(),
            variable_start_string: self.variable_start_string.clone(),
            variable_end_string: self.variable_end_string.clone(),
            trim_blocks: self.trim_blocks,
            lstrip_blocks: self.lstrip_blocks,
            ..FileOptions::default()
        }
    }
}

#[derive(Choice, Clone, Copy)]
enum LineEnd {
    #[choice("\\n", "\n")]
    Unix,
    #[choice("\\r", "\r")]
    Classic,
    #[choice("\\r\\n", "\r\n")]
    Windows,
}

impl Module for Template {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let path = task.controller.find("templates", &self.src)?;
        let variables = task.controller.template_variables(&self.src, &path, &self.placement.dest);
        let text = task.render(&path, variables, &self.options())?;
        let mode = match self.placement.attributes.mode {
            Some(Mode::Preserve) => local::blocking(&path, |path| path.metadata()).await?.mode(),
            _ => 0,
        };
        let (name, src) = (Some(paths::name(&self.src).into()), Some(path.display().to_string()));
        self.placement.place(task, Original { content: self.encode(&text)?, mode, name, src }).await
    }
}

impl Template {
    fn options(&self) -> FileOptions {
        let newline_sequence = match self.newline_sequence {
            LineEnd::Unix => "\n",
            LineEnd::Classic => "\r",
            LineEnd::Windows => "\r\n",
        };
        FileOptions {
            comment_start_string: self.comment_start_string.clone(),
            comment_end_string: self.comment_end_string.clone(),
            newline_sequence: newline_sequence.into(),
            ..self.syntax.options()
        }
    }

    fn encode(&self, text: &str) -> Result<FileContent> {
        let name = if self.output_encoding.is_empty() { "utf-8" } else { &self.output_encoding };
        let lacking = || Failure::new(format!("the result has a character that {name} lacks"));
        Charset::named(name)?.encode(text).map(FileContent::bytes).ok_or_else(lacking)
    }
}
