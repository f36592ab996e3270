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

/// Whether a release of Ansible meets a specifier of Python's, such as `>=2.15.0,<2.22`.
/// `None` if that cannot be read.
pub fn allows_ansible(specifier: &str, release: [u32; 3]) -> Option<bool> {
    let mut clauses = specifier.split(',').map(str::trim).filter(|clause| !clause.is_empty());
    clauses.try_fold(true, |all, clause| Some(meets(clause, release)? && all))
}

fn meets(clause: &str, release: [u32; 3]) -> Option<bool> {
    let (mark, bound) = clause.split_at(clause.find(|c| !"<>=!~".contains(c))?);
    let bound = bound.trim().trim_start_matches('v');
    let suffix = bound.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let numbers = bound.strip_suffix(suffix)?.split_terminator('.');
    let numbers: Vec<u32> = numbers.map(|number| number.parse().ok()).collect::<Option<_>>()?;
    let padded = |some: &[u32]| [0, 1, 2, 3].map(|at| some.get(at).copied().unwrap_or(0));
    // A release comes after its previews, such as `2.16.0a1`.
    let among_equals = match suffix {
        "" => Ordering::Equal,
        _ if suffix.contains("post") => Ordering::Less,
        _ => Ordering::Greater,
    };
    let order = padded(&release).cmp(&padded(&numbers)).then(among_equals);
    match (mark, suffix) {
        ("==" | "!=", "*") => Some(release.starts_with(&numbers) == (mark == "==")),
        ("~=", _) => Some(order.is_ge() && release.starts_with(numbers.split_last()?.1)),
        ("" | "=", _) => None,
        _ => OPERATORS.iter().find(|operator| operator.0 == mark).map(|(_, holds)| holds(order)),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn specifiers_are_read_as_python_reads_them() {
        let allows = |specifier| super::allows_ansible(specifier, [2, 21, 6]);
        for fitting in [">=2.15.0,<2.22", ">= 2.9", "~=2.16", "==2.*", ">2.21.6rc1", "!=2.20.*"] {
            assert_eq!(allows(fitting), Some(true), "{fitting}");
        }
        for other in [">=2.9,<2.21", "~=2.16.0", "==2.21", ">=2.22.0.dev0", "<=2.21.6a1"] {
            assert_eq!(allows(other), Some(false), "{other}");
        }
        assert_eq!(allows("new"), None);
    }
}
