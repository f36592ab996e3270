//! Values that are missing: undefined ones, and variables whose own template failed.
//!
//! A hole travels through attributes, filters and containers, and fails only where it is used.

use std::sync::{Arc, OnceLock};

use super::Object;
use crate::scope::Scope;
use crate::template::place::Place;
use crate::{Diagnostic, Kind, Span};

pub type Outcome<T> = Result<T, Stop>;

/// Why an operation gave no value.
#[derive(Clone)]
pub enum Stop {
    /// It needed a missing value. A filter or call hands the hole on as its result.
    Hole(Hole),
    Error(Diagnostic),
}

pub fn fail<T>(message: impl Into<String>) -> Outcome<T> {
    Err(Diagnostic::invalid(message).into())
}

/// Cheap to make, since most end in `default` and are never described.
#[derive(Clone)]
pub struct Hole(Arc<(Cause, OnceLock<Place>)>);

enum Cause {
    Variable(Arc<str>, Option<Arc<dyn Scope>>),
    Member {
        owner: Object,
        key: Object,
    },
    Described(Diagnostic),
    /// A vault value that the run's passwords do not open.
    Sealed(Arc<str>, Diagnostic),
}

impl Hole {
    /// `scope` is searched for similar names. There is none in a file imported without context.
    pub fn variable(name: Arc<str>, scope: Option<Arc<dyn Scope>>) -> Object {
        Object::Hole(Self::new(Cause::Variable(name, scope)))
    }

    pub fn member(owner: &Object, key: Object) -> Object {
        Object::Hole(Self::new(Cause::Member { owner: owner.clone(), key }))
    }

    pub fn undefined(message: impl Into<String>) -> Object {
        Object::Hole(Diagnostic::new(Kind::Undefined, message).into())
    }

    pub fn sealed(armoured: Arc<str>, error: Diagnostic) -> Object {
        Object::Hole(Self::new(Cause::Sealed(armoured, error)))
    }

    /// The text of a vault value that could not be opened.
    pub fn armoured(&self) -> Option<Arc<str>> {
        if let Cause::Sealed(armoured, _) = &self.0.0 { Some(armoured.clone()) } else { None }
    }

    fn new(cause: Cause) -> Self {
        Self(Arc::new((cause, OnceLock::new())))
    }

    /// False for a failure, which `default` must not hide.
    pub fn is_undefined(&self) -> bool {
        !matches!(&self.0.0, Cause::Described(error) | Cause::Sealed(_, error) if error.kind != Kind::Undefined)
    }

    /// Gives the position, unless it has one already.
    pub fn locate(&self, place: impl FnOnce() -> Place) {
        self.0.1.get_or_init(place);
    }

    pub fn diagnostic(&self) -> Diagnostic {
        let place = self.0.1.get();
        let diagnostic = match &self.0.0 {
            Cause::Variable(name, scope) => describe_variable(name, scope.as_deref()),
            Cause::Member { owner, key } => {
                describe_member(owner, key, place.and_then(|place| place.subject.as_deref()))
            }
            Cause::Described(diagnostic) | Cause::Sealed(_, diagnostic) => diagnostic.clone(),
        };
        diagnostic.at(&place.map_or_else(Span::default, Place::span))
    }
}

fn describe_variable(name: &str, scope: Option<&dyn Scope>) -> Diagnostic {
    let error = Diagnostic::new(Kind::Undefined, format!("`{name}` is undefined"));
    match scope {
        Some(scope) => error.suggest(name, scope.names()),
        None => error.hint("an imported file sees variables only if imported `with context`"),
    }
}

fn describe_member(owner: &Object, key: &Object, subject: Option<&str>) -> Diagnostic {
    let what = match (subject, owner) {
        (Some(subject), Object::Dict(_)) => format!("`{subject}`"),
        (Some(subject), _) => format!("`{subject}` is {}, and", owner.describe()),
        (None, _) => owner.describe(),
    };
    let name = key.text().unwrap_or_default();
    let message = match (owner, key.as_str()) {
        (_, Some(_)) => format!("{what} has no attribute `{name}`"),
        (Object::List(_), None) => {
            let whose = subject.map(|subject| format!("`{subject}`: ")).unwrap_or_default();
            format!("{whose}{} object has no element {name}", owner.type_name())
        }
        _ => format!("{what} has no item `{name}`"),
    };
    let error = Diagnostic::new(Kind::Undefined, message);
    match owner {
        Object::Dict(dict) => error.suggest(&name, dict.keys().iter().map(ToString::to_string)),
        _ => error,
    }
}

impl Stop {
    pub fn diagnostic(self) -> Diagnostic {
        match self {
            Self::Hole(hole) => hole.diagnostic(),
            Self::Error(error) => error,
        }
    }

    /// The failure of a variable's template, kept until something uses the variable.
    pub fn deferred(self) -> Object {
        match self {
            Self::Hole(hole) => Object::Hole(hole),
            Self::Error(error) => Object::Hole(error.into()),
        }
    }

    /// What filters, tests and calls do: a hole that they met becomes their result.
    pub fn passed_on(self) -> Outcome<Object> {
        if let Self::Hole(hole) = self { Ok(Object::Hole(hole)) } else { Err(self) }
    }
}

impl From<Diagnostic> for Hole {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::new(Cause::Described(diagnostic))
    }
}

impl From<Hole> for Stop {
    fn from(hole: Hole) -> Self {
        Self::Hole(hole)
    }
}

impl From<Diagnostic> for Stop {
    fn from(error: Diagnostic) -> Self {
        if error.kind == Kind::Undefined { Self::Hole(error.into()) } else { Self::Error(error) }
    }
}

impl From<Stop> for Diagnostic {
    fn from(stop: Stop) -> Self {
        stop.diagnostic()
    }
}
