//! Where Salt's Jinja differs from Ansible's.
//!
//! Salt's is Jinja as it comes: all output is text, nothing is copied when it is passed on, and
//! imported files see the variables. Its filters and `salt[...]` are left to [`Lookups::apply`].
//!
//! [`Lookups::apply`]: super::Lookups::apply

mod functions;

use super::builtins::{self, Filter, Function};
use super::object::{Args, Dict, Flattening, Object, Outcome, fail};
use super::{PluginKind, Templar, python};
use crate::{Diagnostic, Kind};
use crate::{Map, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Ansible,
    Salt,
}

/// Jinja's own filters, and those of Ansible's that mean the same in Salt.
const SHARED_FILTERS: &str = "abs attr batch capitalize center count d default dictsort e escape \
    filesizeformat first float forceescape format groupby indent int items join last \
    length list lower map max min pprint random reject rejectattr replace reverse round safe \
    select selectattr slice sort string striptags sum title trim truncate upper urlencode urlize \
    wordcount wordwrap xmlattr regex_escape md5 sha1 json_query";

/// These also store their result in the mapping that they are given first.
const CHANGING: &[&str] = &[
    "defaults.merge",
    "defaults.update",
    "slsutil.update",
    "set_dict_key_value",
    "update_dict_key_value",
    "append_dict_key_value",
    "extend_dict_key_value",
];

/// These only choose among their arguments, so one that they pass over may be undefined.
const CHOOSING: &[&str] = &[
    "config.get",
    "defaults.merge",
    "grains.filter_by",
    "grains.get",
    "log.debug",
    "log.info",
    "pillar.filter_by",
    "slsutil.merge",
    "slsutil.update",
];

/// A filter that is not left to [`Lookups::apply`](super::Lookups::apply).
pub(super) fn filter(name: &str) -> Option<Filter> {
    if name == "method_call" {
        return Some(Filter::Strict(call_method));
    }
    SHARED_FILTERS.split_whitespace().find(|shared| *shared == name).and_then(builtins::filter)
}

fn call_method(owner: Object, mut args: Args) -> Outcome<Object> {
    let name = Args::required(args.take_first(), "f_name")?;
    match python::has_method(&owner, name.expect_str()?) {
        true => python::call_method(&owner, name.expect_str()?, args),
        false => Ok(Object::Null),
    }
}

/// What a filter makes of an undefined value, unless that is an error.
pub(super) fn of_undefined(filter: &str) -> Option<Object> {
    match filter {
        "items" => Some(Object::tuple([])),
        "to_bool" | "is_list" => Some(false.into()),
        "skip" => Some("".into()),
        _ => None,
    }
}

/// The names that a template has unless a variable hides them.
pub(super) fn global(templar: &Templar, name: &str) -> Option<Object> {
    let function = |function| Some(Object::special(Function(function)));
    match name {
        "salt" => Some(functions::named(templar, "")),
        "ifelse" => Some(functions::named(templar, "match.ifelse")),
        "raise" => function(|args, _| fail(&*args.require(["msg"])?[0].text()?)),
        "show_full_context" => {
            function(|_, context| Ok(Dict::of_variables(context.templar.clone()).into()))
        }
        "odict" => builtins::global("dict"),
        "range" | "dict" | "namespace" | "cycler" | "joiner" => builtins::global(name),
        _ => None,
    }
}

/// Calls one of Salt's filters, or with `PluginKind::Module` one of its functions.
pub(super) fn apply(
    templar: &Templar,
    kind: PluginKind,
    name: &str,
    input: &Object,
    args: Args,
) -> Outcome<Option<Object>> {
    // An imported file stands for its text, as in `import_yaml`.
    let plain =
        if let Object::Special(_) = input { input.text()?.into() } else { input.plain()? };
    let first = if kind == PluginKind::Module { args.positional.first() } else { Some(input) };
    let first = first.cloned();
    let stand_ins = CHOOSING.contains(&name).then(Vec::new);
    let mut flattening = Flattening { stand_ins, ..Flattening::default() };
    let args = args.converted(|argument| flattening.entry(argument.clone()))?;
    let in_place = args.keywords.get("in_place").or(args.positional.get(3));
    let changes = CHANGING.contains(&name)
        && (!name.starts_with("defaults.") || in_place.is_none_or(Value::is_truthy));
    Ok(match (templar.lookups().apply(kind, name, plain, args)?, first) {
        (Some(Value::Map(entries)), Some(Object::Dict(dict))) if changes => {
            store(&dict, &entries, &flattening);
            Some(dict.into())
        }
        (result, _) => result.map(|result| flattening.restore(result)),
    })
}

/// Changes `dict` and the mappings within it, which other variables may also name, into `entries`.
fn store(dict: &Dict, entries: &Map, flattening: &Flattening) {
    dict.change(|own| own.retain(|key, _| entries.contains_key(key)));
    for (key, value) in entries {
        match (dict.get(key), value) {
            (Some(Object::Dict(inner)), Value::Map(entries)) => store(&inner, entries, flattening),
            (Some(old @ Object::List(_)), _) if old.plain().is_ok_and(|old| old == *value) => {}
            _ => dict.set(key.clone(), flattening.restore(value.clone())),
        }
    }
    dict.change(|own| own.sort_by_cached_key(|key, _| entries.get_index_of(key)));
}

pub(super) fn unknown_filter(name: &str) -> Diagnostic {
    let message = format!("unknown filter `{name}`, or one of Salt's that converge lacks");
    Diagnostic::new(Kind::Unsupported, message)
}
