//! From a template's text to a program that minijinja runs.
//!
//! minijinja's values and operators differ from Python's in ways that give wrong answers silently.
//! So its parser reads the template, and the tree is printed back as a template that keeps the
//! control flow (locals, branches, loops, macros, blocks and includes) and hands everything else to
//! one filter: `a.b + 1` becomes `a|op(0)|op(1)|op(2, 1)`, each number naming an [`Operation`].
//!
//! Only this module uses minijinja's unstable parser interface.

mod expressions;
mod literals;
mod prepare;
mod statements;

use std::ops::Range;
use std::sync::Arc;

use minijinja::machinery;

pub use literals::string_literal;

use super::options::FileOptions;
use super::run::Operation;
use super::{Dialect, trail};
use crate::{Diagnostic, Kind};

/// What a text is, which decides how backslashes, headers and quoted templates are read.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Form {
    /// A string in a playbook. Backslashes between `{{` and `}}` stand for themselves.
    Inline,
    File,
    /// A file that another includes, imports or extends.
    Part,
    Expression,
    /// An expression in which quoted text may hold templates.
    Condition,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Reading {
    pub form: Form,
    /// `None` for the defaults.
    pub options: Option<Arc<FileOptions>>,
    /// How many imports without context lie between this file and the variables.
    pub isolation: u32,
}

impl From<Form> for Reading {
    fn from(form: Form) -> Self {
        Self { form, options: None, isolation: 0 }
    }
}

pub struct Site {
    pub operation: Operation,
    pub range: Range<usize>,
    /// The path that an attribute or item is taken from, for error messages.
    pub subject: Option<Arc<str>>,
}

/// A compiled template. It does not know where its text came from, so equal texts share it.
pub struct Program {
    /// The name under which minijinja has the rewritten source.
    pub name: String,
    pub sites: Vec<Site>,
    /// With the header's settings, which hold for the files that this one includes.
    pub reading: Reading,
    /// Whether minijinja may call itself, which takes a large stack.
    pub recurses: bool,
    pub notices: Vec<Notice>,
}

/// Something about a template that shows without running it.
pub enum Notice {
    Legacy(Diagnostic),
    Deprecated(Problem),
    /// Quoted text that names a filter or test, as in `map('upper')`.
    FilterName(String, Range<usize>),
    TestName(String, Range<usize>),
    Lookup(String, Range<usize>),
}

/// A diagnostic that lacks its position, with the part of the text that it is about.
#[derive(Clone)]
pub struct Problem(pub Diagnostic, pub Range<usize>);

impl Problem {
    fn syntax(message: impl Into<String>, range: Range<usize>) -> Self {
        Self(Diagnostic::new(Kind::Syntax, message), range)
    }

    fn from_parser(error: &minijinja::Error) -> Self {
        let detail = error.detail().map_or_else(|| error.kind().to_string(), str::to_owned);
        Self::syntax(format!("invalid template: {detail}"), error.range().unwrap_or(0..0))
    }
}

/// What the rewrite has made so far.
struct Rewriter<'a> {
    text: &'a prepare::Prepared,
    options: &'a FileOptions,
    reading: &'a Reading,
    out: String,
    sites: Vec<Site>,
    notices: Vec<Notice>,
    surroundings: statements::Surroundings,
    /// Every variable that is read, in order, and every one that is assigned.
    read_names: Vec<String>,
    assigned_names: Vec<String>,
    temporaries: usize,
    recurses: bool,
}

type Rewritten<T = String> = Result<T, Problem>;

/// `install` hands the rewritten source to minijinja.
pub fn compile(
    text: &str,
    name: String,
    mut reading: Reading,
    dialect: Dialect,
    install: impl FnOnce(&str, String) -> Result<(), minijinja::Error>,
) -> Rewritten<Program> {
    let mut options = reading.options.as_deref().cloned().unwrap_or_default();
    let mut legacy = vec![];
    let in_header = |error| Problem(error, 0..text.find('\n').unwrap_or(text.len()));
    let has_header = matches!(reading.form, Form::Inline | Form::File);
    let start = match dialect {
        _ if !has_header => 0,
        Dialect::Ansible => options.read_header(text, &mut legacy).map_err(in_header)?,
        Dialect::Salt => options.read_json_header(text).map_err(in_header)?,
    };
    if start > 0 {
        reading.options = Some(Arc::new(options.clone()));
    }
    let syntax = options.syntax().map_err(in_header)?;
    let prepared = prepare::prepare(text, start, reading.form, dialect, &syntax)?;
    // Trees are built, printed and dropped recursively.
    trail::with_stack_of((8 << 20) + prepared.depth * (16 << 10), || {
        let tree = machinery::parse(&prepared.masked, "", syntax)
            .map_err(|error| prepared.locate(Problem::from_parser(&error)))?;
        let mut rewriter = Rewriter {
            text: &prepared,
            options: &options,
            reading: &reading,
            out: String::new(),
            sites: vec![],
            notices: legacy.into_iter().map(Notice::Legacy).collect(),
            surroundings: statements::Surroundings::default(),
            read_names: vec![],
            assigned_names: vec![],
            temporaries: 0,
            recurses: false,
        };
        let source = rewriter.template(&tree)?;
        let Rewriter { sites, notices, recurses, .. } = rewriter;
        install(&name, source)
            .map_err(|_| Problem(trail::too_deep().with_kind(Kind::Syntax), 0..0))?;
        Ok(Program { name, sites, reading, recurses, notices })
    })
}

/// What is put before the name of every variable, so that none is special to minijinja and a file
/// imported without context does not see its importer's.
pub fn variable_prefix(isolation: u32) -> String {
    format!("v{isolation}_")
}

impl Rewriter<'_> {
    fn range(&self, span: machinery::Span) -> Range<usize> {
        self.text.original(span.start_offset as usize..span.end_offset as usize)
    }

    /// The call of an operation. The first operand stands before the filter, so chains stay flat.
    fn operation(
        &mut self,
        operation: Operation,
        range: Range<usize>,
        operands: &[&str],
    ) -> String {
        let (first, rest) = operands.split_first().unwrap_or((&"0", &[]));
        let rest: String = rest.iter().flat_map(|operand| [",", operand]).collect();
        self.sites.push(Site { operation, range, subject: None });
        format!("{first}|op({}{rest})", self.sites.len() - 1)
    }

    fn local(&self, name: &str) -> String {
        variable_prefix(self.reading.isolation) + name
    }
}
