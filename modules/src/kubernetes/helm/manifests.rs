//! The objects that a chart renders, and how those of two revisions differ.

use std::collections::BTreeMap;

use converge_lang::yaml;

use crate::containers::json::Json;
use crate::kubernetes::object;
use crate::prelude::*;

/// By their titles.
#[derive(Default)]
pub struct Manifests(BTreeMap<String, Value>);

impl Manifests {
    pub fn parse<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let mut objects = BTreeMap::new();
        for document in texts.into_iter().flat_map(|text| text.split("\n---\n")) {
            // Go's YAML takes some things that YAML 1.1 does not. Such text may hold a Secret.
            let opaque = || {
                vec![
                    map! { "kind" => "Secret", "data" => map! { "text" => document.trim() } }
                        .into(),
                ]
            };
            let parsed =
                yaml::parse_all_data(&format!("{document}\n")).unwrap_or_else(|_| opaque());
            for object in parsed.into_iter().filter(|object| object.as_map().is_some()) {
                let mut title = format!("{} {}", object::title(&object), object.text("apiVersion"));
                while objects.contains_key(&title) {
                    title.push('+');
                }
                objects.insert(title, object);
            }
        }
        Self(objects)
    }

    /// Those of a dry run, with its hooks.
    pub fn rendered(release: &Value) -> Self {
        let hooks = release.at("hooks").one_or_many().iter().map(|hook| hook.text("manifest"));
        Self::parse(hooks.chain([release.text("manifest")]))
    }

    pub fn objects(&self) -> impl Iterator<Item = &Value> {
        self.0.values()
    }

    pub fn effects_of_becoming(&self, after: &Self) -> Vec<Effect> {
        let gone = self.0.iter().filter(|(title, _)| !after.0.contains_key(*title));
        let changed = after.0.iter().filter(|(title, object)| self.0.get(*title) != Some(object));
        (changed.map(|(title, object)| object::effect(self.0.get(title), Some(object))))
            .chain(gone.map(|(_, object)| object::effect(Some(object), None)))
            .collect()
    }

    /// Whether these are what the chart gives, apart from what it makes up anew each time: whatever
    /// differs between its two renderings.
    pub fn agree_with(&self, one: &Self, other: &Self) -> bool {
        let lasting =
            one.0.iter().filter_map(|(title, object)| Some((title, object, other.0.get(title)?)));
        self.0.len() == one.0.len()
            && lasting.into_iter().all(|(title, one, other)| {
                self.0.get(title).is_some_and(|own| agrees(own, one, other))
            })
    }
}

fn agrees(own: &Value, one: &Value, other: &Value) -> bool {
    match (own, one, other) {
        _ if one == other => object::canonical(own) == object::canonical(one),
        (Value::Map(own), Value::Map(one), Value::Map(other)) => {
            let entry_agrees = |(key, one): (&Value, &Value)| {
                other
                    .get(key)
                    .is_none_or(|other| own.get(key).is_some_and(|own| agrees(own, one, other)))
            };
            own.len() == one.len() && one.iter().all(entry_agrees)
        }
        (Value::List(own), Value::List(one), Value::List(other)) => {
            let mut items = own.iter().zip(one.iter()).zip(other.iter());
            own.len() == one.len() && items.all(|((own, one), other)| agrees(own, one, other))
        }
        // A file in a ConfigMap, of which only some line is made up.
        (Value::Str(own), Value::Str(one), Value::Str(other)) => {
            let mut lines = own.lines().zip(one.lines()).zip(other.lines());
            own.lines().count() == one.lines().count()
                && lines.all(|((own, one), other)| one != other || own == one)
        }
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_made_up_may_differ() {
        let chart = |fixed: &str, random: u8| {
            Manifests::parse([format!(
                "---\nkind: A\ndata: {{file: \"{fixed}\\n{random}\", n: [{random}]}}\n---\n"
            )
            .as_str()])
        };
        assert!(chart("a", 1).agree_with(&chart("a", 2), &chart("a", 3)));
        assert!(!chart("a", 1).agree_with(&chart("b", 2), &chart("b", 3)));
        assert!(!chart("a", 1).agree_with(&chart("a", 2), &chart("a", 2)));
        assert!(!Manifests::default().agree_with(&chart("a", 2), &chart("a", 3)));
    }

    #[test]
    fn text_that_cannot_be_read_is_compared_and_not_shown() {
        let effects = Manifests::parse(["a: [hunter2"])
            .effects_of_becoming(&Manifests::parse(["a: [hunter3"]));
        let shown = format!("{effects:?}");
        assert!(effects.len() == 1 && !shown.contains("hunter"), "{shown}");
    }
}
