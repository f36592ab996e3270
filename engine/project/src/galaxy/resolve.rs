//! Choosing a version of each collection so that all ranges are met, trying the newest first.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use converge_lang::{Diagnostic, Kind, Result, Span, Value, yaml};
use indexmap::IndexMap;
use semver::Version;

use super::collections::{About, folder_of, version_text};
use super::fetch::Tree;
use super::requirements::Source;
use super::server::{Server, requires_ansible};
use super::versions::{Range, allows_ansible, parse_version};
use super::{Collection, Installer, Replace};
use crate::files::vars::names_in;
use crate::settings::GalaxyServer;

/// Bounds on the search, so that no server can keep it going for ever.
const MAX_TRIES: usize = 20_000;
const MAX_COLLECTIONS: usize = 500;

#[derive(Clone)]
pub struct Candidate {
    pub name: String,
    pub version: Option<Version>,
    pub origin: Origin,
    /// A mapping of names to ranges.
    dependencies: Value,
    requires_ansible: Option<String>,
}

#[derive(Clone)]
pub enum Origin {
    Installed,
    Files(Tree),
    /// With what the server says of this version.
    Server(Rc<Server>, Value),
}

#[derive(Clone)]
struct Need {
    name: String,
    range: Range,
    server: Option<String>,
    /// The collection that depends on this one, unless the user asked for it.
    by: Option<String>,
    span: Span,
}

type Chosen = IndexMap<String, Candidate>;
/// A collection's versions on servers, newest first.
type Releases = Rc<Vec<Release>>;

struct Release {
    version: Version,
    server: Rc<Server>,
    requires_ansible: Option<String>,
}

pub struct Resolver<'a> {
    installer: &'a Installer<'a>,
    /// Collections from repositories, archives and folders, which leave no choice.
    fixed: HashMap<String, Candidate>,
    servers: HashMap<String, Result<Rc<Server>>>,
    releases: HashMap<String, Releases>,
    details: HashMap<(String, Version), Value>,
    tries: usize,
    /// The first need that could not be met, which is about the newest versions.
    conflict: Option<Diagnostic>,
}

impl Candidate {
    fn new(name: String, about: &About, folder: &Path, origin: Origin) -> Self {
        let runtime = std::fs::read_to_string(folder.join("meta/runtime.yml")).ok();
        let runtime = runtime.and_then(|text| yaml::parse_data(&text).ok());
        let requires_ansible = runtime.as_ref().and_then(requires_ansible);
        let (version, dependencies) = (about.version(), about.dependencies());
        Self { name, version, origin, dependencies, requires_ansible }
    }
}

impl<'a> Resolver<'a> {
    pub fn new(installer: &'a Installer) -> Self {
        let (fixed, servers, releases, details) = Default::default();
        Self { installer, fixed, servers, releases, details, tries: 0, conflict: None }
    }

    pub fn resolve(mut self, collections: &[Collection]) -> Result<Vec<Candidate>> {
        let mut needs = Vec::new();
        for Collection { source, span } in collections {
            needs.extend(self.needs_of(source, None, span).map_err(|error| error.at(span))?);
        }
        let mut chosen = Chosen::new();
        if self.choose(&needs, &mut chosen)? {
            return Ok(chosen.into_values().collect());
        }
        Err(self.conflict.unwrap_or_else(|| Diagnostic::invalid("no versions fit together")))
    }

    /// Meets the first open need, and then the rest. Goes back on a choice that leads nowhere.
    fn choose(&mut self, needs: &[Need], chosen: &mut Chosen) -> Result<bool> {
        let is_broken = |need: &&Need| {
            chosen.get(&need.name).is_some_and(|one| !need.range.allows(one.version.as_ref()))
        };
        if let Some(broken) = needs.iter().find(is_broken) {
            return Ok(self.give_up(broken, needs));
        }
        let Some(need) = needs.iter().find(|need| !chosen.contains_key(&need.name)) else {
            return Ok(true);
        };
        let ranges: Vec<_> =
            needs.iter().filter(|n| n.name == need.name).map(|n| &n.range).collect();
        let fits = |version: Option<&Version>| ranges.iter().all(|range| range.allows(version));
        let at_hand = self.at_hand(need)?.filter(|candidate| fits(candidate.version.as_ref()));
        let upgrades =
            self.installer.replace == Replace::Older && !self.fixed.contains_key(&need.name);
        if let Some(candidate) = at_hand.clone().filter(|_| !upgrades)
            && self.attempt(candidate, needs, chosen)?
        {
            return Ok(true);
        }
        let takes_previews =
            self.installer.allow_prereleases || ranges.iter().any(|r| r.is_exact());
        for release in self.releases(need).map_err(|error| error.at(&need.span))?.iter() {
            let version = &release.version;
            if at_hand.as_ref().is_some_and(|own| upgrades && own.version.as_ref() >= Some(version))
            {
                break;
            }
            if fits(Some(version)) && (version.pre.is_empty() || takes_previews) {
                let candidate = self.release(&need.name, release)?;
                if self.attempt(candidate, needs, chosen)? {
                    return Ok(true);
                }
            }
        }
        match at_hand.filter(|_| upgrades) {
            Some(candidate) => self.attempt(candidate, needs, chosen),
            None => Ok(self.give_up(need, needs)),
        }
    }

    fn attempt(
        &mut self,
        candidate: Candidate,
        needs: &[Need],
        chosen: &mut Chosen,
    ) -> Result<bool> {
        self.tries += 1;
        if self.tries > MAX_TRIES || chosen.len() > MAX_COLLECTIONS {
            return Err(Diagnostic::invalid("there are too many combinations of versions to try")
                .hint("pin some of the collections to one version"));
        }
        let mut needs = needs.to_vec();
        let by = format!("{}:{}", candidate.name, version_text(candidate.version.as_ref()));
        if !self.suits_ansible(&by, candidate.requires_ansible.as_deref()) {
            return Ok(false);
        }
        let dependencies =
            candidate.dependencies.as_map().filter(|_| self.installer.with_dependencies);
        for (name, range) in dependencies.into_iter().flatten() {
            let source = Source::named(&name.to_string(), range.as_str().map(Into::into), None)?;
            needs.extend(self.needs_of(&source, Some(by.clone()), &Span::default())?);
        }
        chosen.insert(candidate.name.clone(), candidate);
        let works = self.choose(&needs, chosen)?;
        if !works {
            chosen.pop();
        }
        Ok(works)
    }

    fn suits_ansible(&mut self, label: &str, specifier: Option<&str>) -> bool {
        let Some((specifier, ours)) = specifier.zip(self.installer.ansible_version) else {
            return true;
        };
        let Some(suits) = allows_ansible(specifier, ours) else {
            let message = format!("cannot read `requires_ansible: {specifier}` of `{label}`");
            self.installer.files.warnings().warn(Diagnostic::invalid(message));
            return true;
        };
        if !suits {
            let ours = ours.map(|number| number.to_string()).join(".");
            let message =
                format!("`{label}` needs Ansible {specifier}, and converge stands for {ours}");
            let hint = "`collections_on_ansible_version_mismatch = ignore` installs it anyway";
            self.conflict.get_or_insert(Diagnostic::new(Kind::NotFound, message).hint(hint));
        }
        suits
    }

    fn give_up(&mut self, need: &Need, needs: &[Need]) -> bool {
        let error = Diagnostic::new(
            Kind::NotFound,
            format!("found no version of `{}` that fits", need.name),
        );
        let explain = |error: Diagnostic, Need { range, by, span, .. }: &Need| {
            let by = by.as_ref().map_or("you ask".into(), |by| format!("`{by}` asks"));
            error.hint(format!("{by} for {range}")).at(span)
        };
        self.conflict
            .get_or_insert(needs.iter().filter(|n| n.name == need.name).fold(error, explain));
        false
    }

    fn needs_of(&mut self, source: &Source, by: Option<String>, span: &Span) -> Result<Vec<Need>> {
        let need =
            |name, range, server| Need { name, range, server, by: by.clone(), span: span.clone() };
        let tree = match source.clone() {
            Source::Galaxy { name, range, server } => return Ok(vec![need(name, range, server)]),
            Source::Place(place) => self.installer.open(&place)?,
            Source::Git { address, revision } => {
                let (address, folder) = address.split_once('#').unwrap_or((&address, ""));
                let tree = self.installer.clone_repository(address, revision.as_deref())?;
                tree.within(folder.trim_matches('/').as_ref())?
            }
        };
        let mut needs = Vec::new();
        for candidate in collections_in(&tree)? {
            needs.push(need(candidate.name.clone(), Range::default(), None));
            self.fixed.entry(candidate.name.clone()).or_insert(candidate);
        }
        Ok(needs)
    }

    /// The candidate that needs no server: one from files, or one that is installed and may stay.
    fn at_hand(&self, need: &Need) -> Result<Option<Candidate>> {
        let installer = self.installer;
        let forced = if need.by.is_none() { Replace::Named } else { Replace::Everything };
        let mut installed = None;
        for root in [&installer.collections_folder].into_iter().chain(&installer.other_collections)
        {
            if installed.is_none() && installer.replace < forced {
                let (name, folder) = (need.name.clone(), folder_of(root, &need.name));
                installed = About::read(&folder)?
                    .map(|about| Candidate::new(name, &about, &folder, Origin::Installed));
            }
        }
        // A repository may have changed while its version has not.
        Ok(self.fixed.get(&need.name).cloned().or(installed))
    }

    fn releases(&mut self, need: &Need) -> Result<Releases> {
        if self.fixed.contains_key(&need.name) {
            return Ok(Releases::default());
        }
        if let Some(known) = self.releases.get(&need.name) {
            return Ok(known.clone());
        }
        let mut releases = self.ask_servers(need)?;
        releases.sort_by(|a, b| b.version.cmp(&a.version));
        releases.dedup_by(|a, b| a.version == b.version);
        Ok(self.releases.entry(need.name.clone()).or_insert(releases.into()).clone())
    }

    /// Goes on if any answers, but never silently: a public collection may then take a private one's place.
    fn ask_servers(&mut self, need: &Need) -> Result<Vec<Release>> {
        let (servers, mut releases, mut errors) = (self.servers_for(need), Vec::new(), Vec::new());
        for settings in &servers {
            match self.ask_server(settings, &need.name) {
                Ok(found) => releases.extend(found),
                Err(error) => errors.push(error),
            }
        }
        let fatal = if errors.len() == servers.len() { errors.pop() } else { None };
        for error in errors {
            let hint = format!("`{}` is looked for on the other servers only", need.name);
            self.installer.files.warnings().warn(error.hint(hint));
        }
        fatal.map_or(Ok(releases), Err)
    }

    fn ask_server(&mut self, settings: &GalaxyServer, name: &str) -> Result<Vec<Release>> {
        let connect = || Server::connect(settings).map(Rc::new);
        let server = self.servers.entry(settings.url.clone()).or_insert_with(connect).clone()?;
        let release = |(version, requires_ansible): (String, _)| {
            Some(Release {
                version: parse_version(&version)?,
                server: server.clone(),
                requires_ansible,
            })
        };
        Ok(server.collection_versions(name)?.into_iter().filter_map(release).collect())
    }

    fn servers_for(&self, need: &Need) -> Vec<GalaxyServer> {
        let Installer { servers, ignore_certs, .. } = self.installer;
        let Some(only) = &need.server else { return servers.clone() };
        let known = servers.iter().find(|server| [&server.name, &server.url].contains(&only));
        let (name, url, ignore_certs) = (only.clone(), only.clone(), *ignore_certs);
        let unlisted = GalaxyServer { name, url, ignore_certs, timeout: 60, ..Default::default() };
        vec![known.cloned().unwrap_or(unlisted)]
    }

    fn release(&mut self, name: &str, release: &Release) -> Result<Candidate> {
        let Release { version, server, .. } = release;
        let key = (name.to_owned(), version.clone());
        let about = match self.details.get(&key) {
            Some(about) => about.clone(),
            None => server.collection(name, &version.to_string())?,
        };
        self.details.insert(key, about.clone());
        let dependencies = about.get("metadata").and_then(|m| m.get("dependencies")).cloned();
        Ok(Candidate {
            name: name.to_owned(),
            version: Some(version.clone()),
            dependencies: dependencies.unwrap_or_default(),
            requires_ansible: requires_ansible(&about).or(release.requires_ansible.clone()),
            origin: Origin::Server(server.clone(), about),
        })
    }
}

/// The collection that the folder is, or else those that its folders are.
fn collections_in(tree: &Tree) -> Result<Vec<Candidate>> {
    let mut found = Vec::new();
    for name in [String::new()].into_iter().chain(names_in(&tree.path)?) {
        let Some(about) = About::read(&tree.path.join(&name))? else { continue };
        found.push(Candidate::new(
            about.name()?,
            &about,
            &tree.path.join(&name),
            Origin::Files(tree.within(name.as_ref())?),
        ));
        if name.is_empty() {
            break;
        }
    }
    if found.is_empty() {
        return Err(Diagnostic::invalid("found no `galaxy.yml` or `MANIFEST.json` there"));
    }
    Ok(found)
}
