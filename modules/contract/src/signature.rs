//! A module's parameters, as data.

use converge_lang::{Diagnostic, Node, NodeMap};

use super::{Arguments, ParamKind, ParamType, Result};

/// A struct of parameters. Derive it: each field is a parameter and its doc comment the help.
///
/// A field is required unless it is an `Option`, a `bool`, a `Vec`, a `Map` or has a default.
/// Leading underscores are dropped from its name, for one that is accepted and never read.
///
/// - `#[param(...)]` on a field calls [`Param`]'s builder methods: `alias = "dest"`, `secret`.
///   Alone, `flatten` takes in another struct's parameters and `rest` collects undeclared ones.
/// - `#[params(...)]` on the struct calls [`Signature`]'s: `exclusive("src", "content")`.
/// - `#[module(...)]` on the struct calls [`About`](super::About)'s: `name = "a.b.c"`.
///
/// Such a struct can also be the type of another's field, for a mapping of options.
pub trait Params: Sized {
    fn signature() -> Signature;

    fn take(arguments: &mut Arguments) -> Result<Self>;
}

#[derive(Default)]
pub struct Signature {
    pub params: Vec<Param>,
    /// The help for undeclared parameters, if the module takes them.
    pub rest: Option<&'static str>,
    pub exclusive: Vec<&'static [&'static str]>,
    pub one_of: Vec<&'static [&'static str]>,
    pub together: Vec<&'static [&'static str]>,
}

impl Signature {
    #[must_use]
    pub fn param(mut self, param: Param) -> Self {
        self.params.push(param);
        self
    }

    #[must_use]
    pub fn rest(self, help: &'static str) -> Self {
        Self { rest: Some(help), ..self }
    }

    #[must_use]
    pub fn flatten(mut self, other: Signature) -> Self {
        self.params.extend(other.params);
        self.exclusive.extend(other.exclusive);
        self.one_of.extend(other.one_of);
        self.together.extend(other.together);
        Self { rest: self.rest.or(other.rest), ..self }
    }

    /// At most one of these may be given.
    #[must_use]
    pub fn exclusive(mut self, names: &'static [&'static str]) -> Self {
        self.exclusive.push(names);
        self
    }

    /// At least one of these must be given.
    #[must_use]
    pub fn one_of(mut self, names: &'static [&'static str]) -> Self {
        self.one_of.push(names);
        self
    }

    /// All of these must be given, or none.
    #[must_use]
    pub fn together(mut self, names: &'static [&'static str]) -> Self {
        self.together.push(names);
        self
    }

    pub fn find(&self, name: &str) -> Option<&Param> {
        self.params.iter().find(|param| param.name == name || param.aliases.contains(&name))
    }

    /// An error for each key that is no parameter. Needs no variables, so it runs at load time.
    pub fn unknown_keys(&self, module: &str, written: &NodeMap) -> Vec<Diagnostic> {
        let keys = written.entries().map(|(key, _)| key).filter(|key| key.is_literal());
        keys.filter_map(|key| self.check_key(module, key).err()).collect()
    }

    pub(super) fn check_key(&self, module: &str, key: &Node) -> Result<(), Diagnostic> {
        let name = key.unrendered().to_string();
        if self.rest.is_some() || self.find(&name).is_some() {
            return Ok(());
        }
        let known = self.params.iter().flat_map(|param| param.aliases.iter().chain([&param.name]));
        Err(Diagnostic::invalid(format!("`{module}` has no parameter `{name}`"))
            .at(&key.span)
            .suggest(&name, known)
            .hint(format!("`converge doc {module}` lists its parameters")))
    }
}

pub struct Param {
    pub name: &'static str,
    pub help: &'static str,
    pub kind: ParamKind,
    pub aliases: Vec<&'static str>,
    pub default: Option<&'static str>,
    pub required: bool,
    pub secret: bool,
    pub treatment: Treatment,
    pub syntax: Syntax,
    /// The folder in which the controller's file that it names is sought, such as `templates`.
    pub source_folder: Option<&'static str>,
}

/// What a parameter's text is, besides a template.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Data,
    Conditions,
    /// An expression, unless it is a template, which then gives one.
    Expression,
}

/// Every parameter is honoured, warned about or refused.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Treatment {
    Honoured,
    Ignored,
    Legacy,
    Refused,
}

impl Param {
    pub fn new<T: ParamType>(name: &'static str, help: &'static str) -> Self {
        Self {
            name,
            help,
            kind: T::kind(),
            aliases: Vec::new(),
            default: None,
            required: T::absent().is_none(),
            secret: false,
            treatment: Treatment::Honoured,
            syntax: Syntax::Data,
            source_folder: None,
        }
    }

    #[must_use]
    pub fn alias(mut self, name: &'static str) -> Self {
        self.aliases.push(name);
        self
    }

    /// Written as a user would write it in `key=value` form.
    #[must_use]
    pub fn default(self, text: &'static str) -> Self {
        Self { default: Some(text), required: false, ..self }
    }

    #[must_use]
    pub fn required(self) -> Self {
        Self { required: true, ..self }
    }

    #[must_use]
    pub fn conditions(self) -> Self {
        Self { syntax: Syntax::Conditions, ..self }
    }

    #[must_use]
    pub fn expression(self) -> Self {
        Self { syntax: Syntax::Expression, ..self }
    }

    #[must_use]
    pub fn sought_in(self, folder: &'static str) -> Self {
        Self { source_folder: Some(folder), ..self }
    }

    /// Its value is masked in the task's results and output.
    #[must_use]
    pub fn secret(self) -> Self {
        Self { secret: true, ..self }
    }

    /// Harmless and without meaning here: using it gives a warning with its help.
    #[must_use]
    pub fn ignored(self) -> Self {
        Self { treatment: Treatment::Ignored, ..self }
    }

    /// Removed from Ansible since 2.14: a warning, or an error under `--strict`.
    #[must_use]
    pub fn legacy(self) -> Self {
        Self { treatment: Treatment::Legacy, ..self }
    }

    /// Cannot be honoured: any value but a false one, or the default, fails with its help.
    #[must_use]
    pub fn refused(self) -> Self {
        Self { treatment: Treatment::Refused, ..self }
    }
}
