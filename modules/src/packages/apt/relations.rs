//! Fields such as `Depends: a (>= 1) | b, c`, held against what is installed.

use crate::packages::debian::{Database, Installed, Offer, Status, split_architecture, version};

#[derive(Debug, PartialEq)]
pub struct Relation {
    pub name: String,
    /// Such as `>=`, and a version.
    bound: Option<(String, String)>,
}

/// Each item is a list of alternatives.
pub fn parse(field: &str) -> Vec<Vec<Relation>> {
    let items = field.split(',').filter(|item| !item.trim().is_empty());
    items.map(|item| item.split('|').map(Relation::parse).collect()).collect()
}

impl Relation {
    fn parse(text: &str) -> Self {
        let (name, bound) = text.split_once('(').unwrap_or((text, ""));
        let bound = bound.trim().trim_end_matches(')');
        let version = bound.trim_start_matches(['<', '=', '>']);
        let sign = bound.strip_suffix(version).filter(|sign| !sign.is_empty());
        Self {
            name: split_architecture(name.trim()).0.into(),
            bound: sign.map(|sign| (sign.into(), version.trim().into())),
        }
    }

    pub fn is_met_by(&self, name: &str, found: Option<&str>) -> bool {
        let is_within = |(sign, bound): &(String, String)| {
            found.is_some_and(|found| version::satisfies(found, sign, bound))
        };
        self.name == name && self.bound.as_ref().is_none_or(is_within)
    }

    /// The installed packages that are it, or provide it.
    pub fn installed<'a>(&self, database: &'a Database) -> impl Iterator<Item = &'a Installed> {
        let provides = |package: &Installed| {
            let meets =
                |other: &Self| self.is_met_by(&other.name, other.bound.as_ref().map(|b| &*b.1));
            package.provides.contains(&self.name)
                && parse(&package.provides).iter().flatten().any(meets)
        };
        let complete =
            database.packages.iter().filter(|package| package.status == Status::Complete);
        complete.filter(move |p| self.is_met_by(&p.name, Some(&p.version)) || provides(p))
    }

    pub fn is_offered(&self, offers: &[Offer]) -> bool {
        let meets = |offer: &Offer| self.is_met_by(&offer.name, offer.candidate.as_deref());
        offers.iter().filter(|offer| offer.candidate.is_some()).any(meets)
    }
}

impl std::fmt::Display for Relation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.bound {
            Some((sign, version)) => write!(f, "{} ({sign} {version})", self.name),
            None => f.write_str(&self.name),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_alternatives_and_bounds() {
        let items = parse("a (>=1:2) | python3:any,\n b ( << 3 ), ");
        let texts: Vec<Vec<_>> =
            items.iter().map(|i| i.iter().map(Relation::to_string).collect()).collect();
        assert_eq!(texts, [vec!["a (>= 1:2)", "python3"], vec!["b (<< 3)"]]);
        assert!(items[1][0].is_met_by("b", Some("3~rc1")));
        assert!(!items[1][0].is_met_by("b", None));
    }
}
