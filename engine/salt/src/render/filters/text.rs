//! Filters of strings, numbers and dates.

use chrono::{DateTime, Local, NaiveDate, NaiveDateTime};
use converge_lang::library::{Argument, Arguments, Filter, time, twister};
use converge_lang::regex::{Flags, Match, Regex, fnmatch};
use converge_lang::value::Timestamp;
use converge_lang::{Diagnostic, Result, Value, shell};

use super::shared;
use crate::data;

/// The namespace of the filter `uuid`.
const NAMESPACE: &str = "91633EBF-1C86-5E33-935A-28061F4B480E";

pub fn find(name: &str) -> Option<Filter> {
    Some(match name {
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
        "path_join" => |input, mut args| Ok(join_paths([input].iter().chain(&args.rest()))),
        "to_snake_case" => |input, _| {
            let borders = Regex::new("(?<=[a-z0-9])(?=[A-Z])|(?<=.)(?=[A-Z][a-z])", Flags::NONE)?;
            Ok(borders.substitute(&input.to_string(), "_", 0)?.0.to_lowercase().into())
        },
        "to_camelcase" => camel_case,
        "uuid" => |input, _| shared("to_uuid", input.to_string().into(), vec![NAMESPACE.into()]),
        "skip" => |_, _| Ok("".into()),
        "strftime" | "date_format" => |input, args| {
            let [format] = args.bind(["format"])?;
            Ok(time::strftime(&moment(&input)?, &format.text_or("%Y-%m-%d")?).into())
        },
        "contains_whitespace" => {
            |input, _| Ok(input.to_string().contains(char::is_whitespace).into())
        }
        "is_hex" => |input, _| {
            let text = input.to_string().to_lowercase();
            let digits = text.trim().trim_start_matches(['-', '+']).trim_start_matches("0x");
            Ok((!digits.is_empty() && digits.chars().all(|c| c.is_ascii_hexdigit())).into())
        },
        "substring_in_list" => |input, args| {
            let [list] = args.bind(["list_to_search"])?;
            Ok(data::texts(&list.required()?)
                .iter()
                .any(|text| text.contains(&input.to_string()))
                .into())
        },
        "check_whitelist_blacklist" => is_allowed,
        "human_to_bytes" => in_bytes,
        "random_hash" | "rand_str" => |input, args| {
            let [kind] = args.bind(["hash_type"])?;
            let limit = input.to_whole_number().unwrap_or(9_999_999_999).unsigned_abs();
            let number = twister::Random::new(None)?.below(limit + 1)?;
            shared("hash", number.to_string().into(), vec![kind.text_or("md5")?.into()])
        },
        _ => return None,
    })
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
        0 => Value::tuple([found.as_str()]),
        _ => Value::tuple(found.groups()),
    };
    Ok(search(&regex, &text)?.map(describe).into())
}

fn join_paths<'a>(parts: impl Iterator<Item = &'a Value>) -> Value {
    let joined = parts.map(Value::to_string).collect::<Vec<_>>().join("/");
    (&*std::path::PathBuf::from_iter(std::path::Path::new(&joined).components()).to_string_lossy())
        .into()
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

/// Now, seconds since the epoch, or a date in one of the usual spellings.
fn moment(value: &Value) -> Result<Timestamp> {
    const DAYS: [&str; 5] = ["%Y-%m-%d", "%Y/%m/%d", "%m/%d/%Y", "%b %d, %Y", "%d %b %Y"];
    let text = value.to_string();
    let counted = || DateTime::from_timestamp_micros((text.parse::<f64>().ok()? * 1e6) as i64);
    let written = |day: &str| {
        let times = [" %H:%M:%S%.f", "T%H:%M:%S%.f", " %H:%M"].map(|time| format!("{day}{time}"));
        let timed = times.iter().find_map(|form| NaiveDateTime::parse_from_str(&text, form).ok());
        timed.or(NaiveDate::parse_from_str(&text, day).ok().map(Into::into))
    };
    let local = match value {
        Value::Timestamp(moment) => return Ok(*moment),
        _ if ["None", "now", "today"].contains(&&*text) => Some(Local::now().naive_local()),
        _ => counted().map(|moment| moment.with_timezone(&Local).naive_local()),
    };
    let found = local.or_else(|| DAYS.into_iter().find_map(written));
    found
        .map(Timestamp::Naive)
        .ok_or_else(|| Diagnostic::invalid(format!("`{text}` is not a date")))
}

/// An entry of either list is a glob or a regular expression.
fn is_allowed(input: Value, args: Arguments) -> Result<Value> {
    let [allowed, refused] =
        args.bind(["whitelist", "blacklist"])?.map(|list| list.or(Value::Null));
    let text = input.to_string();
    let fits = |pattern: &String| {
        let whole = Regex::new(pattern, Flags::NONE).and_then(|regex| regex.fullmatch(&text));
        fnmatch(pattern, &text) || matches!(whole, Ok(Some(_)))
    };
    let has = |list| data::texts(list).iter().any(fits);
    Ok((!has(&refused) && (!allowed.is_truthy() || has(&allowed))).into())
}

/// Zero for what is no size.
fn in_bytes(input: Value, args: Arguments) -> Result<Value> {
    let [usual, is_metric] = args.bind(["default_unit", "handle_metric"])?;
    let text = input.to_string().to_uppercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = if unit.is_empty() { usual.text_or("B")?.to_uppercase() } else { unit.into() };
    let is_decimal = is_metric.flag(false) && unit.ends_with('B') && !unit.contains('I');
    let power = unit.chars().next().and_then(|letter| "BKMGTPEZY".find(letter));
    let scale =
        power.map_or(0.0, |power| f64::powi(if is_decimal { 1e3 } else { 1024.0 }, power as i32));
    Ok(Value::Int((number.trim().parse().unwrap_or(0.0) * scale) as i128))
}
