//! Filters that choose between values, or among the items of a list, and so meet undefined ones.

use std::sync::Arc;

use super::Context;
use super::Filter::{self, Higher, Strict, Tolerant};
use crate::template::object::{Args, Object, Outcome, Stop, fail};
use crate::template::trail;
use crate::{Diagnostic, Kind};

pub const FILTERS: &[(&str, Filter)] = &[
    ("default", Tolerant(default)),
    ("d", Tolerant(default)),
    ("mandatory", Tolerant(mandatory)),
    ("ternary", Tolerant(ternary)),
    ("type_debug", Tolerant(|input, args| args.none().map(|()| input.type_name().into()))),
    ("attr", Strict(attribute)),
    ("extract", Strict(extract)),
    ("map", Higher(map)),
    ("select", Higher(|input, args, context| select(input, args, Path::default(), true, context))),
    ("reject", Higher(|input, args, context| select(input, args, Path::default(), false, context))),
    ("selectattr", Higher(|input, args, context| select_by_attribute(input, args, true, context))),
    ("rejectattr", Higher(|input, args, context| select_by_attribute(input, args, false, context))),
];

/// The `attribute` argument of a filter: keys and indices with dots between them.
#[derive(Default)]
pub struct Path(Vec<Object>);

impl Path {
    pub fn new(written: Option<Object>) -> Self {
        let step = |step: &str| match step.parse::<u32>() {
            Ok(index) if !step.starts_with('+') => index.into(),
            _ => Object::from(step),
        };
        Self(match Args::given(written) {
            Some(Object::Str(text)) => text.split('.').map(step).collect(),
            other => other.into_iter().collect(),
        })
    }

    /// `default` takes the place of whatever step is undefined.
    pub fn follow(&self, item: &Object, default: Option<&Object>) -> Outcome<Object> {
        self.0.iter().try_fold(item.clone(), |owner, key| {
            let found = owner.item(key)?;
            Ok(default.filter(|_| found.is_undefined()).cloned().unwrap_or(found))
        })
    }
}

fn default(input: Object, args: Args) -> Outcome<Object> {
    let [fallback, also_if_false] = args.bind(["default_value", "boolean"])?;
    let is_replaced =
        input.is_undefined() || (Args::flag(also_if_false, false)? && !input.is_truthy()?);
    Ok(if is_replaced { fallback.unwrap_or_else(|| "".into()) } else { input })
}

fn mandatory(input: Object, args: Args) -> Outcome<Object> {
    let [message] = args.bind(["msg"])?;
    let (Object::Hole(hole), true) = (&input, input.is_undefined()) else { return Ok(input) };
    Err(Stop::Error(match Args::given(message) {
        Some(message) => Diagnostic::invalid(&*message.text()?),
        None => hole.diagnostic().with_kind(Kind::Invalid).hint("it is marked as `mandatory`"),
    }))
}

fn ternary(input: Object, args: Args) -> Outcome<Object> {
    let [if_true, if_false, if_null] = args.bind(["true_val", "false_val", "none_val"])?;
    let (if_true, if_false) =
        (Args::required(if_true, "true_val")?, Args::required(if_false, "false_val")?);
    match Args::given(if_null).filter(|_| input.is_null()) {
        Some(if_null) => Ok(if_null),
        None => Ok(if input.is_truthy()? { if_true } else { if_false }),
    }
}

fn attribute(input: Object, args: Args) -> Outcome<Object> {
    let [name] = args.require(["name"])?;
    let found = input.own_attribute(&Arc::from(name.expect_str()?));
    Ok(found.unwrap_or_else(|| crate::template::object::Hole::member(&input, name)))
}

fn extract(key: Object, args: Args) -> Outcome<Object> {
    let [container, more] = args.bind(["container", "morekeys"])?;
    let more = match Args::given(more) {
        Some(Object::List(keys)) => keys.items()?,
        other => other.into_iter().collect(),
    };
    Path(more).follow(&Args::required(container, "container")?.item(&key)?, None)
}

/// Whatever is false, null included, counts as an empty list. Holes are handed on.
fn each_item(input: &Object) -> Outcome<Vec<Object>> {
    Ok(if input.is_truthy()? { input.iterate()?.iter().collect() } else { vec![] })
}

fn map(input: Object, mut args: Args, context: &Context) -> Outcome<Object> {
    let items = each_item(&input)?;
    if items.is_empty() {
        return Ok(items.into_iter().collect());
    }
    if let Some(name) = args.take_first() {
        let name = name.expect_str()?;
        let filter = context.filter(name)?;
        return trail::deeper(|| {
            items.into_iter().map(|item| filter.apply(name, item, args.clone(), context)).collect()
        });
    }
    let [attribute, default] = args.bind(["attribute", "default"])?;
    if attribute.is_none() {
        return fail("it needs the name of a filter, or `attribute=`");
    }
    let (path, default) = (Path::new(attribute), Args::given(default));
    items.iter().map(|item| path.follow(item, default.as_ref())).collect()
}

fn select_by_attribute(
    input: Object,
    mut args: Args,
    keeps: bool,
    context: &Context,
) -> Outcome<Object> {
    let attribute = Args::required(args.take_first(), "attribute")?;
    select(input, args, Path::new(Some(attribute)), keeps, context)
}

fn select(
    input: Object,
    mut args: Args,
    path: Path,
    keeps: bool,
    context: &Context,
) -> Outcome<Object> {
    let name = args.take_first();
    let items = each_item(&input)?;
    let name = name.as_ref().filter(|_| !items.is_empty()).map(Object::expect_str).transpose()?;
    let test = name.map(|name| context.test(name)).transpose()?;
    let mut chosen = vec![];
    for item in items {
        let mut verdict = path.follow(&item, None)?;
        if let Some((test, name)) = test.zip(name) {
            verdict = test.apply(name, verdict, args.clone(), context)?;
        }
        if verdict.is_truthy()? == keeps {
            chosen.push(item);
        }
    }
    Ok(chosen.into_iter().collect())
}
