//! The delimiters and white-space rules of a template, and the `#jinja2:` line that changes them.

use minijinja::syntax::SyntaxConfig;

use super::compile::string_literal;
use crate::{Diagnostic, Kind, Result, Value, json};

const HEADER: &str = "#jinja2:";

/// How a template file is read. A `#jinja2:` first line overrides these.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FileOptions {
    pub block_start_string: String,
    pub block_end_string: String,
    pub variable_start_string: String,
    pub variable_end_string: String,
    pub comment_start_string: String,
    pub comment_end_string: String,
    pub line_statement_prefix: Option<String>,
    pub line_comment_prefix: Option<String>,
    pub trim_blocks: bool,
    pub lstrip_blocks: bool,
    pub keep_trailing_newline: bool,
    /// The characters themselves: `"\n"`, `"\r\n"` or `"\r"`.
    pub newline_sequence: String,
}

impl Default for FileOptions {
    fn default() -> Self {
        Self {
            block_start_string: "{%".into(),
            block_end_string: "%}".into(),
            variable_start_string: "{{".into(),
            variable_end_string: "}}".into(),
            comment_start_string: "{#".into(),
            comment_end_string: "#}".into(),
            line_statement_prefix: None,
            line_comment_prefix: None,
            trim_blocks: true,
            lstrip_blocks: false,
            keep_trailing_newline: false,
            newline_sequence: "\n".into(),
        }
    }
}

pub fn has_header(text: &str) -> bool {
    text.starts_with(HEADER)
}

fn invalid(message: String) -> Diagnostic {
    Diagnostic::new(Kind::Syntax, message)
}

impl FileOptions {
    /// Whether Jinja would find anything to do. Other text is kept byte for byte.
    pub(super) fn finds_template(&self, text: &str) -> bool {
        let starts =
            [&self.block_start_string, &self.variable_start_string, &self.comment_start_string];
        let starts =
            starts.into_iter().chain(&self.line_statement_prefix).chain(&self.line_comment_prefix);
        has_header(text) || starts.into_iter().any(|start| text.contains(start))
    }

    /// Applies the text's `#jinja2:` line, if it has one, and gives the length of that line.
    pub(super) fn read_header(
        &mut self,
        text: &str,
        legacy: &mut Vec<Diagnostic>,
    ) -> Result<usize> {
        let Some(rest) = text.strip_prefix(HEADER) else { return Ok(0) };
        let (line, _) = (rest.split_once('\n'))
            .ok_or_else(|| invalid(format!("a line end must follow the `{HEADER}` line")))?;
        for setting in line.split(',').map(str::trim) {
            match setting.split_once(':') {
                Some((name, value)) => self.set(name.trim(), value.trim(), legacy)?,
                None if setting.is_empty() => {
                    legacy.push(invalid(format!("`{HEADER}` has an empty setting")))
                }
                None => {
                    return Err(invalid(format!(
                        "Missing key-value separator: `{setting}` needs a colon and a value"
                    )));
                }
            }
        }
        Ok(HEADER.len() + line.len() + 1)
    }

    /// The same for Salt, whose line holds JSON and is otherwise ordinary text.
    pub(super) fn read_json_header(&mut self, text: &str) -> Result<usize> {
        // An empty line is what is left of an SLS file's `#!` line.
        let start = usize::from(text.starts_with('\n'));
        let line = text[start..].split_inclusive('\n').next().unwrap_or_default();
        let Some(Ok(Value::Map(settings))) = line.strip_prefix(HEADER).map(json::parse) else {
            return Ok(0);
        };
        for (name, value) in settings.iter() {
            self.set(&name.to_string(), &format!("{value:?}"), &mut Vec::new())?;
        }
        Ok(start + line.len())
    }

    fn set(&mut self, name: &str, value: &str, legacy: &mut Vec<Diagnostic>) -> Result<()> {
        let text = || {
            let text = value.starts_with(['"', '\'']).then(|| string_literal(value, true, "\n"));
            text.unwrap_or_else(|| Err(invalid(format!("`{name}` must be a string in quotes"))))
        };
        let mut flag = || {
            let error = invalid(format!("`{name}` must be `True` or `False`, without quotes"));
            let old_reading = match (value, text()) {
                ("True" | "False", _) => return Ok(value == "True"),
                ("0" | "1", _) => value == "1",
                (_, Ok(text)) => !text.is_empty(),
                _ => return Err(error),
            };
            legacy.push(error);
            Ok(old_reading)
        };
        let prefix = || (value != "None").then(text).transpose();
        match name {
            "block_start_string" => self.block_start_string = text()?,
            "block_end_string" => self.block_end_string = text()?,
            "variable_start_string" => self.variable_start_string = text()?,
            "variable_end_string" => self.variable_end_string = text()?,
            "comment_start_string" => self.comment_start_string = text()?,
            "comment_end_string" => self.comment_end_string = text()?,
            "newline_sequence" => self.newline_sequence = text()?,
            "line_statement_prefix" => self.line_statement_prefix = prefix()?,
            "line_comment_prefix" => self.line_comment_prefix = prefix()?,
            "trim_blocks" => self.trim_blocks = flag()?,
            "lstrip_blocks" => self.lstrip_blocks = flag()?,
            "keep_trailing_newline" => self.keep_trailing_newline = flag()?,
            _ => legacy.push(invalid(format!("`{HEADER}` has no setting `{name}`"))),
        }
        Ok(())
    }

    pub(super) fn syntax(&self) -> Result<SyntaxConfig> {
        if !["\n", "\r\n", "\r"].contains(&&*self.newline_sequence) {
            return Err(invalid(r"`newline_sequence` must be `\n`, `\r\n` or `\r`".into()));
        }
        let mut syntax = SyntaxConfig::builder();
        syntax
            .block_delimiters(self.block_start_string.clone(), self.block_end_string.clone())
            .variable_delimiters(
                self.variable_start_string.clone(),
                self.variable_end_string.clone(),
            )
            .comment_delimiters(self.comment_start_string.clone(), self.comment_end_string.clone())
            .line_statement_prefix(self.line_statement_prefix.clone().unwrap_or_default())
            .line_comment_prefix(self.line_comment_prefix.clone().unwrap_or_default())
            .trim_blocks(self.trim_blocks)
            .lstrip_blocks(self.lstrip_blocks)
            .keep_trailing_newline(self.keep_trailing_newline);
        syntax.build().map_err(|_| invalid("the delimiters must differ, and not be empty".into()))
    }
}
