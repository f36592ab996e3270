//! Whether a container has a setting, by the rules that `comparisons` chooses.

use super::table::TABLE;
use crate::containers::engine::json;
use crate::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    One,
    /// Order matters.
    List,
    Set,
    /// A set of mappings, each of which may have more entries than were asked for.
    Records,
    Mapping,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rule {
    Strict,
    Ignore,
    AllowMore,
}

/// What can be compared besides the table's settings.
const OTHERS: [(&str, Shape); 3] =
    [("image", Shape::One), ("networks", Shape::Records), ("platform", Shape::One)];

#[derive(Clone)]
pub struct Rules {
    named: Vec<(&'static str, Rule)>,
    all: Option<Rule>,
}

impl Rules {
    pub fn new(comparisons: &Map) -> Result<Self> {
        let mut rules = Self { named: Vec::new(), all: None };
        for (key, value) in comparisons {
            let (key, problem) = (key.to_string(), |text: &str| {
                Failure::new(format!("`comparisons` has `{key}: {value}`, but {text}"))
            });
            let rule = match value.as_str() {
                Some("strict") => Rule::Strict,
                Some("ignore") => Rule::Ignore,
                Some("allow_more_present") => Rule::AllowMore,
                _ => return Err(problem("the choices are strict, ignore and allow_more_present")),
            };
            let in_table = TABLE
                .iter()
                .find(|setting| setting.name == key || setting.aliases.contains(&&*key));
            let mut others = OTHERS.into_iter().chain([("*", Shape::One)]);
            let found = in_table
                .map(|setting| (setting.name, setting.shape))
                .or(others.find(|(name, _)| *name == key));
            match found.ok_or_else(|| problem("that is none of a container's settings"))? {
                (_, Shape::One) if rule == Rule::AllowMore => {
                    return Err(problem("that is only for lists and mappings"));
                }
                ("*", _) => rules.all = Some(rule),
                (name, _) if rules.named.iter().any(|(other, _)| *other == name) => {
                    return Err(problem("it names that setting twice"));
                }
                (name, _) => rules.named.push((name, rule)),
            }
        }
        Ok(rules)
    }

    pub fn of(&self, name: &str, shape: Shape) -> Rule {
        let named = self.named.iter().find(|(other, _)| *other == name).map(|(_, rule)| *rule);
        named.or(self.all).unwrap_or(match shape {
            _ if name == "stop_timeout" => Rule::Ignore,
            Shape::One | Shape::List => Rule::Strict,
            _ => Rule::AllowMore,
        })
    }
}

impl Rule {
    pub fn accepts(self, shape: Shape, wanted: &Value, found: &Value) -> bool {
        let (asked, present) = (wanted.one_or_many(), found.one_or_many());
        let allows_more = self == Self::AllowMore;
        let matches = |fits: fn(&Value, &Value) -> bool| {
            asked.iter().all(|one| present.iter().any(|other| fits(one, other)))
                && (allows_more
                    || present.iter().all(|other| asked.iter().any(|one| fits(one, other))))
        };
        match shape {
            _ if self == Self::Ignore => true,
            Shape::One => wanted == found,
            Shape::List if allows_more => {
                let mut rest = present.iter();
                asked.iter().all(|one| rest.any(|other| one == other))
            }
            Shape::List => asked == present,
            Shape::Set => matches(Value::eq),
            Shape::Records => matches(covers) && (allows_more || asked.len() == present.len()),
            Shape::Mapping => {
                let entries = |value: &Value| value.as_map().cloned().unwrap_or_default();
                let (asked, present) = (entries(wanted), entries(found));
                json::is_subset(&asked, &present) && (allows_more || asked.len() == present.len())
            }
        }
    }
}

/// Whether a record has all that was asked for. The engine leaves out what is false or empty.
fn covers(wanted: &Value, found: &Value) -> bool {
    let is_group =
        |key: &str| key == "DriverConfig" || (key.ends_with("Options") && key != "Options");
    wanted.as_map().into_iter().flatten().all(|(key, value)| {
        let key = key.to_string();
        let own = found.get(&key).cloned().unwrap_or_default();
        if is_group(&key) {
            covers(value, &own)
        } else {
            *value == own || !(value.is_truthy() || own.is_truthy())
        }
    })
}

#[cfg(test)]
mod tests {
    use converge_lang::json::parse;

    use super::*;

    /// Whether `allow_more_present` accepts, and whether `strict` does.
    fn verdicts(shape: Shape, wanted: &str, found: &str) -> [bool; 2] {
        let (wanted, found) = (parse(wanted).unwrap(), parse(found).unwrap());
        [Rule::AllowMore, Rule::Strict].map(|rule| rule.accepts(shape, &wanted, &found))
    }

    #[test]
    fn only_lists_have_an_order() {
        assert_eq!(verdicts(Shape::List, "[1, 3]", "[1, 2, 3]"), [true, false]);
        assert_eq!(verdicts(Shape::List, "[2, 1]", "[1, 2]"), [false, false]);
        assert_eq!(verdicts(Shape::Set, "[2, 1]", "[1, 2]"), [true, true]);
        assert_eq!(verdicts(Shape::Set, "[]", "[1]"), [true, false]);
    }

    #[test]
    fn a_record_may_leave_out_what_is_false() {
        let found =
            r#"[{"Target": "/a", "VolumeOptions": {"NoCopy": true, "Labels": {"a": "1"}}}]"#;
        assert_eq!(verdicts(Shape::Records, r#"[{"ReadOnly": false}]"#, found), [true, true]);
        assert_eq!(verdicts(Shape::Records, r#"[{"ReadOnly": true}]"#, found), [false, false]);
        assert_eq!(
            verdicts(Shape::Records, r#"[{"VolumeOptions": {"NoCopy": false}}]"#, found),
            [false, false]
        );
    }
}
