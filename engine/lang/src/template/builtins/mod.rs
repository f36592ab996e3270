//! Jinja's filters, tests and functions, and those of Ansible's that see lazy or undefined values.
//!
//! Functions of plain values are in [`crate::library`], and are registered here as they are.

mod adapter;
mod functions;
mod html;
mod lookup;
mod mappings;
mod numbers;
mod selection;
mod sequences;
mod tests;
mod text;

use std::collections::HashMap;
use std::sync::LazyLock;

pub use functions::{Function, Namespace, global};
pub use html::escaped;
pub use lookup::LOOKUP_FUNCTIONS;

use super::object::{Args, Object, Outcome, Stop};
use super::python::strings::PlainMethod;
use super::{PluginKind, Templar, dialect, secrecy};
use crate::warnings::LegacyForms;
use crate::{Diagnostic, Kind, Result, Span, Warnings, library};

/// What a filter or function can reach besides its arguments.
pub struct Context<'a> {
    pub templar: &'a Templar,
    pub span: &'a dyn Fn() -> Span,
}

#[derive(Clone, Copy)]
pub enum Filter {
    /// Is not called if its input or an argument is a hole, which then is the result.
    Strict(fn(Object, Args) -> Outcome<Object>),
    /// Is called with holes too.
    Tolerant(fn(Object, Args) -> Outcome<Object>),
    /// Calls other filters or tests.
    Higher(fn(Object, Args, &Context) -> Outcome<Object>),
    /// Works on the text of its input, whatever type that has.
    Text(PlainMethod),
    Library(library::Filter),
    /// A test that is written as a filter.
    Test(Test),
    /// Left to [`Lookups::apply`](super::Lookups::apply).
    Foreign,
}

#[derive(Clone, Copy)]
pub enum Test {
    Strict(fn(&Object, Args) -> Outcome<bool>),
    Tolerant(fn(&Object) -> Outcome<bool>),
    /// Asks what kind of thing a value is. Until 2.19 an undefined value simply was none of them.
    Kind(fn(&Object) -> bool),
    /// Asks where a value came from.
    Origin(fn(&Object, &Context) -> Outcome<bool>),
    Library(library::Test),
    Foreign,
}

static FILTERS: LazyLock<HashMap<String, Filter>> = LazyLock::new(|| {
    let own = [
        html::FILTERS,
        mappings::FILTERS,
        numbers::FILTERS,
        selection::FILTERS,
        sequences::FILTERS,
        text::FILTERS,
    ];
    registry(
        &own.concat(),
        library::FILTERS.iter().map(|(name, filter)| (*name, Filter::Library(*filter))),
    )
});

static TESTS: LazyLock<HashMap<String, Test>> = LazyLock::new(|| {
    registry(tests::TESTS, library::TESTS.iter().map(|(name, test)| (*name, Test::Library(*test))))
});

fn registry<'a, T: Copy>(
    own: &[(&str, T)],
    library: impl Iterator<Item = (&'a str, T)>,
) -> HashMap<String, T> {
    let own = own.iter().map(|(name, plugin)| (format!("ansible.builtin.{name}"), *plugin));
    let all = library.map(|(name, plugin)| (name.to_owned(), plugin)).chain(own);
    all.flat_map(|(name, plugin)| {
        library::names_of(&name).into_iter().map(move |name| (name, plugin))
    })
    .collect()
}

/// The name of a plugin without the collection, if that is Ansible's own.
pub fn short_name(name: &str) -> &str {
    name.strip_prefix("ansible.builtin.")
        .or_else(|| name.strip_prefix("ansible.legacy."))
        .unwrap_or(name)
}

pub fn filter(name: &str) -> Option<Filter> {
    FILTERS.get(name).copied()
}

pub fn test(name: &str) -> Option<Test> {
    TESTS.get(name).copied()
}

pub fn require_filter(name: &str, warnings: &Warnings, span: &dyn Fn() -> Span) -> Result<Filter> {
    match (filter(name), test(name)) {
        (Some(filter), _) => Ok(filter),
        (None, Some(test)) => {
            let form = Diagnostic::new(Kind::Syntax, format!("`{name}` is a test, not a filter"));
            warnings
                .legacy(form.hint(format!("write `is {name}`")).at(&span()))
                .map(|()| Filter::Test(test))
        }
        (None, None) => Err(unknown("filter", name, FILTERS.keys()).at(&span())),
    }
}

pub fn require_test(name: &str) -> Result<Test> {
    test(name).ok_or_else(|| match filter(name) {
        Some(_) => Diagnostic::new(Kind::Syntax, format!("`{name}` is a filter, not a test"))
            .hint(format!("write `| {name}`")),
        None => unknown("test", name, TESTS.keys()),
    })
}

fn unknown<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a String>) -> Diagnostic {
    let error = Diagnostic::new(Kind::Syntax, format!("unknown {what} `{name}`"));
    let (collection, short) = name.rsplit_once('.').unwrap_or(("", name));
    let known: Vec<_> =
        known.map(|full| (full, full.rsplit_once('.').unwrap_or(("", full)))).collect();
    match known
        .iter()
        .filter(|(_, (_, known))| *known == short)
        .map(|(full, _)| full)
        .min_by_key(|full| full.len())
    {
        Some(full) => error.hint(format!("did you mean `{full}`?")),
        None => error.suggest(
            short,
            known.iter().filter(|(_, (of, _))| *of == collection).map(|(_, (_, short))| short),
        ),
    }
}

impl Context<'_> {
    pub fn warnings(&self) -> &Warnings {
        self.templar.engine().warnings()
    }

    pub fn legacy(&self, form: Diagnostic) -> Outcome<()> {
        self.warnings().legacy(form.at(&(self.span)())).map_err(Stop::Error)
    }

    /// For legacy forms that ansible-core 2.21 does not refuse outright, but takes as undefined.
    fn goes_the_old_way(&self, form: Diagnostic) -> bool {
        self.templar.engine().is_salt()
            || (self.warnings().legacy_forms() == LegacyForms::Warn && self.legacy(form).is_ok())
    }

    pub fn is_replaced(&self, kind: PluginKind, name: &str) -> bool {
        self.templar.lookups().replaces(kind, name)
    }

    pub fn filter(&self, name: &str) -> Result<Filter> {
        if self.templar.engine().is_salt() {
            if let Some(filter) = dialect::filter(name) {
                return Ok(filter);
            }

            let is_known = self.templar.lookups().may_apply(PluginKind::Filter, name);
            return is_known
                .then_some(Filter::Foreign)
                .ok_or_else(|| dialect::unknown_filter(name));
        }
        match filter(name) {
            Some(_) if self.is_replaced(PluginKind::Filter, name) => Ok(Filter::Foreign),
            None if self.templar.lookups().may_apply(PluginKind::Filter, name) => {
                Ok(Filter::Foreign)
            }
            _ => require_filter(name, self.warnings(), self.span),
        }
    }

    pub fn test(&self, name: &str) -> Result<Test> {
        match test(name) {
            Some(_) if self.is_replaced(PluginKind::Test, name) => Ok(Test::Foreign),
            None if self.templar.lookups().may_apply(PluginKind::Test, name) => Ok(Test::Foreign),
            _ => require_test(name),
        }
    }

    fn foreign(
        &self,
        kind: PluginKind,
        name: &str,
        input: &Object,
        args: &Args,
    ) -> Outcome<Option<Object>> {
        if self.templar.engine().is_salt() {
            return dialect::apply(self.templar, kind, name, input, args.clone());
        }
        let (input, args) = (input.plain()?, args.clone().plain()?);
        Ok(self.templar.lookups().apply(kind, name, input, args)?.map(Object::from))
    }
}

impl Filter {
    pub fn apply(
        self,
        name: &str,
        input: Object,
        args: Args,
        context: &Context,
    ) -> Outcome<Object> {
        let run = |mut input: Object, args: Args| {
            if input.is_undefined()
                && context.templar.engine().is_salt()
                && let Some(result) = dialect::of_undefined(name)
            {
                return Ok(result);
            }
            // It brings its own password.
            if let (Object::Hole(hole), "unvault") = (&input, short_name(name))
                && let Some(armoured) = hole.armoured()
            {
                input = Object::Str(armoured);
            }
            if !matches!(self, Self::Tolerant(_) | Self::Test(_)) {
                input.present()?;
                args.present()?;
            }
            match self {
                Self::Strict(filter) | Self::Tolerant(filter) => filter(input, args),
                Self::Higher(filter) => filter(input, args, context),
                Self::Text(filter) => Ok(filter(&input.text()?, args.plain()?)?.into()),
                Self::Library(filter) => adapter::filter(filter, short_name(name), &input, args),
                Self::Test(test) => test.apply(name, input, args, context),
                Self::Foreign => match context.foreign(PluginKind::Filter, name, &input, &args)? {
                    Some(result) => Ok(result),
                    None => require_filter(name, context.warnings(), context.span)?
                        .apply(name, input, args, context),
                },
            }
        };
        let is_python = matches!(self, Self::Foreign) && !context.templar.engine().is_salt();
        let result = match short_name(name) {
            // What it gives is meant to be shown.
            "vault" => run(input, args),
            // A second call would be slow, or might have an effect.
            short if short == "password_hash" || is_python => run(input.clone(), args.clone())
                .inspect(|result| secrecy::follow(&input, args, result, |_, _| None)),
            _ => secrecy::watch(input, args, run),
        };
        result.or_else(|stop| blamed(stop, "filter", name))
    }
}

impl Test {
    /// A boolean, or the hole that the test met.
    pub fn apply(
        self,
        name: &str,
        input: Object,
        args: Args,
        context: &Context,
    ) -> Outcome<Object> {
        let asks_kind = matches!(self, Self::Kind(_)) || short_name(name) == "sameas";
        if asks_kind && input.is_undefined() {
            let form =
                Diagnostic::invalid(format!("the test `{name}` is applied to an undefined value"));
            if context.goes_the_old_way(form.hint("test with `is defined` first")) {
                return Ok(false.into());
            }
        }
        let run = || match self {
            Self::Tolerant(test) => args.none().and_then(|()| test(&input)),
            Self::Kind(test) => input.present().and_then(|input| args.none().map(|()| test(input))),
            Self::Strict(test) => {
                input.present().and(args.present()).and_then(|()| test(&input, args))
            }
            Self::Origin(test) => args.none().and_then(|()| test(&input, context)),
            Self::Library(test) => adapter::test(test, short_name(name), &input, args),
            Self::Foreign => match context.foreign(PluginKind::Test, name, &input, &args)? {
                Some(verdict) => verdict.is_truthy(),
                None => Err(unknown("test", name, TESTS.keys()).into()),
            },
        };
        run().map(Object::Bool).or_else(|stop| blamed(stop, "test", name))
    }
}

/// Says which plugin failed, unless one that it called was blamed already.
fn blamed(stop: Stop, what: &str, name: &str) -> Outcome<Object> {
    match stop {
        Stop::Error(error)
            if error.kind == Kind::Invalid
                && error.span.file().is_none()
                && !error.message.contains("` failed: ") =>
        {
            let blamed =
                Diagnostic::invalid(format!("the {what} `{name}` failed: {}", error.message));
            Err(Stop::Error(error.hints.iter().fold(blamed, Diagnostic::hint)))
        }
        _ => stop.passed_on(),
    }
}
