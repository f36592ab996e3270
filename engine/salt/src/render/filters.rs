//! The filters that Salt adds to Jinja, or has in another form than Ansible.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use converge_lang::library::{self, Argument, Arguments, Filter};
use converge_lang::regex::{Flags, Match, Regex};
use converge_lang::yaml::{Layout, ScalarStyle};
use converge_lang::{Diagnostic, Map, Result, SourceFile, Value, json, secrets, shell, yaml};

use crate::data;

pub fn find(name: &str) -> Option<Filter> {
    Some(match name {
        "yaml" => |input, args| {
            let [flow] = args.bind(["flow_style"])?;
            as_yaml(&input, Some(flow.flag(true)), None)
        },
        "yaml_dquote" => {
            |input, _| as_yaml(&input.to_string().into(), None, Some(ScalarStyle::DoubleQuoted))
        }
        "yaml_squote" => {
            |input, _| as_yaml(&input.to_string().into(), None, Some(ScalarStyle::SingleQuoted))
        }
        "yaml_encode" => |input, _| {
            as_yaml(&input, Some(true), input.as_str().map(|_| ScalarStyle::DoubleQuoted))
        },
        "json" => |input, args| {
            let [sort_keys, indent] = args.bind(["sort_keys", "indent"])?;
            let style = json::Style {
                sort_keys: sort_keys.flag(true),
                ensure_ascii: false,
                ..indented(&indent)?
            };
            Ok(json::dump(&input, &style).into())
        },
        "tojson" => to_json,
        "python" => |input, _| Ok(format!("{:?}", sorted(&input)).into()),
        "load_yaml" => |input, _| {
            Ok(yaml::parse_salt(&SourceFile::new("(the input of load_yaml)", input.to_string()))?
                .unrendered())
        },
        "load_json" => |input, _| json::parse(&input.to_string()),
        "load_text" => |input, _| Ok(input),
        "traverse" => |input, args| {
            let [key, default, delimiter] = args.bind(["key", "default", "delimiter"])?;
            let found =
                data::traverse(&input, &key.required()?.to_string(), &delimiter.text_or(":")?);
            Ok(found.cloned().unwrap_or(default.or(Value::Null)))
        },
        "to_bool" => |input, _| {
            let is_word = |text: &str| ["yes", "true", "1"].contains(&&*text.to_lowercase());
            let is_positive = input.as_float().map(|number| number > 0.0);
            Ok(input.as_str().map(is_word).or(is_positive).unwrap_or(input.is_truthy()).into())
        },
        "to_num" | "str_to_num" => |input, _| {
            let text = input.to_string();
            Ok(text.parse().map(Value::Int).or(text.parse().map(Value::Float)).unwrap_or(input))
        },
        "regex_search" => |input, args| groups(&input, args, Regex::search),
        "regex_match" => |input, args| groups(&input, args, Regex::match_start),
        "regex_replace" => |input, args| {
            let [pattern, value, ignorecase, multiline] =
                args.bind(["rgx", "val", "ignorecase", "multiline"])?;
            Ok(regex(&pattern, &ignorecase, &multiline)?
                .substitute(&input.to_string(), &value.text()?, 0)?
                .0
                .into())
        },
        "quote" => |input, _| Ok((&*shell::quote(&input.to_string())).into()),
        "sha256" => |input, _| shared("hash", input, vec!["sha256".into()]),
        "sha512" => |input, _| shared("hash", input, vec!["sha512".into()]),
        "base64_encode" => |input, _| shared("b64encode", input, vec![]),
        "base64_decode" => |input, _| shared("b64decode", input, vec![]),
        "unique" => |input, _| Ok(distinct(items(&input)?.iter())),
        "union" => |input, args| sets(&input, args, |_, _| true),
        "intersect" => |input, args| sets(&input, args, |first, second| first && second),
        "difference" => |input, args| sets(&input, args, |first, second| first && !second),
        "symmetric_difference" => |input, args| sets(&input, args, |first, second| first != second),
        "avg" => |input, _| {
            let sum: Option<f64> = input.one_or_many().iter().map(Value::as_float).sum();
            let sum = sum.ok_or_else(|| Diagnostic::invalid("expected numbers"))?;
            Ok((sum / input.one_or_many().len() as f64).into())
        },
        "sequence" => |input, _| Ok(if is_collection(&input) { input } else { vec![input].into() }),
        "is_list" => |input, _| Ok(input.as_list().is_some().into()),
        "is_iter" => |input, _| Ok(is_collection(&input).into()),
        "exactly_one_true" => |input, _| Ok((count_true(&input)? == 1).into()),
        "exactly_n_true" => |input, args| {
            let [amount] = args.bind(["amount"])?;
            Ok((count_true(&input)? == amount.optional_count()?.unwrap_or(1)).into())
        },
        "path_join" => |input, mut args| Ok(join_paths([input].iter().chain(&args.rest()))),
        "is_ip" => parses::<IpAddr>,
        "is_ipv4" => parses::<Ipv4Addr>,
        "is_ipv6" => parses::<Ipv6Addr>,
        "to_snake_case" => |input, _| {
            let borders = Regex::new("(?<=[a-z0-9])(?=[A-Z])|(?<=.)(?=[A-Z][a-z])", Flags::NONE)?;
            Ok(borders.substitute(&input.to_string(), "_", 0)?.0.to_lowercase().into())
        },
        "to_camelcase" => camel_case,
        "set_dict_key_value" => |input, args| at_key(&input, args, |_, new| new),
        "update_dict_key_value" => |input, args| {
            at_key(&input, args, |old, new| data::flattened(&vec![old, new].into()).into())
        },
        "append_dict_key_value" => |input, args| {
            at_key(&input, args, |old, new| {
                old.one_or_many().iter().cloned().chain([new]).collect()
            })
        },
        "extend_dict_key_value" => |input, args| {
            at_key(&input, args, |old, new| [old.one_or_many(), new.one_or_many()].concat().into())
        },
        _ => return None,
    })
}

fn shared(name: &str, input: Value, positional: Vec<Value>) -> Result<Value> {
    let found = library::FILTERS
        .iter()
        .find(|(full, _)| full.strip_prefix("ansible.builtin.") == Some(name));
    let (_, filter) =
        found.ok_or_else(|| Diagnostic::invalid(format!("there is no filter `{name}`")))?;
    filter(input, Arguments::new(positional, Map::new()))
}

fn as_yaml(value: &Value, is_flow: Option<bool>, scalars: Option<ScalarStyle>) -> Result<Value> {
    let layout = is_flow.map(|is_flow| if is_flow { Layout::Flow } else { Layout::Block });
    let width = if scalars.is_some() { -1 } else { 80 };
    let text =
        yaml::dump(value, &yaml::Style { layout, scalars, width, ..yaml::Style::default() })?;
    Ok(text.trim().trim_end_matches("\n...").into())
}

fn indented(indent: &Argument) -> Result<json::Style> {
    let indent = indent.optional_count()?.map(|width| " ".repeat(width.min(64)));
    Ok(json::Style { indent, ..json::Style::default() })
}

fn to_json(input: Value, args: Arguments) -> Result<Value> {
    let [indent, sort_keys] = args.bind(["indent", "sort_keys"])?;
    let text =
        json::dump(&input, &json::Style { sort_keys: sort_keys.flag(false), ..indented(&indent)? });
    let escape =
        |text: String, sign: char| text.replace(sign, &format!("\\u{:04x}", u32::from(sign)));
    Ok("<>&'".chars().fold(text, escape).into())
}

/// What `slsutil.serialize` and `file.serialize` write, without a final line end.
pub fn serialize(format: &str, value: &Value, options: Map) -> Result<Value> {
    let text = serialized(format, value, &options)?;
    secrets::follow(value, &text, |value| serialized(format, &value, &options).ok());
    Ok(text)
}

fn serialized(format: &str, value: &Value, options: &Map) -> Result<Value> {
    let options = Arguments::new(vec![], options.clone());
    match format.to_lowercase().as_str() {
        "json" => {
            let [indent, sort_keys] = options.bind(["indent", "sort_keys"])?;
            let style = json::Style {
                sort_keys: sort_keys.flag(false),
                ensure_ascii: false,
                ..indented(&indent)?
            };
            Ok(json::dump(value, &style).into())
        }
        "yaml" => {
            let [flow, _] = options.bind(["default_flow_style", "allow_unicode"])?;
            as_yaml(value, flow.given().map(Value::is_truthy), None)
        }
        _ => Err(Diagnostic::invalid(format!("converge lacks the serializer `{format}`"))
            .hint("there are `json` and `yaml`")),
    }
}

fn sorted(value: &Value) -> Value {
    match value {
        Value::List(items) => items.iter().map(sorted).collect(),
        Value::Map(map) => {
            let entries = map.sorted_entries().unwrap_or_else(|| map.iter().collect());
            Map::from_iter(entries.into_iter().map(|(key, value)| (key.clone(), sorted(value))))
                .into()
        }
        _ => value.clone(),
    }
}

fn regex(pattern: &Argument, ignorecase: &Argument, multiline: &Argument) -> Result<Regex> {
    Regex::new(
        &pattern.text()?,
        Flags {
            ignore_case: ignorecase.flag(false),
            multiline: multiline.flag(false),
            dot_all: false,
        },
    )
}

type Search = for<'t> fn(&Regex, &'t str) -> Result<Option<Match<'t>>>;

fn groups(input: &Value, args: Arguments, search: Search) -> Result<Value> {
    let [pattern, ignorecase, multiline] = args.bind(["rgx", "ignorecase", "multiline"])?;
    let (regex, text) = (regex(&pattern, &ignorecase, &multiline)?, input.to_string());
    let describe = |found: Match| match regex.group_count() {
        0 => vec![found.as_str()].into(),
        _ => Value::from_iter(found.groups()),
    };
    Ok(search(&regex, &text)?.map(describe).into())
}

fn is_collection(value: &Value) -> bool {
    matches!(value, Value::List(_) | Value::Map(_))
}

fn items(value: &Value) -> Result<Vec<Value>> {
    let keys = || Some(value.as_map()?.keys().cloned().collect());
    let wrong = || Diagnostic::invalid(format!("expected a list, not {}", value.describe()));
    value.as_list().map(<[Value]>::to_vec).or_else(keys).ok_or_else(wrong)
}

fn count_true(value: &Value) -> Result<usize> {
    Ok(items(value)?.iter().filter(|item| item.is_truthy()).count())
}

fn distinct<'a>(items: impl Iterator<Item = &'a Value>) -> Value {
    indexmap::IndexSet::<Value>::from_iter(items.cloned()).into_iter().collect()
}

/// `keeps` is told in which of the two lists an item is.
fn sets(input: &Value, args: Arguments, keeps: fn(bool, bool) -> bool) -> Result<Value> {
    let [other] = args.bind(["lst2"])?;
    let (first, second) = (items(input)?, items(&other.required()?)?);
    Ok(distinct(
        first
            .iter()
            .chain(&second)
            .filter(|item| keeps(first.contains(item), second.contains(item))),
    ))
}

fn join_paths<'a>(parts: impl Iterator<Item = &'a Value>) -> Value {
    let joined = parts.map(Value::to_string).collect::<Vec<_>>().join("/");
    (&*std::path::PathBuf::from_iter(std::path::Path::new(&joined).components()).to_string_lossy())
        .into()
}

fn parses<T: std::str::FromStr>(input: Value, args: Arguments) -> Result<Value> {
    args.none()?;
    Ok(input
        .to_string()
        .split('/')
        .next()
        .is_some_and(|address| address.parse::<T>().is_ok())
        .into())
}

fn camel_case(input: Value, args: Arguments) -> Result<Value> {
    let [upper] = args.bind(["uppercamel"])?;
    let word = |(index, word): (usize, &str)| match word.split_at_checked(1) {
        Some((first, rest)) if index > 0 || upper.flag(false) => {
            first.to_uppercase() + &rest.to_lowercase()
        }
        _ => word.to_owned(),
    };
    Ok(input.to_string().split('_').enumerate().map(word).collect::<String>().into())
}

fn at_key(input: &Value, args: Arguments, combine: fn(Value, Value) -> Value) -> Result<Value> {
    let [keys, value, delimiter] = args.bind(["keys", "value", "delimiter"])?;
    let (keys, delimiter) = (keys.text()?, delimiter.text_or(":")?);
    let old = data::traverse(input, &keys, &delimiter).cloned().unwrap_or_default();
    // Null first, so that the new value replaces the old one and is not merged with it.
    let cleared = data::merge(input, &data::nested(&keys, &delimiter, Value::Null), false);
    Ok(data::merge(
        &cleared,
        &data::nested(&keys, &delimiter, combine(old, value.required()?)),
        false,
    ))
}
