//! Where Salt's Jinja differs from Ansible's.
//!
//! Salt's is Jinja as it comes: all output is text, nothing is copied when it is passed on, and
//! imported files see the variables. Its filters and `salt[...]` are left to [`Lookups::apply`].
//!
//! [`Lookups::apply`]: super::Lookups::apply

use std::sync::Arc;

use super::object::{Args, Object, Outcome, Special, fail};
use super::{PluginKind, Templar};
use crate::{Diagnostic, Kind, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Ansible,
    Salt,
}

/// Jinja's own filters, and those of Ansible's that mean the same in Salt.
const SHARED_FILTERS: &str = "abs attr batch capitalize center count d default dictsort e escape \
    filesizeformat first flatten float forceescape format groupby indent int items join last \
    length list lower map max min pprint random reject rejectattr replace reverse round safe \
    select selectattr slice sort string striptags sum title trim truncate upper urlencode urlize \
    wordcount wordwrap xmlattr regex_escape md5 sha1 json_query permutations combinations \
    product zip zip_longest";

/// These also store their result in the mapping that they are given first.
const CHANGING: &[&str] = &[
    "defaults.merge",
    "slsutil.update",
    "set_dict_key_value",
    "update_dict_key_value",
    "append_dict_key_value",
    "extend_dict_key_value",
];

pub(super) fn shares_filter(name: &str) -> bool {
    SHARED_FILTERS.split_whitespace().any(|shared| shared == name)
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
    let (first, args) = (first.cloned(), args.plain()?);
    let changes =
        CHANGING.contains(&name) && args.keywords.get("in_place").is_none_or(Value::is_truthy);
    let result = templar.lookups().apply(kind, name, plain, args)?;
    if let (true, Some(Object::Dict(dict)), Some(Value::Map(entries))) = (changes, first, &result) {
        for (key, value) in entries.iter() {
            dict.set(key.clone(), value.clone().into());
        }
    }
    Ok(result.map(|result| match result {
        Value::List(groups) if name.starts_with("regex_") => {
            Object::tuple(groups.iter().cloned().map(Object::from))
        }
        result => result.into(),
    }))
}

/// `salt`, `salt.pillar`, `salt.pillar.get` or `salt['pillar.get']`.
struct Functions {
    templar: Templar,
    name: Arc<str>,
}

pub(super) fn global(templar: &Templar, name: &str) -> Option<Object> {
    let name = match name {
        "salt" => "",
        "raise" => name,
        _ => return None,
    };
    Some(Object::special(Functions { templar: templar.clone(), name: name.into() }))
}

impl Special for Functions {
    fn type_name(&self) -> &'static str {
        "function"
    }

    fn attribute(&self, part: &str) -> Option<Object> {
        let name = if self.name.is_empty() { part.into() } else { format!("{}.{part}", self.name) };
        Some(Object::special(Self { templar: self.templar.clone(), name: name.into() }))
    }

    fn is_callable(&self) -> bool {
        true
    }

    fn call_method(&self, _: &str, args: Args) -> Outcome<Object> {
        if &*self.name == "raise" {
            return fail(&*args.require(["message"])?[0].text()?);
        }
        let message = || format!("converge lacks Salt's function `{}`", self.name);
        apply(&self.templar, PluginKind::Module, &self.name, &Object::Null, args)?
            .ok_or_else(|| Diagnostic::new(Kind::Unsupported, message()).into())
    }
}
