//! Jinja's filters for HTML, XML and URLs.

use std::sync::Arc;

use super::Filter::{self, Strict, Text};
use crate::library::Arguments;
use crate::template::object::{Args, Object, Outcome, fail, text_size};
use crate::template::python::strings::bare;
use crate::text::is_space;
use crate::{Result, Value, json};

const ESCAPE: Filter = Strict(|input, args| args.none().and(escaped(&input)).map(Object::Markup));

pub const FILTERS: &[(&str, Filter)] = &[
    ("escape", ESCAPE),
    ("e", ESCAPE),
    (
        "forceescape",
        Strict(|input, args| {
            args.none().and(input.text()).map(|text| Object::Markup(escape(&text).into()))
        }),
    ),
    ("safe", Strict(|input, args| args.none().and(input.text()).map(Object::Markup))),
    ("striptags", Text(strip_tags)),
    ("xmlattr", Strict(xml_attributes)),
    ("tojson", Strict(to_json)),
    ("urlencode", Strict(url_encode)),
    ("urlize", Text(link_addresses)),
];

const ENTITIES: &[(&str, char)] = &[
    ("amp", '&'),
    ("lt", '<'),
    ("gt", '>'),
    ("quot", '"'),
    ("apos", '\''),
    ("nbsp", '\u{a0}'),
    ("copy", '©'),
    ("reg", '®'),
    ("euro", '€'),
    ("hellip", '…'),
    ("ndash", '–'),
    ("mdash", '—'),
];

fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&#34;")
        .replace('\'', "&#39;")
}

/// The value's text, escaped unless it is marked as safe.
pub fn escaped(value: &Object) -> Outcome<Arc<str>> {
    if let Object::Markup(text) = value {
        Ok(text.clone())
    } else {
        Ok(escape(&value.text()?).into())
    }
}

fn without(mut text: &str, open: &str, close: &str) -> String {
    let mut out = String::new();
    while let Some((before, (_, after))) =
        text.split_once(open).and_then(|(a, b)| Some((a, b.split_once(close)?)))
    {
        out.push_str(before);
        text = after;
    }
    out + text
}

fn strip_tags(text: &str, args: Arguments) -> Result<Value> {
    let text = without(&without(text, "<!--", "-->"), "<", ">");
    let text = Vec::from_iter(text.split(is_space).filter(|word| !word.is_empty())).join(" ");
    let mut parts = text.split('&');
    let mut out = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let known = part.split_once(';').and_then(|(name, rest)| Some((entity(name)?, rest)));
        let (character, rest) = known.unwrap_or(('&', part));
        out.push(character);
        out.push_str(rest);
    }
    bare(args, out)
}

fn entity(name: &str) -> Option<char> {
    let Some(number) = name.strip_prefix('#') else {
        return ENTITIES.iter().find(|known| known.0 == name).map(|known| known.1);
    };
    let (digits, radix) =
        number.strip_prefix(['x', 'X']).map_or((number, 10), |digits| (digits, 16));
    char::from_u32(u32::from_str_radix(digits, radix).ok()?)
}

fn xml_attributes(input: Object, args: Args) -> Outcome<Object> {
    let [leads_with_space] = args.bind(["autospace"])?;
    let mut out = String::new();
    for (name, value) in
        input.expect_dict()?.pairs()?.into_iter().filter(|(_, value)| !value.is_null())
    {
        let name = name.to_string();
        if name.contains(|c: char| c.is_ascii_whitespace() || "/>=".contains(c)) {
            return fail(format!("`{name}` cannot be the name of an attribute"));
        }
        out.push_str(&format!(" {}=\"{}\"", escape(&name), escaped(&value)?));
    }
    Ok(if Args::flag(leads_with_space, true)? { &out } else { out.trim_start() }.into())
}

fn to_json(input: Object, args: Args) -> Outcome<Object> {
    let indent = match args.plain()?.bind(["indent"])?[0].given() {
        Some(Value::Int(width)) => Some(" ".repeat(text_size(*width)?.min(1024))),
        other => other.map(Value::to_string),
    };
    let text = json::dump(
        &input.plain()?,
        &json::Style { indent, sort_keys: true, ..json::Style::default() },
    );
    let safe =
        "<>&'".chars().fold(text, |text, c| text.replace(c, &format!("\\u{:04x}", u32::from(c))));
    Ok(Object::Markup(safe.into()))
}

/// In a query a space is `+`, and a slash is encoded.
fn percent_encoded(value: &Object, is_query: bool) -> Outcome<String> {
    let text = value.text()?;
    let bytes = crate::utf8::encode(&text);
    let encoded = bytes.iter().map(|byte| match byte {
        b' ' if is_query => "+".into(),
        b'/' if !is_query => "/".into(),
        _ if byte.is_ascii_alphanumeric() || b"_.-~".contains(byte) => {
            char::from(*byte).to_string()
        }
        _ => format!("%{byte:02X}"),
    });
    Ok(encoded.collect())
}

fn url_encode(input: Object, args: Args) -> Outcome<Object> {
    args.none()?;
    let pairs = match &input {
        Object::Dict(dict) => {
            dict.pairs()?.into_iter().map(|(key, value)| (key.into(), value)).collect()
        }
        Object::List(list) => list.iter().map(|item| item.pair()).collect::<Outcome<Vec<_>>>()?,
        _ => return percent_encoded(&input, false).map(Object::from),
    };
    let fields = pairs.iter().map(|(key, value)| {
        Ok(format!("{}={}", percent_encoded(key, true)?, percent_encoded(value, true)?))
    });
    Ok(fields.collect::<Outcome<Vec<_>>>()?.join("&").into())
}

fn link_addresses(text: &str, args: Arguments) -> Result<Value> {
    let [limit, is_nofollow, target, relation] =
        args.bind(["trim_url_limit", "nofollow", "target", "rel"])?;
    let (limit, relation) = (limit.optional_int()?.unwrap_or(i128::MAX), relation.text_or("")?);
    let mut relations = Vec::from_iter(relation.split_whitespace().chain(["noopener"]));
    relations.extend(is_nofollow.flag(false).then_some("nofollow"));
    relations.sort_unstable();
    relations.dedup();
    let target = target.optional_text()?.map(|target| format!(" target=\"{}\"", escape(&target)));
    let attributes =
        format!(" rel=\"{}\"{}", escape(&relations.join(" ")), target.unwrap_or_default());
    let linked = text.split_inclusive(is_space).map(|word| {
        let start = word.trim_start_matches(['(', '<']);
        let address = start.trim_end_matches(|c| is_space(c) || ")>.,".contains(c));
        let link = link(&escape(address), limit, &attributes).unwrap_or_else(|| escape(address));
        [escape(&word[..word.len() - start.len()]), link, escape(&start[address.len()..])].concat()
    });
    Ok(linked.collect::<String>().into())
}

fn link(address: &str, limit: i128, attributes: &str) -> Option<String> {
    let host = address.split(['/', ':', '?', '#']).next()?;
    let has_scheme = address.starts_with("http://") || address.starts_with("https://");
    let mailbox = address.strip_prefix("mailto:").unwrap_or(address);
    if !has_scheme
        && mailbox
            .split_once('@')
            .is_some_and(|(user, domain)| !user.is_empty() && domain.contains('.'))
    {
        return (!mailbox.contains(':'))
            .then(|| format!("<a href=\"mailto:{mailbox}\">{mailbox}</a>"));
    }
    let has_known_ending = [".com", ".net", ".int", ".edu", ".gov", ".org", ".info", ".mil"]
        .iter()
        .any(|end| host.ends_with(end));
    let scheme = if has_scheme {
        ""
    } else {
        (host.starts_with("www.") || has_known_ending).then_some("https://")?
    };
    let shown = String::from_iter(address.chars().take(limit.try_into().unwrap_or(usize::MAX)));
    let dots = if shown.len() < address.len() { "..." } else { "" };
    Some(format!("<a href=\"{scheme}{address}\"{attributes}>{shown}{dots}</a>"))
}
