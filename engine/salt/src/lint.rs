//! What would block a state tree, found without a host.
//!
//! What a template gives depends on the host, so files are read line by line with their Jinja
//! blanked out. That finds what is written out, in every branch.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use converge_lang::regex::{Flags, Regex};
use converge_lang::template::{Engine, PluginKind};
use converge_lang::{Diagnostic, Kind, Node, NodeMap, Result, SourceFile, Span, Value, yaml};
use converge_project::lint::{Report, Use};

use crate::config::BASE;
use crate::render::{self, Pipe, Stage};
use crate::tree::{self, Step};
use crate::{Salt, Settings, functions};

const TEMPLATE_ENDINGS: [&str; 4] = [".jinja", ".j2", ".jinja2", ".tmpl"];
/// Stands for what only a host could tell.
const UNKNOWN: &str = "?";
const JINJA: &str =
    r"\{#.*?#\}|\{%-?\s*(?:load_\w+|raw)\b.*?\{%-?\s*end(?:load|raw)\s*-?%\}|\{%.*?%\}|\{\{.*?\}\}";
const FUNCTION: &str = r#"\bsalt(?:\[\s*["']([\w.]+)["']\s*\]|\.(\w+\.\w+))\s*\("#;

/// Whether the folder holds SLS files, at its top or one folder down as in a formula.
pub fn is_tree(folder: &Path) -> bool {
    let entries = |folder: &Path| {
        std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
    };
    let is_sls = |path: &Path| path.extension().is_some_and(|ending| ending == "sls");
    entries(folder).any(|path| is_sls(&path) || entries(&path).any(|inner| is_sls(&inner)))
}

/// Adds what it finds in a tree's folder, or in one SLS file, to the report.
pub fn check(target: &Path, like: &Engine, report: &mut Report) -> Result<()> {
    let target =
        std::fs::canonicalize(target).map_err(|error| Diagnostic::io("find", target, &error))?;
    let has_top = |folder: &&Path| folder.join("top.sls").is_file();
    let root = match target.is_dir() {
        true => Some(&*target),
        false => target.ancestors().find(has_top).or(target.parent()),
    };
    let mut settings = Settings::usual();
    settings.set_roots("file_roots", &[format!("{BASE}={}", root.unwrap_or(&target).display())])?;
    let salt = &*Salt::new(settings, like)?;

    let mut linter = Linter { salt, report };
    for (name, path) in salt.files.list(BASE, "")? {
        let is_wanted = if target.is_dir() { !is_pillar(&name) } else { path == target };
        let outcome = match () {
            () if !is_wanted || !path.is_file() => continue,
            () if name.ends_with(".sls") => render::source(&path).and_then(|file| linter.sls(file)),
            () if TEMPLATE_ENDINGS.iter().any(|ending| name.ends_with(ending)) => {
                render::source(&path).and_then(|file| linter.jinja(&file))
            }
            () if salt.extensions.grain_files().any(|file| *file == path) => {
                render::source(&path).map(|file| linter.needs_python(&name, Span::new(&file, 0..0)))
            }
            () => continue,
        };
        linter.report.errors.extend(outcome.err());
    }
    Ok(())
}

/// A repository may keep its pillar within the tree, and that holds no states.
fn is_pillar(name: &str) -> bool {
    name.split('/').any(|part| part.starts_with("pillar"))
}

struct Linter<'a> {
    salt: &'a Salt,
    report: &'a mut Report,
}

/// A line that is neither blank nor a comment.
struct Line<'a> {
    indent: usize,
    text: &'a str,
    start: usize,
}

impl Line<'_> {
    /// What stands before the colon, or all of it, without a list's dash.
    fn key(&self) -> (&str, Range<usize>) {
        let rest = self.text.strip_prefix("- ").map_or(self.text, str::trim_start);
        let start = self.start + self.text.len() - rest.len();
        let key = rest.split(": ").next().unwrap_or_default().trim_end().trim_end_matches(':');
        (key, start..start + key.len())
    }

    /// `None` for a line without a colon.
    fn value(&self) -> Option<&str> {
        self.text.split_once(": ").map(|(_, value)| value.trim()).or(self
            .text
            .trim_end()
            .ends_with(':')
            .then_some(""))
    }
}

impl Linter<'_> {
    fn needs_python(&mut self, name: &str, span: Span) {
        self.report.uses.push(Use {
            kind: PluginKind::Module,
            name: name.into(),
            span,
            error: None,
        });
    }

    fn lacks(&mut self, name: &str, span: Span, error: Diagnostic) {
        let error = Some(error.at(&span));
        self.report.uses.push(Use { kind: PluginKind::Module, name: name.into(), span, error });
    }

    fn sls(&mut self, file: Arc<SourceFile>) -> Result<()> {
        let is_top = file.path().ends_with("top.sls");
        let Pipe { stages, file, span } = Pipe::of(file, None, &self.salt.settings)?;
        if stages.contains(&Stage::Python) {
            self.needs_python("#!py", span);
            return Ok(());
        }
        let mut text = file.text().to_owned();
        if stages.contains(&Stage::Jinja) {
            self.jinja(&file)?;
            text = without_jinja(&text)?;
        }
        if text == file.text() && stages.ends_with(&[Stage::Yaml]) {
            yaml::parse_salt(&file)?;
        }
        if !is_top {
            self.declarations(&file, &lines(&text));
        }
        Ok(())
    }

    fn jinja(&mut self, file: &Arc<SourceFile>) -> Result<()> {
        self.report.errors.extend(render::check(self.salt, file));
        for tag in
            Regex::new(JINJA, Flags { dot_all: true, ..Flags::NONE })?.find_all(file.text())?
        {
            let calls = Regex::new(FUNCTION, Flags::NONE)?.find_all(tag.as_str())?;
            for place in calls.iter().filter_map(|call| call.group_range(1).or(call.group_range(2)))
            {
                if !tag.as_str().starts_with("{#") {
                    let start = tag.range().start;
                    self.function(
                        &tag.as_str()[place.clone()],
                        Span::new(file, start + place.start..start + place.end),
                    );
                }
            }
        }
        Ok(())
    }

    fn function(&mut self, name: &str, span: Span) {
        match functions::check(self.salt, name) {
            Err(error) => self.lacks(name, span, error),
            Ok(()) if self.salt.extensions.has_function(name) => self.needs_python(name, span),
            Ok(()) => {}
        }
    }

    /// Each block is a line without indentation and those below it.
    fn declarations(&mut self, file: &Arc<SourceFile>, lines: &[Line]) {
        for (head, body) in blocks(lines) {
            match (head.key().0, head.value()) {
                ("include" | "exclude", _) => {}
                ("extend", _) => self.declarations(file, body),
                (_, Some("")) => {
                    blocks(body).for_each(|(state, arguments)| self.state(file, state, arguments))
                }
                _ => {}
            }
        }
    }

    fn state(&mut self, file: &Arc<SourceFile>, head: &Line, body: &[Line]) {
        let is_word = |text: &str| {
            !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "_.".contains(c))
        };
        let items: Vec<_> =
            blocks(body).map(|(item, _)| item).filter(|item| item.text.starts_with("- ")).collect();
        let ((written, place), function) =
            (head.key(), items.iter().find(|item| item.value().is_none()));
        let name = match function {
            _ if written.contains('.') => written.to_owned(),
            Some(function) => format!("{written}.{}", function.key().0),
            None => return,
        };
        if !is_word(&name) || head.text.starts_with("- ") {
            return;
        }
        self.report.tasks += 1;
        let span = Span::new(file, place);
        let state = match tree::find_state(self.salt, &name) {
            Ok(state) => state,
            Err(error) => return self.lacks(&name, span, error),
        };
        if self.salt.extensions.state(&name).is_some() {
            self.needs_python(&name, span.clone());
        }
        for guard in body.iter().filter(|line| line.key().0 == "fun") {
            if let Some(function) =
                guard.value().filter(|value| is_word(value) && value.contains('.'))
            {
                self.function(function, Span::new(file, guard.key().1));
            }
        }
        let argument = |item: &&Line| {
            let ((key, place), value) = (item.key(), item.value()?);
            let span = Span::new(file, place);
            is_word(key).then(|| (Node::data(key).at(&span), Node::data(literal(value)).at(&span)))
        };
        let arguments: NodeMap = items.iter().filter_map(argument).collect();
        let subject =
            arguments.get("name").map_or(UNKNOWN.into(), |name| name.unrendered().to_string());
        let step = Step { span, ..Step::undeclared(state, &subject, arguments, BASE) };
        let mut seen = BTreeSet::new();
        let is_sure = |error: &Diagnostic| {
            error.kind == Kind::Unsupported && !error.message.contains(UNKNOWN)
        };
        let errors = tree::check(&step, self.salt).into_iter().filter(is_sure);
        self.report.errors.extend(errors.filter(|error| seen.insert(error.message.clone())));
    }
}

fn literal(text: &str) -> Value {
    let parsed = yaml::parse_salt(&SourceFile::new("", text)).map(|node| node.unrendered());
    parsed
        .ok()
        .filter(|value| !value.is_null() && !text.contains(UNKNOWN))
        .unwrap_or(UNKNOWN.into())
}

/// Text of the same length, with blanks for statements and comments, and marks for expressions.
fn without_jinja(text: &str) -> Result<String> {
    let mut plain = text.to_owned();
    for tag in Regex::new(JINJA, Flags { dot_all: true, ..Flags::NONE })?.find_all(text)? {
        let filler = |byte| match byte {
            _ if tag.as_str().starts_with("{{") => UNKNOWN,
            b'\n' => "\n",
            _ => " ",
        };
        plain.replace_range(tag.range(), &tag.as_str().bytes().map(filler).collect::<String>());
    }
    Ok(plain)
}

fn lines(text: &str) -> Vec<Line<'_>> {
    let mut start = 0;
    let line = |whole| {
        let whole: &str = whole;
        let indent = whole.len() - whole.trim_start_matches(' ').len();
        let text = whole[indent..].split(" #").next().unwrap_or_default().trim_end();
        let line = Line { indent, text, start: start + indent };
        start += whole.len();
        line
    };
    let is_filler = |line: &Line| {
        line.text.starts_with('#') || line.text.trim_matches(['?', ' ', '-']).is_empty()
    };
    text.split_inclusive('\n').map(line).filter(|line| !is_filler(line)).collect()
}

/// Each line at the first one's depth, with the lines that belong to it. A list may stand at its
/// key's own depth.
fn blocks<'a>(mut lines: &'a [Line<'a>]) -> impl Iterator<Item = (&'a Line<'a>, &'a [Line<'a>])> {
    std::iter::from_fn(move || {
        let (head, rest) = lines.split_first()?;
        let is_item = |line: &Line| line.text.starts_with("- ");
        let belongs = |line: &&Line| {
            line.indent > head.indent
                || (line.indent == head.indent && is_item(line) && !is_item(head))
        };
        let body;
        (body, lines) = rest.split_at(rest.iter().take_while(belongs).count());
        Some((head, body))
    })
}
