//! The functions that every template has: `range`, `dict`, `namespace`, `now` and the like.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use super::{Context, lookup};
use crate::Value;
use crate::library::time::strftime;
use crate::template::object::{
    Args, Dict, Hole, List, Object, Outcome, Shape, Special, fail, list_size,
};
use crate::template::python::{entries_of, time};

pub struct Function(pub fn(Args, &Context) -> Outcome<Object>);

pub fn global(name: &str) -> Option<Object> {
    Some(Object::special(Function(match name {
        "omit" => return Some(Object::Omit),
        "lookup" => |args, context| lookup::call(args, false, context),
        "query" | "q" => |args, context| lookup::call(args, true, context),
        "range" => |args, _| range(args),
        "dict" => |args, _| {
            args.present().and(entries_of(args)).map(|entries| Dict::from_iter(entries).into())
        },
        "namespace" => |args, _| Ok(Object::special(Namespace(Dict::from_iter(entries_of(args)?)))),
        "now" => |args, _| now(args),
        "undef" => |args, _| undefined(args),
        "cycler" => |args, _| cycler(args),
        "joiner" => |args, _| {
            let [separator] = args.bind(["sep"])?;
            Ok(Object::special(Joiner(
                separator.unwrap_or_else(|| ", ".into()),
                AtomicBool::new(false),
            )))
        },
        _ => return None,
    })))
}

impl Function {
    pub fn call(&self, args: Args, context: &Context) -> Outcome<Object> {
        (self.0)(args, context)
    }
}

impl Special for Function {
    fn type_name(&self) -> &'static str {
        "function"
    }

    fn is_callable(&self) -> bool {
        true
    }
}

fn range(mut args: Args) -> Outcome<Object> {
    let bounds =
        args.take_positional().iter().map(Object::expect_int).collect::<Outcome<Vec<_>>>()?;
    args.none()?;
    let (start, stop, step) = match bounds[..] {
        [stop] => (0, stop, 1),
        [start, stop] => (start, stop, 1),
        [start, stop, step] if step != 0 => (start, stop, step),
        _ => return fail("`range` takes one to three numbers, and its step cannot be zero"),
    };
    let distance = if (step > 0) == (stop > start) { stop.abs_diff(start) } else { 0 };
    let count = list_size(distance.div_ceil(step.unsigned_abs()).try_into().unwrap_or(i128::MAX))?;
    let numbers = std::iter::successors(Some(start), |number| number.checked_add(step)).take(count);
    let written =
        if step == 1 { format!("{start}, {stop}") } else { format!("{start}, {stop}, {step}") };
    Ok(List::from_data(
        Shape::Range(written.into()),
        Arc::new(Vec::from_iter(numbers.map(Value::Int)).into()),
    )
    .into())
}

fn now(args: Args) -> Outcome<Object> {
    let [in_utc, pattern] = args.plain()?.bind(["utc", "fmt"])?;
    let now = time::now(in_utc.flag(false));
    let pattern = pattern.optional_text()?.filter(|pattern| !pattern.is_empty());
    Ok(pattern.map_or(Object::Time(now), |pattern| strftime(&now, &pattern).into()))
}

fn undefined(args: Args) -> Outcome<Object> {
    let [hint] = args.bind(["hint"])?;
    Ok(match Args::given(hint) {
        Some(hint) => Hole::undefined(&*hint.text()?),
        None => Hole::undefined("a variable that must be overridden was not"),
    })
}

/// The one thing whose attributes `set` can change, and so carry out of a loop.
pub struct Namespace(pub Dict);

impl Namespace {
    pub fn set(owner: &Object, name: &str, value: Object) -> Outcome<()> {
        let Some(Self(attributes)) = owner.downcast() else {
            return owner.mismatch("a `namespace()` to set an attribute of");
        };
        attributes.set(name.into(), value);
        Ok(())
    }
}

impl Special for Namespace {
    fn type_name(&self) -> &'static str {
        "Namespace"
    }

    fn attribute(&self, name: &str) -> Option<Object> {
        self.0.get(&name.into())
    }
}

struct Cycler(List, AtomicUsize);

fn cycler(mut args: Args) -> Outcome<Object> {
    args.present()?;
    let items = List::shaped(Shape::Tuple, args.take_positional());
    args.none()?;
    if items.len() == 0 {
        fail("`cycler` needs values")
    } else {
        Ok(Object::special(Cycler(items, AtomicUsize::new(0))))
    }
}

impl Special for Cycler {
    fn type_name(&self) -> &'static str {
        "Cycler"
    }

    fn attribute(&self, name: &str) -> Option<Object> {
        self.0.get(self.1.load(Ordering::Relaxed) % self.0.len()).filter(|_| name == "current")
    }

    fn methods(&self) -> &'static [&'static str] {
        &["next", "reset"]
    }

    fn call_method(&self, name: &str, args: Args) -> Outcome<Object> {
        args.none()?;
        let current = self.attribute("current").filter(|_| name == "next");
        let next = if current.is_some() { self.1.load(Ordering::Relaxed) + 1 } else { 0 };
        self.1.store(next, Ordering::Relaxed);
        Ok(current.unwrap_or(Object::Null))
    }
}

/// Gives its separator on every call but the first.
struct Joiner(Object, AtomicBool);

impl Special for Joiner {
    fn type_name(&self) -> &'static str {
        "Joiner"
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call_method(&self, _: &str, args: Args) -> Outcome<Object> {
        args.none()?;
        Ok(if self.1.swap(true, Ordering::Relaxed) { self.0.clone() } else { "".into() })
    }
}
