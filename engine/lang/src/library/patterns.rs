//! Filters and tests that take a regular expression. Input of any type is matched as its text.

use super::{Argument, Arguments, Filter, Test, input};
use crate::regex::{self, Flags, Match, Regex};
use crate::{Diagnostic, Result, Value};

pub const FILTERS: &[(&str, Filter)] = &[
    ("ansible.builtin.regex_escape", regex_escape),
    ("ansible.builtin.regex_findall", regex_findall),
    ("ansible.builtin.regex_replace", regex_replace),
    ("ansible.builtin.regex_search", regex_search),
];

pub const TESTS: &[(&str, Test)] = &[
    ("ansible.builtin.match", |value, arguments| matches(&value, arguments, "match")),
    ("ansible.builtin.search", |value, arguments| matches(&value, arguments, "search")),
    ("ansible.builtin.regex", regex_test),
];

fn compile(pattern: &str, ignorecase: &Argument, multiline: &Argument) -> Result<Regex> {
    let (ignore_case, multiline) = (ignorecase.flag(false), multiline.flag(false));
    Regex::new(pattern, Flags { ignore_case, multiline, ..Flags::NONE })
}

fn regex_escape(value: Value, arguments: Arguments) -> Result<Value> {
    let [kind] = arguments.bind(["re_type"])?;
    match &*kind.text_or("python")? {
        "python" => Ok(regex::escape(&value.to_string()).into()),
        "posix_basic" => Ok(regex::escape_only(&value.to_string(), "].[^$*\\").into()),
        other => Err(input::unknown("`re_type`", other, ["python", "posix_basic"])),
    }
}

/// Gives each match, its only group, or the list of its groups.
fn regex_findall(value: Value, arguments: Arguments) -> Result<Value> {
    let [pattern, multiline, ignorecase] = arguments.bind(["regex", "multiline", "ignorecase"])?;
    let regex = compile(&pattern.text()?, &ignorecase, &multiline)?;
    let shape = |found: &Match| match regex.group_count() {
        only @ (0 | 1) => Value::from(found.group(only).unwrap_or_default()),
        _ => found.groups().map(Option::unwrap_or_default).collect(),
    };
    Ok(regex.find_all(&value.to_string())?.iter().map(shape).collect())
}

fn regex_replace(value: Value, arguments: Arguments) -> Result<Value> {
    let names = ["pattern", "replacement", "ignorecase", "multiline", "count", "mandatory_count"];
    let [pattern, replacement, ignorecase, multiline, count, mandatory] = arguments.bind(names)?;
    let text_or_empty =
        |given: &Argument| given.value.as_ref().map_or(Ok("".into()), |_| given.text());
    let regex = compile(&text_or_empty(&pattern)?, &ignorecase, &multiline)?;
    let Ok(limit) = usize::try_from(count.optional_int()?.unwrap_or(0)) else {
        return Ok(value.to_string().into());
    };
    let (text, made) =
        regex.substitute(&value.to_string(), &text_or_empty(&replacement)?, limit)?;
    match mandatory.optional_int()? {
        Some(wanted) if wanted != 0 && wanted != made as i128 => Err(Diagnostic::invalid(format!(
            "`{}` should match {wanted} times, but matches {made} times",
            regex.pattern()
        ))),
        _ => Ok(text.into()),
    }
}

/// Gives the match, or the list of the groups that further arguments name.
fn regex_search(value: Value, mut arguments: Arguments) -> Result<Value> {
    let groups = arguments.positional.split_off(arguments.positional.len().min(1));
    let [pattern, ignorecase, multiline] = arguments.bind(["regex", "ignorecase", "multiline"])?;
    let regex = compile(&pattern.text()?, &ignorecase, &multiline)?;
    let references = groups.iter().map(group_reference).collect::<Result<Vec<_>>>()?;
    let text = value.to_string();
    let Some(found) = regex.search(&text)? else { return Ok(Value::Null) };
    if references.is_empty() {
        return Ok(found.as_str().into());
    }
    let group = |name: &str| {
        let number = name.parse().ok().or_else(|| regex.group_number(name));
        (number.filter(|number| *number <= regex.group_count()).map(|number| found.group(number)))
            .ok_or_else(|| Diagnostic::invalid(format!("the pattern has no group `{name}`")))
    };
    references.into_iter().map(group).collect()
}

fn group_reference(argument: &Value) -> Result<&str> {
    let text = input::text(argument)?;
    let named = text.strip_prefix("\\g<").and_then(|name| name.strip_suffix('>'));
    named.or_else(|| text.strip_prefix('\\')).ok_or_else(|| {
        Diagnostic::invalid(format!("{argument:?} does not name a group")).hint(
            "write `\\1` or `\\g<name>`; in `when` and in template files, double the backslash",
        )
    })
}

fn regex_test(value: Value, arguments: Arguments) -> Result<bool> {
    let names = ["pattern", "ignorecase", "multiline", "match_type"];
    let [pattern, ignorecase, multiline, kind] = arguments.bind(names)?;
    let regex = compile(&pattern.text()?, &ignorecase, &multiline)?;
    let text = value.to_string();
    match &*kind.text_or("search")? {
        "search" => regex.is_found(&text),
        "match" => Ok(regex.match_start(&text)?.is_some()),
        "fullmatch" => Ok(regex.fullmatch(&text)?.is_some()),
        other => Err(input::unknown("`match_type`", other, ["search", "match", "fullmatch"])),
    }
}

fn matches(value: &Value, mut arguments: Arguments, kind: &str) -> Result<bool> {
    if arguments.keywords.insert("match_type".into(), kind.into()).is_some() {
        return Err(Diagnostic::invalid("only the `regex` test takes `match_type`"));
    }
    regex_test(value.clone(), arguments)
}
