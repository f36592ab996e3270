//! `lookup()` and `query()`.

use std::sync::Arc;

use super::{Context, short_name};
use crate::template::LookupCall;
use crate::template::object::{Args, Flattening, Object, Outcome, Stop};
use crate::{Diagnostic, Kind, Result, Value};

pub const LOOKUP_FUNCTIONS: [&str; 3] = ["lookup", "query", "q"];

pub fn call(mut args: Args, is_query: bool, context: &Context) -> Outcome<Object> {
    let name = Args::required(args.take_first(), "name")?;
    let name = name.expect_str()?;
    let wants_list = Args::flag(args.take_keyword("wantlist"), false)? || is_query;
    let errors = args.take_keyword("errors").map_or(Ok("strict".into()), |errors| errors.text())?;
    args.take_keyword("allow_unsafe");
    let terms = terms(name, args.take_positional(), context)?;
    // `default=undef()` makes a missing environment variable an error, and does no harm otherwise.
    let default =
        args.keywords.iter_mut().find(|(name, value)| &**name == "default" && value.is_undefined());
    let default = default.filter(|_| short_name(name) == "env");
    let no_default = default.map(|(_, value)| std::mem::replace(value, missing().into()));
    let call =
        LookupCall { name: name.into(), terms, options: args.plain()?.keywords, from_loop: false };
    let values = match context.templar.lookups().lookup(call, context.templar) {
        Ok(values) => values,
        Err(error) => {
            context.templar.lookups().check_name(name)?;
            tolerate(error, &errors, context)?;
            return Ok(if wants_list {
                Object::from_iter([Object::Null; 0])
            } else {
                Object::Null
            });
        }
    };
    if let Some(undefined) = no_default.filter(|_| values.contains(&missing())) {
        return Ok(undefined);
    }
    let texts: Option<Vec<_>> = values.iter().map(Value::as_str).collect();
    Ok(match (&values[..], texts) {
        ([only], _) if !wants_list => only.clone().into(),
        ([_, ..], Some(texts)) if !wants_list => texts.join(",").into(),
        _ => values.into_iter().collect(),
    })
}

/// Stands in for an undefined default. No text, and so no real entry, equals it.
fn missing() -> Value {
    Value::Bytes(Arc::new([0xff]))
}

fn terms(name: &str, terms: Vec<Object>, context: &Context) -> Outcome<Vec<Value>> {
    let terms = Object::from_iter(terms);
    let flattened =
        |drops_undefined| Flattening { drops_undefined, ..Flattening::default() }.value(&terms);
    let skips = || {
        let form = Diagnostic::invalid("`first_found` is given a name that is undefined");
        short_name(name) == "first_found"
            && context.goes_the_old_way(form.hint("add `| default(omit)`"))
    };
    let terms = match flattened(false) {
        Err(Stop::Hole(hole)) if hole.is_undefined() && skips() => flattened(true)?,
        terms => terms?,
    };
    Ok(terms.as_list().unwrap_or_default().to_vec())
}

/// Applies `errors=`. It does not cover what is undefined, or unknown to a dry run.
fn tolerate(error: Diagnostic, errors: &str, context: &Context) -> Result<()> {
    let is_covered = !matches!(error.kind, Kind::Undefined | Kind::Unknown);
    match errors {
        "ignore" if is_covered => {}
        "warn" if is_covered => context.warnings().warn(error.at(&(context.span)())),
        _ => return Err(error),
    }
    Ok(())
}
