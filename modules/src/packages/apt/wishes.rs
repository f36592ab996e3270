//! From names such as `nginx`, `php*` or `redis=5:7.*` to what apt-get must be asked.

use converge_lang::regex::fnmatch;

use crate::packages::debian::{
    Database, DpkgPackages, Installed, Offer, Offers, Providers, Status, version,
};
use crate::prelude::*;

#[derive(Clone, Debug, PartialEq)]
pub struct Wish {
    pub name: String,
    version: Wanted,
}

#[derive(Clone, Debug, PartialEq)]
enum Wanted {
    Any,
    /// A version, perhaps with wildcards.
    Matching(String),
    AtLeast(String),
}

/// What `state` and `only_upgrade` ask for.
#[derive(Clone, Copy)]
pub struct Goal {
    pub newest: bool,
    pub only_upgrade: bool,
}

fn has_wildcard(text: &str) -> bool {
    text.contains(['*', '?', '[', ']', '!'])
}

impl Wish {
    pub fn parse(text: &str) -> Result<Self> {
        let (name, version) = match text.trim().split_once('=') {
            None => (text.trim(), Wanted::Any),
            Some((_, version)) if version.contains('=') => {
                return Err(Failure::new(format!("invalid package spec: {text}")));
            }
            Some((name, version)) => match name.strip_suffix('>') {
                Some(name) => (name, Wanted::AtLeast(version.into())),
                None if version.is_empty() => (name, Wanted::Any),
                None => (name, Wanted::Matching(version.into())),
            },
        };
        Ok(Self { name: name.into(), version })
    }

    pub fn is_pattern(&self) -> bool {
        has_wildcard(&self.name)
    }

    /// Whether a newer version can match too, and is then installed.
    pub fn is_open(&self) -> bool {
        matches!(&self.version, Wanted::Matching(version) if has_wildcard(version))
    }

    /// Whether dpkg's word is enough to know that it is installed as wished.
    pub fn is_met(&self, database: &Database) -> bool {
        let is_right = |p: &Installed| p.status == Status::Complete && self.accepts(&p.version);
        database.find(&self.name).is_some_and(is_right)
    }

    pub fn accepts(&self, found: &str) -> bool {
        match &self.version {
            Wanted::Any => true,
            Wanted::Matching(pattern) => fnmatch(pattern, found),
            Wanted::AtLeast(least) => version::satisfies(found, ">=", least),
        }
    }

    /// The wishes that a name with wildcards stands for.
    pub fn expand(&self, offers: &[Offer]) -> Result<Vec<Self>> {
        if !self.is_pattern() {
            return Ok(vec![self.clone()]);
        }
        let matches = |offer: &&Offer| {
            let has_architecture = self.name.contains(':') || !offer.name.contains(':');
            !offer.versions.is_empty() && has_architecture && fnmatch(&self.name, &offer.name)
        };
        let mut names: Vec<_> = offers.iter().filter(matches).map(|offer| &offer.name).collect();
        names.sort();
        names.dedup();
        if names.is_empty() {
            return Err(Failure::new(format!("No package(s) matching '{}' available", self.name)));
        }
        Ok(names.into_iter().map(|name| Self { name: name.clone(), ..self.clone() }).collect())
    }

    /// The word for `apt-get install`, if the wish is not yet met.
    pub async fn to_install(
        &self,
        task: &Task,
        goal: Goal,
        database: &Database,
        offers: &[Offer],
    ) -> Result<Option<String>> {
        let name = database.canonical(&self.name);
        match offers.iter().find(|offer| offer.name == name) {
            None => Err(self.unknown()),
            Some(offer) if offer.versions.is_empty() => self.through_provider(task, goal).await,
            Some(offer) => self.choose(goal, database.find(name), offer),
        }
    }

    fn choose(&self, goal: Goal, now: Option<&Installed>, offer: &Offer) -> Result<Option<String>> {
        let installed = now.filter(|now| now.status == Status::Complete).map(|now| &now.version);
        if installed.is_none() && goal.only_upgrade {
            return Ok(None);
        }
        let best = match self.version {
            Wanted::Matching(_) => offer.versions.iter().find(|version| self.accepts(version)),
            _ => offer.candidate.as_ref().filter(|version| self.accepts(version)),
        };
        let is_met = installed.is_some_and(|version| self.accepts(version));
        match best {
            _ if is_met && !goal.newest && !self.is_open() => Ok(None),
            Some(best) => Ok((Some(best) != installed).then(|| format!("{}={best}", offer.name))),
            None if is_met => Ok(None),
            None => Err(Failure::new(format!("no available installation candidate for {self}"))),
        }
    }

    /// A virtual package is installed if it has only one provider, and that is.
    async fn through_provider(&self, task: &Task, goal: Goal) -> Result<Option<String>> {
        let names = task.host.read(Providers(self.name.clone())).await?;
        let provider = match &names[..] {
            [] => return Err(self.unknown()),
            [provider] => Self { name: provider.clone(), version: Wanted::Any },
            _ => return Ok((!goal.only_upgrade).then(|| self.to_string())),
        };
        let packages = DpkgPackages::named(&names);
        let (database, offers) =
            task.host.read((packages, Offers { names, release: None })).await?;
        let offer = offers.iter().find(|offer| offer.name == provider.name);
        let now = database.find(&provider.name);
        let word = provider.choose(goal, now, offer.ok_or_else(|| self.unknown())?)?;
        Ok(word.map(|_| self.to_string()))
    }

    fn unknown(&self) -> Failure {
        Failure::new(format!("No package matching '{}' is available", self.name))
    }
}

impl std::fmt::Display for Wish {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.version {
            Wanted::Any => write!(f, "{}", self.name),
            Wanted::Matching(version) => write!(f, "{}={version}", self.name),
            Wanted::AtLeast(version) => write!(f, "{}>={version}", self.name),
        }
    }
}
