//! Ranges of collection versions, such as `>=1.2,<2,!=1.4.0`.

use std::cmp::Ordering;
use std::fmt;

use converge_lang::{Diagnostic, Result};
use semver::Version;

/// A mark, and how a version must compare with the bound that follows it.
type Operator = (&'static str, fn(Ordering) -> bool);

const OPERATORS: [Operator; 8] = [
    (">=", Ordering::is_ge),
    ("<=", Ordering::is_le),
    ("==", Ordering::is_eq),
    ("!=", Ordering::is_ne),
    (">", Ordering::is_gt),
    ("<", Ordering::is_lt),
    ("=", Ordering::is_eq),
    ("", Ordering::is_eq),
];

#[derive(Clone, Default)]
pub struct Range(Vec<(usize, Version)>);

/// Also reads `1` and `1.2`, with zeros for the rest.
pub fn parse_version(text: &str) -> Option<Version> {
    ["", ".0", ".0.0"].iter().find_map(|zeros| format!("{}{zeros}", text.trim()).parse().ok())
}

impl Range {
    pub fn parse(text: &str) -> Result<Self> {
        let bound = |part: &str| {
            let operator = OPERATORS.iter().position(|(mark, _)| part.starts_with(mark))?;
            Some((operator, parse_version(&part[OPERATORS[operator].0.len()..])?))
        };
        let parts = text.split(',').map(str::trim).filter(|part| !["", "*"].contains(part));
        parts.map(bound).collect::<Option<_>>().map(Self).ok_or_else(|| {
            Diagnostic::invalid(format!("`{text}` is not a range of versions"))
                .hint("ranges look like `1.2.3`, `>=1.0.0,<2.0.0` or `*`")
        })
    }

    /// An unknown version, as in a checkout that states none, fits every range.
    pub fn allows(&self, version: Option<&Version>) -> bool {
        let fits = |version: &Version| {
            self.0.iter().all(|(op, bound)| OPERATORS[*op].1(version.cmp_precedence(bound)))
        };
        version.is_none_or(fits)
    }

    /// Whether the range names one version, which then may be a pre-release.
    pub fn is_exact(&self) -> bool {
        self.0.iter().any(|(operator, _)| ["==", "=", ""].contains(&OPERATORS[*operator].0))
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts: Vec<_> =
            self.0.iter().map(|(op, v)| format!("{}{v}", OPERATORS[*op].0)).collect();
        f.write_str(&if parts.is_empty() { "*".into() } else { parts.join(",") })
    }
}
