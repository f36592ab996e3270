//! A property as a task wants it, and as `zfs get -p` prints it.

use std::fmt;

use crate::prelude::*;

/// The same value in two spellings: the property, as it may be written, and as it is printed.
const SYNONYMS: [(&str, &str, &str); 7] = [
    ("acltype", "posixacl", "posix"),
    ("acltype", "noacl", "off"),
    ("acltype", "disabled", "off"),
    ("encryption", "on", "aes-256-gcm"),
    ("encryption", "on", "aes-256-ccm"),
    ("filesystem_limit", "none", "18446744073709551615"),
    ("snapshot_limit", "none", "18446744073709551615"),
];

/// These cannot be set after creation, so where their value comes from does not matter.
const FIXED: [&str; 7] = [
    "casesensitivity",
    "encryption",
    "keyformat",
    "normalization",
    "pbkdf2iters",
    "utf8only",
    "volblocksize",
];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Current {
    pub value: String,
    /// It is neither inherited nor a default, and so stays as it is whatever the parents get.
    pub is_own: bool,
}

impl Current {
    pub fn new(source: &str, value: &str) -> Self {
        // What is fixed at creation has no source, and neither has what was never set.
        let is_own = ["local", "received"].contains(&source) || source == "-" && value != "-";
        Self { value: value.into(), is_own }
    }
}

impl fmt::Display for Current {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.value {
            value if self.is_own => f.write_str(value),
            "" | "-" => f.write_str("not set"),
            value => write!(f, "{value} (not set here)"),
        }
    }
}

pub struct Property {
    pub name: String,
    /// As it was given, but with `on` and `off` for booleans.
    pub value: Value,
}

impl Property {
    pub fn new(name: &Value, value: &Value) -> Result<Self> {
        let name = name.to_string();
        if ["", "all"].contains(&&*name) || name.starts_with('-') || name.contains([',', '=']) {
            return Err(Failure::new(format!("{name:?} cannot be the name of a property")));
        }
        let value = match value {
            Value::Bool(flag) => Value::from(if *flag { "on" } else { "off" }),
            Value::Null | Value::List(_) | Value::Map(_) => {
                let kind = value.describe();
                return Err(Failure::new(format!("the property {name} cannot be {kind}")));
            }
            other => other.clone(),
        };
        Ok(Self { name, value })
    }

    pub fn assignment(&self) -> String {
        format!("{}={}", self.name, self.value)
    }

    /// Whether setting it is sure to change nothing.
    pub fn is_met_by(&self, current: &Current) -> bool {
        let (wanted, found) = (self.value.to_string(), &*current.value);
        // A user's own property is only text.
        let is_same_size = !self.name.contains(':')
            && bytes(&wanted).is_some_and(|size| bytes(found) == Some(size));
        let is_synonym = SYNONYMS.contains(&(&self.name, &wanted, found));
        let stays = current.is_own || FIXED.contains(&&*self.name);
        stays && (wanted == found || is_same_size || is_synonym)
    }

    /// ZFS cuts off the end of a volume without asking.
    pub fn shrinks(&self, current: &Current) -> bool {
        let sizes = bytes(&self.value.to_string()).zip(bytes(&current.value));
        self.name == "volsize" && sizes.is_some_and(|(wanted, found)| wanted < found)
    }
}

/// A size such as `1.5G`, `10mb` or `2TiB`. All units are powers of 1024, and `none` is 0.
fn bytes(text: &str) -> Option<u64> {
    if text == "none" {
        return Some(0);
    }
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.to_ascii_uppercase();
    let letter = unit.strip_suffix("IB").or(unit.strip_suffix('B')).unwrap_or(&unit);
    let factor =
        1 << (10 * ["", "K", "M", "G", "T", "P", "E"].iter().position(|it| *it == letter)?);
    match number.parse::<u64>() {
        Ok(whole) => whole.checked_mul(factor),
        Err(_) => Some((number.parse::<f64>().ok().filter(|n| *n >= 0.0)? * factor as f64) as u64),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn property(name: &str, value: &str) -> Property {
        Property::new(&name.into(), &value.into()).unwrap()
    }

    #[test]
    fn sizes_are_compared_in_bytes() {
        let current = Current::new("local", "1610612736");
        let is_met = |size| property("quota", size).is_met_by(&current);
        assert_eq!(
            ["1.5G", "1536mb", "1.5GiB", "1G", "none"].map(is_met),
            [true, true, true, false, false]
        );
        assert!(!property("my:size", "1.5G").is_met_by(&current));
        assert!(!property("quota", "1.5G").is_met_by(&Current::new("default", "1610612736")));
    }

    #[test]
    fn what_is_fixed_may_be_a_default() {
        assert!(property("volblocksize", "16K").is_met_by(&Current::new("default", "16384")));
        assert!(!property("encryption", "on").is_met_by(&Current::new("default", "off")));
    }

    #[test]
    fn only_a_smaller_volume_shrinks() {
        let shrinks = |name, size| property(name, size).shrinks(&Current::new("local", "2048"));
        assert!(shrinks("volsize", "1K") && !shrinks("volsize", "3K") && !shrinks("quota", "1K"));
    }
}
