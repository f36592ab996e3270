//! URLs, taken apart as Python's `urlsplit` does: nothing is normalised.

use super::{Arguments, Filter, Test, input};
use crate::{Diagnostic, Result, Value, map};

pub const FILTERS: &[(&str, Filter)] =
    &[("ansible.builtin.urldecode", urldecode), ("ansible.builtin.urlsplit", urlsplit)];

pub const TESTS: &[(&str, Test)] = &[
    ("ansible.builtin.uri", |value, arguments| has_scheme(&value, arguments, |_| true)),
    ("ansible.builtin.url", |value, arguments| has_scheme(&value, arguments, is_locator)),
    ("ansible.builtin.urn", is_urn),
];

struct Parts<'a> {
    scheme: String,
    netloc: &'a str,
    path: &'a str,
    query: &'a str,
    fragment: &'a str,
}

impl<'a> Parts<'a> {
    fn of(url: &'a str) -> Option<Self> {
        let url = url.trim_start_matches(|c| c <= ' ');
        let is_scheme = |(scheme, _): &(&str, &str)| {
            scheme.starts_with(|c: char| c.is_ascii_alphabetic())
                && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
        };
        let (scheme, rest) = url.split_once(':').filter(is_scheme).unwrap_or(("", url));
        let (rest, fragment) = rest.split_once('#').unwrap_or((rest, ""));
        let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (netloc, path) = match rest.strip_prefix("//") {
            Some(rest) => rest.split_at(rest.find('/').unwrap_or(rest.len())),
            None => ("", rest),
        };
        let parts = Self { scheme: scheme.to_lowercase(), netloc, path, query, fragment };
        (netloc.contains('[') == netloc.contains(']')).then_some(parts)
    }
}

fn urlsplit(value: Value, arguments: Arguments) -> Result<Value> {
    let [wanted] = arguments.bind(["query"])?;
    let url = input::text(&value)?.replace(['\t', '\r', '\n'], "");
    let invalid = |what| Diagnostic::invalid(format!("the URL has an invalid {what}"));
    let parts = Parts::of(&url).ok_or_else(|| invalid("IPv6 address"))?;
    let (login, server) = parts.netloc.rsplit_once('@').unzip();
    let server = server.unwrap_or(parts.netloc);
    let (host, port) = match server.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        Some((host, rest)) => (host, rest.strip_prefix(':').unwrap_or(rest)),
        None => server.split_once(':').unwrap_or((server, "")),
    };
    let port = (!port.is_empty()).then(|| port.parse::<u16>()).transpose();
    let mut fields = map! {
        "fragment" => parts.fragment,
        "hostname" => (!host.is_empty()).then(|| host.to_lowercase()),
        "netloc" => parts.netloc,
        "password" => login.and_then(|login| Some(login.split_once(':')?.1)),
        "path" => parts.path,
        "port" => port.map_err(|_| invalid("port"))?,
        "query" => parts.query,
        "scheme" => parts.scheme,
        "username" => login.and_then(|login| login.split(':').next()),
    };
    match &*wanted.text_or("")? {
        "" => Ok(fields.into()),
        name => (fields.take(name))
            .ok_or_else(|| input::unknown("part", name, fields.keys().filter_map(Value::as_str))),
    }
}

fn urldecode(value: Value, arguments: Arguments) -> Result<Value> {
    arguments.none()?;
    let text = input::text(&value)?.replace('+', " ");
    Ok(percent_encoding::percent_decode_str(&text).decode_utf8_lossy().as_ref().into())
}

fn is_locator(parts: &Parts) -> bool {
    !parts.netloc.is_empty() || parts.scheme == "file"
}

fn has_scheme(value: &Value, arguments: Arguments, is_fit: fn(&Parts) -> bool) -> Result<bool> {
    let [schemes] = arguments.bind(["schemes"])?;
    let Some(parts) = value.as_str().and_then(Parts::of).filter(is_fit) else { return Ok(false) };
    match schemes.given().filter(|schemes| schemes.is_truthy()) {
        None => Ok(true),
        Some(Value::Str(schemes)) => Ok(schemes.contains(&parts.scheme)),
        Some(schemes) => Ok(input::items(schemes)?.contains(&parts.scheme.into())),
    }
}

fn is_urn(value: Value, arguments: Arguments) -> Result<bool> {
    arguments.none()?;
    Ok(value.as_str().and_then(Parts::of).is_some_and(|parts| parts.scheme == "urn"))
}
