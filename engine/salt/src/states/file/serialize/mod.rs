//! `file.serialize`, which writes the very bytes that Salt does.

mod python;
mod toml;

use converge_contract::{Failure, Result};
use converge_host::read::Content;
use converge_lang::yaml::Layout;
use converge_lang::{Diagnostic, Kind, Map, Value, json, secrets, yaml};

use converge_modules::files::{FileContent, Found};

use super::attributes::Attributes;
use super::{encoding, managed, path};
use crate::data;
use crate::states::ini::Document;
use crate::states::{Verdict, Work};

pub fn serialize(work: &Work) -> Result<Verdict> {
    let (step, path) = (work.step, path(work)?);
    let attributes = Attributes::of(work, &["mode"])?;
    let seen = work.read(managed::look(work, path, &attributes)?)?;
    if let Some(verdict) = managed::obstacle(work, path, &seen) {
        return Ok(verdict);
    }
    let format = step.text("serializer").or(step.text("formatter")).unwrap_or("yaml".into());
    let (format, mut dataset) = (format.to_lowercase(), dataset(work)?);
    let merges = step.flag("merge_if_exists", false);
    if let Some(bytes) = work.read(merges.then(|| Content(path.into())))?.flatten() {
        let old = parse(&format, &encoding::decode(work, &bytes)?).map_err(|error| {
            Failure::new(format!("Failed to deserialize existing data: {}", error.message))
        })?;
        if !old.is_null() && (old.as_map().is_none() || dataset.as_map().is_none()) {
            return Err(Failure::new(format!(
                "Failed to merge with {path}: it holds {}, and only mappings can be merged",
                old.describe()
            )));
        }
        dataset = data::merge(&old, &dataset, false);
        if dataset == old {
            return managed::conclude(
                work,
                path,
                managed::put(work, path, seen, None, &attributes)?,
            );
        }
        let seen = seen.edited_from(&FileContent::bytes(bytes));
        return store(work, seen, &attributes, &format, &dataset);
    }
    store(work, seen, &attributes, &format, &dataset)
}

fn store(
    work: &Work,
    seen: Found,
    attributes: &Attributes,
    format: &str,
    dataset: &Value,
) -> Result<Verdict> {
    let (path, options) = (path(work)?, work.step.get("serializer_opts").unwrap_or_default());
    let write = |dataset: &Value| dump(format, dataset, data::flattened(&options)).map(Value::from);
    let text = write(dataset).map_err(|error| error.at(&work.step.span))?;
    secrets::follow(dataset, &text, |dataset| write(&dataset).ok());
    let content = encoding::encode(work, &format!("{text}\n"))?;
    managed::conclude(work, path, managed::put(work, path, seen, Some(content), attributes)?)
}

fn dataset(work: &Work) -> Result<Value> {
    let step = work.step;
    let from_pillar =
        || data::traverse(&work.minion.pillar, &step.text("dataset_pillar")?, ":").cloned();
    let found = step.get("dataset").or_else(from_pillar);
    Ok(found.ok_or_else(|| step.wrong("dataset", "given, or be in the pillar"))?)
}

fn lacking(what: String) -> Diagnostic {
    Diagnostic::new(Kind::Unsupported, format!("converge lacks {what}"))
}

fn parse(format: &str, text: &str) -> Result<Value, Diagnostic> {
    match format {
        "json" => json::parse(text),
        "yaml" | "yamlex" => yaml::parse_data(text),
        "toml" => toml::parse(text),
        "configparser" => {
            let sections = Document::parse(text, "=").0.into_iter().filter_map(|section| {
                let options = section.options().map(|(key, value)| (key.to_lowercase(), value));
                Some((section.name.clone()?, Map::from_iter(options)))
            });
            Ok(Map::from_iter(sections).into())
        }
        _ => Err(lacking(format!("`merge_if_exists` for `{format}`"))),
    }
}

/// Salt adds a line end to this.
fn dump(format: &str, value: &Value, mut options: Map) -> Result<String, Diagnostic> {
    let table =
        || value.as_map().ok_or_else(|| Diagnostic::invalid(format!("`{format}` needs a mapping")));
    let text = match format {
        "json" => as_json(value, &mut options),
        "yaml" | "yamlex" => as_yaml(value, &mut options, format == "yaml")?,
        "toml" => toml::dump(table()?),
        "python" => python::dump(value),
        "configparser" => as_ini(table()?),
        "keyvalue" => as_pairs(table()?, &mut options),
        _ => return Err(lacking(format!("the serializer `{format}`"))),
    };
    match options.first() {
        Some((name, _)) => {
            Err(lacking(format!("the option `{name}` of the serializer `{format}`")))
        }
        None => Ok(text),
    }
}

fn flag(options: &mut Map, name: &str, default: bool) -> bool {
    options.take(name).map_or(default, |value| value.is_truthy())
}

fn number(options: &mut Map, name: &str, default: i32) -> Option<i32> {
    options.take(name).map_or(Some(default), |value| value.to_whole_number()?.try_into().ok())
}

fn as_json(value: &Value, options: &mut Map) -> String {
    let separators = match options.take("separators").as_ref().map(data::texts).as_deref() {
        Some([comma, colon]) => Some((comma.clone(), colon.clone())),
        _ => None,
    };
    let style = json::Style {
        indent: number(options, "indent", 2).map(|width| " ".repeat(width.clamp(0, 64) as usize)),
        sort_keys: flag(options, "sort_keys", true),
        ensure_ascii: flag(options, "ensure_ascii", false),
        separators,
    };
    json::dump(value, &style)
}

/// `yamlex` keeps the order, and puts collections of scalars in brackets.
fn as_yaml(value: &Value, options: &mut Map, is_plain: bool) -> Result<String, Diagnostic> {
    let is_flow =
        options.take("default_flow_style").map_or(is_plain.then_some(false), |it| it.as_bool());
    let style = yaml::Style {
        layout: is_flow.map(|is_flow| if is_flow { Layout::Flow } else { Layout::Block }),
        indent: number(options, "indent", 2).unwrap_or(2),
        width: number(options, "width", 80).unwrap_or(80),
        sort_keys: flag(options, "sort_keys", is_plain),
        explicit_start: flag(options, "explicit_start", false),
        explicit_end: flag(options, "explicit_end", false),
        unicode: flag(options, "allow_unicode", false),
        ..yaml::Style::default()
    };
    let text = yaml::dump(value, &style)?;
    Ok(text.strip_suffix("\n...\n").or(text.strip_suffix('\n')).unwrap_or(&text).into())
}

fn as_ini(sections: &Map) -> String {
    let mut sections = Vec::from_iter(sections.iter());
    sections.sort_by_key(|(name, _)| name.as_str() != Some("DEFAULT"));
    let line = |(key, value): (Value, Value)| {
        format!(
            "{} = {}\n",
            key.to_string().to_lowercase(),
            value.to_string().replace('\n', "\n\t")
        )
    };
    let section = |(name, options): (&Value, &Value)| {
        format!("[{name}]\n{}\n", String::from_iter(data::flattened(options).into_iter().map(line)))
    };
    sections.into_iter().map(section).collect()
}

fn as_pairs(pairs: &Map, options: &mut Map) -> String {
    let quotes = flag(options, "quoting", false);
    let mut text =
        |name, default: &str| options.take(name).map_or(default.into(), |it| it.to_string());
    let (separator, end) = (text("separator", "="), text("line_ending", "\n"));
    let line = |(key, value): (&Value, &Value)| match value.as_str().filter(|_| quotes) {
        Some(text) => format!("{key}{separator}{}", converge_lang::shell::quote(text)),
        None => format!("{key}{separator}{value}"),
    };
    Vec::from_iter(pairs.iter().map(line)).join(&end)
}
