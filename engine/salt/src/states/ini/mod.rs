//! `ini.*`.

mod document;

use converge_contract::Result;
use converge_lang::{Map, Value, map};
pub(super) use document::Document;
use document::Section;

use super::{State, Verdict, Work, file};
use crate::data;

const INI: &str = "sections separator encoding";

pub const STATES: &[State] = &[
    State::new("ini.options_present", &[INI, "strict no_spaces"], |work| edit(work, set_options)),
    State::new("ini.options_absent", &[INI], |work| edit(work, remove_options)),
    State::new("ini.sections_present", &[INI], |work| edit(work, add_sections)),
    State::new("ini.sections_absent", &[INI], |work| edit(work, remove_sections)),
];

/// `change` returns the changes. Without any, the file keeps its layout.
fn edit(work: &Work, change: fn(&Work, &mut Document) -> Map) -> Result<Verdict> {
    let (old, separator) = (file::text(work)?, work.step.text("separator").unwrap_or("=".into()));
    let old = old.unwrap_or_default();
    let mut document = Document::parse(&old, &separator);
    let mut changes = change(work, &mut document);
    if changes.is_empty() {
        return Ok(Verdict::unchanged("No anomaly detected"));
    }
    let is_tight = separator == " " || work.step.flag("no_spaces", false);
    let new = document.text(&if is_tight { separator } else { format!(" {separator} ") });
    if !file::write_text(work, &old, &new)? {
        for change in changes.values_mut() {
            *change = file::PRIVATE.into();
        }
    }
    let names = Vec::from_iter(changes.keys().map(Value::to_string)).join(", ");
    Ok(work.changed_quietly(changes, "Changes take effect", format!("These would change: {names}")))
}

fn wishes(work: &Work) -> Map {
    work.step.get("sections").as_ref().map(data::flattened).unwrap_or_default()
}

fn change(before: impl Into<Value>, after: impl Into<Value>) -> Value {
    map! { "before" => before.into(), "after" => after.into() }.into()
}

fn set(section: &mut Section, key: &str, value: Option<String>) -> Option<(Value, Value)> {
    let old = section.get(key);
    (old != value).then(|| {
        section.set(key, value.clone());
        (key.into(), change(old, value))
    })
}

/// With `strict`, the options that `wanted` lacks go.
fn update(work: &Work, section: &mut Section, wanted: &Map) -> Map {
    let wanted = Map::from_iter(wanted.iter().map(|(key, it)| (key.to_string(), it.to_string())));
    let is_surplus = |key: &&str| work.step.flag("strict", false) && wanted.get(*key).is_none();
    let surplus = section.options().map(|(key, _)| key).filter(is_surplus);
    let surplus: Vec<_> = surplus.map(|key| (key.to_owned(), None)).collect();
    let given = wanted.iter().map(|(key, value)| (key.to_string(), Some(value.to_string())));
    surplus.into_iter().chain(given).filter_map(|(key, value)| set(section, &key, value)).collect()
}

fn set_options(work: &Work, document: &mut Document) -> Map {
    let (mut sections, mut top) = (wishes(work), wishes(work));
    sections.retain(|_, value| value.as_map().is_some());
    top.retain(|_, value| value.as_map().is_none());
    let mut changes = document.find(None).map(|it| update(work, it, &top)).unwrap_or_default();
    if work.step.flag("strict", false) {
        let is_listed = |name: &str| sections.keys().any(|key| key.to_string() == name);
        let removed = take_sections(document, |name| !is_listed(name));
        changes.extend(removed.into_iter().map(|(name, old)| (name, change(old, Value::Null))));
    }
    for (name, options) in &sections {
        let (name, options) = (name.to_string(), data::flattened(options));
        let own = match document.find(Some(&name)) {
            Some(section) => update(work, section, &options).into(),
            None => {
                let mut section = Section::named(&name);
                update(work, &mut section, &options);
                let own = change(Value::Null, Map::from_iter(section.options()));
                document.0.push(section);
                own
            }
        };
        if own.is_truthy() {
            changes.set(name, own);
        }
    }
    changes
}

/// A name without a list is that of an option before the first section.
fn remove_options(work: &Work, document: &mut Document) -> Map {
    let mut changes = Map::new();
    for (name, keys) in &wishes(work) {
        let (name, is_section) = (name.to_string(), keys.as_list().is_some());
        let Some(section) = document.find(is_section.then_some(&*name)) else { continue };
        let keys = if is_section { data::texts(keys) } else { vec![name.clone()] };
        let old = Map::from_iter(keys.iter().filter_map(|key| Some((key, section.get(key)?))));
        for key in &keys {
            section.set(key, None);
        }
        match is_section && !old.is_empty() {
            true => changes.set(name, old),
            false => changes.extend(old),
        }
    }
    changes
}

fn add_sections(work: &Work, document: &mut Document) -> Map {
    let mut changes = Map::new();
    for name in work.step.texts("sections") {
        if document.find(Some(&name)).is_none() {
            document.0.push(Section::named(&name));
            changes.set(name, change(Value::Null, Map::new()));
        }
    }
    changes
}

fn remove_sections(work: &Work, document: &mut Document) -> Map {
    let names = work.step.texts("sections");
    take_sections(document, |name| names.iter().any(|unwanted| unwanted == name))
}

/// Removes them, and returns their options by name.
fn take_sections(document: &mut Document, is_unwanted: impl Fn(&str) -> bool) -> Map {
    let taken = document.0.extract_if(.., |it| it.name.as_deref().is_some_and(&is_unwanted));
    taken.map(|section| (section.name.clone(), Map::from_iter(section.options()))).collect()
}
