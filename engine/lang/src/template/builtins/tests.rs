//! Jinja's tests, such as `is defined` and `is string`.

use super::Context;
use super::Test::{self, Kind, Origin, Strict, Tolerant};
use crate::template::object::{Args, Comparison, Object, Operator, Outcome};
use crate::template::python::strings::{is_lower, is_upper};

const EQUAL: Test = Strict(|value, args| compare(Comparison::Equal, value, args));
const UNEQUAL: Test = Strict(|value, args| compare(Comparison::Unequal, value, args));
const LESS: Test = Strict(|value, args| compare(Comparison::Less, value, args));
const AT_MOST: Test = Strict(|value, args| compare(Comparison::AtMost, value, args));
const GREATER: Test = Strict(|value, args| compare(Comparison::Greater, value, args));
const AT_LEAST: Test = Strict(|value, args| compare(Comparison::AtLeast, value, args));

pub const TESTS: &[(&str, Test)] = &[
    ("defined", Tolerant(is_defined)),
    ("undefined", Tolerant(|value| is_defined(value).map(|defined| !defined))),
    ("none", Kind(Object::is_null)),
    ("boolean", Kind(|value| matches!(value, Object::Bool(_)))),
    ("true", Kind(|value| matches!(value, Object::Bool(true)))),
    ("false", Kind(|value| matches!(value, Object::Bool(false)))),
    ("integer", Kind(|value| matches!(value, Object::Int(_)))),
    ("float", Kind(|value| matches!(value, Object::Float(_)))),
    ("number", Kind(|value| value.as_float().is_some())),
    ("string", Kind(|value| value.as_str().is_some())),
    ("mapping", Kind(|value| matches!(value, Object::Dict(_)))),
    ("sequence", Kind(Object::is_iterable)),
    ("iterable", Kind(Object::is_iterable)),
    ("escaped", Kind(|value| matches!(value, Object::Markup(_)))),
    ("callable", Kind(is_callable)),
    ("vault_encrypted", Origin(is_vault_encrypted)),
    ("lower", Strict(|value, args| args.none().and(value.text()).map(|text| is_lower(&text)))),
    ("upper", Strict(|value, args| args.none().and(value.text()).map(|text| is_upper(&text)))),
    ("odd", Strict(|value, args| args.none().and_then(|()| leaves(value, &2.into(), 1)))),
    ("even", Strict(|value, args| args.none().and_then(|()| leaves(value, &2.into(), 0)))),
    ("divisibleby", Strict(|value, args| leaves(value, &args.require(["num"])?[0], 0))),
    ("sameas", Strict(|value, args| Ok(value.is(&args.require(["other"])?[0])))),
    ("in", Strict(|value, args| args.require(["seq"])?[0].contains(value))),
    (
        "filter",
        Strict(|value, args| {
            args.none().map(|()| value.as_str().and_then(super::filter).is_some())
        }),
    ),
    (
        "test",
        Strict(|value, args| args.none().map(|()| value.as_str().and_then(super::test).is_some())),
    ),
    ("eq", EQUAL),
    ("equalto", EQUAL),
    ("==", EQUAL),
    ("ne", UNEQUAL),
    ("!=", UNEQUAL),
    ("lt", LESS),
    ("lessthan", LESS),
    ("<", LESS),
    ("le", AT_MOST),
    ("<=", AT_MOST),
    ("gt", GREATER),
    ("greaterthan", GREATER),
    (">", GREATER),
    ("ge", AT_LEAST),
    (">=", AT_LEAST),
];

/// A variable whose template fails is neither defined nor undefined.
fn is_defined(value: &Object) -> Outcome<bool> {
    if value.is_undefined() { Ok(false) } else { Ok(!matches!(value.present()?, Object::Blank)) }
}

fn is_vault_encrypted(value: &Object, context: &Context) -> Outcome<bool> {
    Ok(
        matches!(value.present()?, Object::Str(text) if context.templar.engine().is_from_vault(text)),
    )
}

fn is_callable(value: &Object) -> bool {
    matches!(value, Object::Method(_))
        || matches!(value, Object::Special(special) if special.is_callable())
}

fn compare(comparison: Comparison, value: &Object, args: Args) -> Outcome<bool> {
    comparison.holds(value, &args.require(["other"])?[0])
}

fn leaves(value: &Object, divisor: &Object, remainder: i32) -> Outcome<bool> {
    Operator::Remainder.apply(value, divisor)?.equals(&remainder.into())
}
