//! Which tasks `--tags` and `--skip-tags` select.

use converge_lang::template::Templar;
use converge_lang::{Result, Value};

use super::{Frame, Keyword};

#[derive(Clone, Debug)]
pub struct TagFilter {
    /// `["all"]` if none were named.
    pub only: Vec<String>,
    pub skip: Vec<String>,
}

impl TagFilter {
    pub fn new(only: Vec<String>, skip: Vec<String>) -> Self {
        Self { only: if only.is_empty() { vec!["all".into()] } else { only }, skip }
    }

    pub fn is_everything(&self) -> bool {
        self.only == ["all"] && self.skip.is_empty()
    }

    pub fn selects(&self, tags: &[String]) -> bool {
        let has =
            |tag: &str| tags.iter().any(|own| own == tag) || (tag == "untagged" && tags.is_empty());
        let is_tagged = tags.iter().any(|tag| tag != "untagged");
        let wants = |tag: &String| match tag.as_str() {
            "all" => !has("never"),
            "tagged" => is_tagged && !has("never"),
            tag => has(tag),
        };
        let skips = |tag: &String| match tag.as_str() {
            "all" => !has("always"),
            "tagged" => is_tagged,
            tag => has(tag),
        };
        (has("always") || self.only.iter().any(wants)) && !self.skip.iter().any(skips)
    }
}

impl Frame {
    /// Its own and inherited tags. `templar` is asked for only if one is a template.
    pub fn tags(&self, templar: impl Fn() -> Templar) -> Result<Vec<String>> {
        let mut tags = Vec::new();
        for node in self.nearest_first(Keyword::Tags) {
            match if node.is_literal() { node.unrendered() } else { templar().render(node)? } {
                Value::Str(text) => tags.extend(text.split(',').map(|tag| tag.trim().to_owned())),
                value => flatten(&value, &mut tags),
            }
        }
        Ok(tags)
    }
}

fn flatten(value: &Value, tags: &mut Vec<String>) {
    match value {
        Value::List(items) => {
            for item in items.iter() {
                flatten(item, tags);
            }
        }
        Value::Null => {}
        tag => tags.push(tag.to_string()),
    }
}
