//! One use of a lookup: its terms, its options and what it can reach.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use converge_lang::template::{LookupCall, Templar};
use converge_lang::{
    Diagnostic, Map, Node, NodeMap, Result, Span, Value, arguments, secrets, utf8,
};

use super::{ControllerLookups, Lookup};

#[derive(Clone)]
pub struct Call<'a> {
    lookup: &'static Lookup,
    pub terms: Vec<Value>,
    pub options: Map,
    pub here: &'a ControllerLookups,
    pub templar: &'a Templar,
    /// Whether its result is taken from a private file.
    is_private: Arc<AtomicBool>,
}

impl<'a> Call<'a> {
    pub(super) fn new(
        lookup: &'static Lookup,
        written: LookupCall,
        here: &'a ControllerLookups,
        templar: &'a Templar,
    ) -> Self {
        let (terms, options) = (written.terms, written.options);
        let call = Self { lookup, terms, options, here, templar, is_private: Arc::default() };
        for name in call.options.keys().map(Value::to_string).filter(|name| !call.knows(name)) {
            call.warn(call.unknown_option(&name));
        }
        call
    }

    fn knows(&self, option: &str) -> bool {
        self.lookup.options.split_whitespace().any(|known| known == option)
    }

    fn unknown_option(&self, name: &str) -> Diagnostic {
        self.error(format!("has no option `{name}`")).suggest(name, self.lookup.options.split(' '))
    }

    /// An error whose message starts with "the lookup `NAME`".
    pub fn error(&self, problem: impl std::fmt::Display) -> Diagnostic {
        let name = self.lookup.short_name().unwrap_or(self.lookup.full_name);
        Diagnostic::invalid(format!("the lookup `{name}` {problem}"))
    }

    pub fn mismatch(&self, wanted: &str, given: &Value) -> Diagnostic {
        self.error(format!("needs {wanted}, not {}", given.describe()))
    }

    pub fn warn(&self, warning: Diagnostic) {
        self.here.files.warnings().warn(warning);
    }

    /// The terms, which must all be strings.
    pub fn texts(&self) -> Result<Vec<&str>> {
        self.terms.iter().map(|t| t.as_str().ok_or_else(|| self.mismatch("a string", t))).collect()
    }

    /// The same for terms that name settings or variables.
    pub fn identifiers(&self) -> Result<Vec<&str>> {
        self.texts().map_err(|error| error.led_by("Invalid setting identifier"))
    }

    /// One result for each of the terms, which must all be strings.
    pub fn each(&self, one: impl FnMut(&str) -> Result<Value>) -> Result<Vec<Value>> {
        self.texts()?.into_iter().map(one).collect()
    }

    /// Takes on the `name=value` words of a term as options, and returns the rest of it.
    pub fn absorb(&mut self, term: &str) -> Result<String> {
        if !term.contains('=') {
            return Ok(term.to_owned());
        }
        let mut rest = Vec::new();
        for word in arguments::split(term)? {
            match word.split_once('=') {
                Some((name, value)) if self.knows(name) => {
                    self.options.set(name, arguments::unquote(value.trim()));
                }
                Some((name, _)) if !name.ends_with('\\') && !name.starts_with(['"', '\'']) => {
                    return Err(self.unknown_option(name));
                }
                _ => rest.push(word.replace("\\=", "=")),
            }
        }
        Ok(rest.join(" ").trim().to_owned())
    }

    pub fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        self.knows(name)
            .then(|| self.options.set(name, value))
            .ok_or_else(|| self.unknown_option(name))
    }

    /// An option, unless it is missing or null.
    pub fn given(&self, name: &str) -> Option<&Value> {
        self.options.get(name).filter(|value| !value.is_null())
    }

    pub fn text(&self, name: &str) -> Option<String> {
        self.given(name).map(Value::to_string)
    }

    pub fn flag(&self, name: &str, default: bool) -> Result<bool> {
        let Some(value) = self.given(name) else { return Ok(default) };
        value.to_flag().ok_or_else(|| self.mismatch(&format!("a boolean for `{name}`"), value))
    }

    pub fn number<T: TryFrom<i128>>(&self, name: &str) -> Result<Option<T>> {
        let Some(value) = self.given(name) else { return Ok(None) };
        let number = value.to_whole_number().and_then(|number| number.try_into().ok());
        number.map(Some).ok_or_else(|| self.error(format!("cannot use {value:?} as `{name}`")))
    }

    /// A list option, which may also be one string with commas.
    pub fn list(&self, name: &str) -> Vec<String> {
        match self.given(name) {
            Some(Value::List(items)) => items.iter().map(Value::to_string).collect(),
            Some(one) => one.to_string().split(',').map(|item| item.trim().into()).collect(),
            None => Vec::new(),
        }
    }

    pub fn find_file(&self, name: &str) -> Result<PathBuf> {
        self.here.search.find("files", name)
    }

    /// Notes that the result is taken from this file.
    pub fn drawing_on(&self, path: PathBuf) -> PathBuf {
        self.is_private.fetch_or(secrets::is_private_file(&path), Ordering::Relaxed);
        path
    }

    /// Masks what a private file gave, as `slurp` does.
    pub(super) fn hide_if_private(&self, found: &[Value]) {
        if self.is_private.load(Ordering::Relaxed) {
            for value in found {
                secrets::hide_each_whole(value);
            }
        }
    }

    /// Evaluates an expression of our own, for what the template engine already does well.
    pub fn evaluate(&self, expression: &str, variables: &Map) -> Result<Value> {
        let templar = self.templar.with_vars(NodeMap::from_data(variables));
        templar.evaluate(&Node::text(expression, &Span::default()))
    }
}

pub fn path_value(path: &std::path::Path) -> Value {
    utf8::from_path(path).into()
}
