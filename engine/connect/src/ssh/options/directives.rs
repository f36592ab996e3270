//! Keywords and their values, in order of precedence.

use std::str::FromStr;

use converge_lang::shell;

use super::Result;

#[derive(Debug, Default)]
pub(super) struct Directives {
    /// Keywords are spelled as in [`super::keywords`].
    values: Vec<(&'static str, String)>,
    /// A warning for each option that was left out.
    pub passed_over: Vec<String>,
    /// What only the system's `ssh` can honour.
    pub obstacle: Option<String>,
}

impl Directives {
    pub fn add(&mut self, keyword: &'static str, value: impl ToString) {
        self.values.push((keyword, value.to_string()));
    }

    pub fn add_if(&mut self, keyword: &'static str, value: Option<impl ToString>) {
        self.values.extend(value.map(|value| (keyword, value.to_string())));
    }

    /// Every value of a keyword that may be repeated.
    pub fn all(&self, keyword: &str) -> Vec<&str> {
        let found = self.values.iter().filter(|(name, _)| *name == keyword);
        found.map(|(_, value)| value.as_str()).collect()
    }

    pub fn text(&self, keyword: &str) -> Option<&str> {
        self.all(keyword).first().copied().map(unquoted)
    }

    /// The words of a keyword's value, or of the default.
    pub fn words(&self, keyword: &str, default: &str) -> Result<Vec<String>> {
        split(keyword, self.all(keyword).first().unwrap_or(&default))
    }

    pub fn flag(&self, keyword: &str, default: bool) -> Result<bool> {
        let Some(value) = self.text(keyword) else { return Ok(default) };
        yes_or_no(value).ok_or_else(|| bad_value(keyword, value, "yes or no"))
    }

    pub fn number<T: FromStr>(&self, keyword: &str) -> Result<Option<T>> {
        let parse =
            |value: &str| value.parse().map_err(|_| bad_value(keyword, value, "a number in range"));
        self.text(keyword).map(parse).transpose()
    }

    /// A time such as `90` or `1m30s`, in seconds. `none` is zero.
    pub fn seconds(&self, keyword: &str) -> Result<Option<u64>> {
        let parse = |value| seconds(value).ok_or_else(|| bad_value(keyword, value, "a time"));
        self.text(keyword).map(parse).transpose()
    }

    /// Whichever of `ProxyJump` and `ProxyCommand` came first, unless it says `none`.
    pub fn proxy(&self) -> Option<(&'static str, &str)> {
        let (keyword, value) =
            self.values.iter().find(|(name, _)| ["ProxyJump", "ProxyCommand"].contains(name))?;
        let value = if *keyword == "ProxyJump" { unquoted(value) } else { value };
        (!value.eq_ignore_ascii_case("none")).then_some((keyword, value))
    }
}

/// Splits `Keyword value` or `Keyword=value`.
pub(super) fn keyword_and_value(line: &str) -> (&str, &str) {
    let line = line.trim();
    let (keyword, rest) = line.split_at(line.find([' ', '\t', '=']).unwrap_or(line.len()));
    let rest = rest.trim_start();
    (keyword, rest.strip_prefix('=').unwrap_or(rest).trim_start())
}

pub(super) fn split(keyword: &str, value: &str) -> Result<Vec<String>> {
    shell::split(value).map_err(|error| format!("in the SSH option {keyword}, {error}"))
}

pub(super) fn unquoted(value: &str) -> &str {
    let inside = |quote| value.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).unwrap_or(value)
}

pub(super) fn yes_or_no(value: &str) -> Option<bool> {
    match value.to_ascii_lowercase().as_str() {
        "yes" | "true" => Some(true),
        "no" | "false" => Some(false),
        _ => None,
    }
}

pub(super) fn bad_value(keyword: &str, value: &str, wanted: &str) -> String {
    format!("the SSH option {keyword} must be {wanted}, not `{value}`")
}

fn seconds(time: &str) -> Option<u64> {
    if time == "none" {
        return Some(0);
    }
    let mut parts = time.split_inclusive(char::is_alphabetic);
    parts.try_fold(0u64, |total, part| {
        let count = part.trim_end_matches(char::is_alphabetic);
        let unit = match part.strip_prefix(count)?.to_ascii_lowercase().as_str() {
            "" | "s" => 1,
            "m" => 60,
            "h" => 3600,
            "d" => 86_400,
            "w" => 604_800,
            _ => return None,
        };
        let total = total.checked_add(u64::from(count.parse::<u32>().ok()?) * unit)?;
        u32::try_from(total).ok().map(u64::from)
    })
}
