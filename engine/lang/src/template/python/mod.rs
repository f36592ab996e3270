//! The methods and formats of Python's built-in types.

mod containers;
mod format;
pub mod number;
pub mod percent;
mod spec;
pub mod strings;
mod strptime;
pub mod time;

use std::sync::Arc;

pub use containers::{entries_of, item_pairs};
pub use strptime::strptime;

use super::builtins::Namespace;
use super::object::{Args, Object, Outcome, fail};

type Method<T> = fn(&T, Args) -> Outcome<Object>;

fn find<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|(known, _)| *known == name).map(|(_, method)| *method)
}

type Bound<'a> = Box<dyn FnOnce(Args) -> Outcome<Object> + 'a>;

fn bind<'a, T: ?Sized>(table: &[(&str, Method<T>)], owner: &'a T, name: &str) -> Option<Bound<'a>> {
    let method = find(table, name)?;
    Some(Box::new(move |args| method(owner, args)))
}

fn method<'a>(owner: &'a Object, name: &'a str) -> Option<Bound<'a>> {
    match owner {
        Object::Str(text) | Object::Markup(text) => match find(strings::PLAIN_METHODS, name) {
            Some(method) => Some(Box::new(move |args| Ok(method(text, args.plain()?)?.into()))),
            None => bind(strings::METHODS, &**text, name),
        },
        Object::Bytes(bytes) => bind(strings::BYTES_METHODS, &**bytes, name),
        Object::Dict(dict) => bind(containers::DICT_METHODS, dict, name),
        Object::List(list) => bind(containers::SEQUENCE_METHODS, list, name).or_else(|| {
            bind(containers::LIST_METHODS, list, name).filter(|_| owner.type_name() == "list")
        }),
        Object::Int(number) => bind(number::INT_METHODS, number, name),
        Object::Float(number) => bind(number::FLOAT_METHODS, number, name),
        Object::Time(moment) => bind(time::DATE_METHODS, moment, name).or_else(|| {
            bind(time::DATETIME_METHODS, moment, name).filter(|_| owner.type_name() != "date")
        }),
        Object::Clock(clock) => bind(time::CLOCK_METHODS, clock, name),
        Object::Duration(duration) => bind(time::DURATION_METHODS, duration, name),
        Object::Special(special) if special.methods().contains(&name) => {
            Some(Box::new(move |args| special.call_method(name, args)))
        }
        _ => None,
    }
}

pub fn has_method(owner: &Object, name: &str) -> bool {
    method(owner, name).is_some()
}

pub fn call_method(owner: &Object, name: &str, args: Args) -> Outcome<Object> {
    match (method(owner, name), find(containers::INNER_METHODS, name)) {
        (Some(method), _) => method(args),
        (None, Some(method)) => method(owner, args),
        (None, None) => fail(format!("{} has no method `{name}`", owner.describe())),
    }
}

pub fn attribute(owner: &Object, name: &str) -> Option<Object> {
    match (owner, name) {
        (Object::Int(_) | Object::Float(_), "real") | (Object::Int(_), "numerator") => {
            Some(owner.clone())
        }
        _ => time::attribute(owner, name),
    }
}

/// The few of Python's double-underscore names that playbooks for older versions use.
pub fn inner_attribute(owner: &Object, name: &Arc<str>) -> Option<Object> {
    owner.present().ok()?;
    if &**name == "__class__" {
        return Some(Object::special(Namespace(
            [("__name__".into(), owner.type_name().into())].into_iter().collect(),
        )));
    }
    find(containers::INNER_METHODS, name)
        .map(|_| Object::Method(Arc::new((owner.clone(), name.clone()))))
}
