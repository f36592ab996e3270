//! Installing package files: apt brings what they depend on, and dpkg does the rest.

use std::collections::HashMap;

use converge_host::read::{Attempt, ProbeQuery};
use converge_host::{Command, HostError, Output};

use super::printed;
use super::relations::{self, Relation};
use super::transaction::AptGet;
use crate::files::ManagedFile;
use crate::network::{HttpOptions, download, is_url};
use crate::packages::debian::{Database, DpkgPackages, Providers, Status, version};
use crate::packages::version_change;
use crate::prelude::*;

/// The fields are at the start of the file, so a package that is installed is never fetched whole.
const FIELDS_BY_URL: &str = r#"
if command -v curl >/dev/null; then curl -fsSL --connect-timeout 10 -- "$1"; else wget -qO- -T10 -- "$1"; fi |
    dpkg-deb --field /dev/stdin"#;

/// The control fields of the package file at a path or URL.
struct ArchiveAt(String);

struct Archive {
    place: String,
    fields: HashMap<String, String>,
}

impl ProbeQuery for ArchiveAt {
    type Answer = Archive;

    fn command(&self) -> Command {
        match is_url(&self.0) {
            true => Command::script(FIELDS_BY_URL).arg(&self.0).in_its_turn(),
            false => Command::new(["dpkg-deb", "--field", "--", &self.0]),
        }
    }

    fn parse(&self, output: &Output) -> converge_host::Result<Archive> {
        if !output.succeeded() {
            return Err(HostError::failed(format!(
                "Unable to install package: {}",
                output.complaint()
            )));
        }
        let unfolded = output.stdout_text().replace("\n ", " ");
        let fields = unfolded.lines().filter_map(|line| line.split_once(':'));
        let fields =
            fields.map(|(name, value)| (name.to_lowercase(), value.trim().into())).collect();
        Ok(Archive { place: self.0.clone(), fields })
    }
}

impl Archive {
    fn field(&self, name: &str) -> &str {
        self.fields.get(name).map_or("", String::as_str)
    }

    fn relations(&self, names: &[&str]) -> Vec<Vec<Relation>> {
        names.iter().flat_map(|name| relations::parse(self.field(name))).collect()
    }

    /// What installing it would do, if anything.
    fn effect(&self, apt_get: &AptGet, database: &Database) -> Result<Option<Effect>> {
        let name = format!("{}:{}", self.field("package"), self.field("architecture"));
        let (now, new) = (database.find(&name).filter(|now| now.is_there()), self.field("version"));
        let order = now.map(|now| version::compare(new, &now.version));
        if now.is_some_and(|now| now.status == Status::Complete) && order.is_some_and(|o| o.is_eq())
        {
            return Ok(None);
        }
        if !apt_get.options.force {
            if order.is_some_and(|order| order.is_lt()) && !apt_get.options.allow_downgrade {
                return Err(Failure::new("A later version is already installed"));
            }
            self.check_conflicts(database)?;
        }
        Ok(Some(version_change(database.canonical(&name), now.map(|now| &*now.version), Some(new))))
    }

    fn check_conflicts(&self, database: &Database) -> Result<()> {
        let (conflicts, replaces) = (self.relations(&["conflicts"]), self.relations(&["replaces"]));
        let replaced: Vec<_> =
            replaces.iter().flatten().flat_map(|r| r.installed(database)).collect();
        let mut rivals =
            conflicts.iter().flatten().flat_map(|r| r.installed(database)).map(|p| &p.name);
        match rivals.find(|name| {
            *name != self.field("package") && !replaced.iter().any(|p| p.name == **name)
        }) {
            Some(name) => {
                Err(Failure::new(format!("Conflicts with the installed package '{name}'")))
            }
            None => Ok(()),
        }
    }
}

pub async fn plan(apt_get: &AptGet, files: &str) -> Result<Plan> {
    let places: Vec<String> = match is_url(files) {
        true => vec![files.into()],
        false => files.split(',').map(|path| path.trim().into()).collect(),
    };
    let queries: Vec<_> = places.iter().map(|place| Attempt(ArchiveAt(place.clone()))).collect();
    let (archives, database) = apt_get.task.host.read((queries, DpkgPackages::all())).await?;
    let archives = match archives.into_iter().collect() {
        Ok(archives) => archives,
        Err(_) if is_url(files) => return Ok(after_download(apt_get, files, None)),
        Err(error) => return Err(Failure::from(error)),
    };
    let plan = plan_archives(apt_get, archives, &database).await?;
    Ok(if is_url(files) && plan.predicted.changed {
        after_download(apt_get, files, Some(plan))
    } else {
        plan
    })
}

/// Fetches the file, and plans again with that.
fn after_download(apt_get: &AptGet, url: &str, prediction: Option<Plan>) -> Plan {
    let (predicted, effects) = match prediction {
        Some(plan) => (plan.predicted.clone(), plan.effects().to_vec()),
        None => (printed("", ""), vec![Effect::unknown(format!("installs {url}"))]),
    };
    let (mut plan, apt_get, url) =
        (Plan::new(predicted), apt_get.clone().unsimulated(), url.to_owned());
    plan.guess_change(&apt_get.task);
    let make_folder = Command::script("_cv_scratch");
    let fetch = Run::followed_by(make_folder, |_, output, outcome| async move {
        let folder = output.require("make a temporary folder")?.stdout_text().trim_end().to_owned();
        let removal = Run::unchecked(Command::new(["rm", "-rf", "--", &folder]));
        let install = Step::deferred(|_, _| plan_download(apt_get, url, folder));
        Ok(Plan::new(outcome).with(install.with_cleanup(removal)))
    });
    plan.add(effects, fetch);
    plan
}

async fn plan_download(apt_get: AptGet, url: String, folder: String) -> Result<Plan> {
    let download = download(&apt_get.task.host, &url, HttpOptions::default()).await?;
    let (mut plan, path) = (Plan::new(Outcome::default()), format!("{folder}/download"));
    ManagedFile::new(&path).ensure(&apt_get.task, &mut plan, download.content().await?).await?;
    download.outlive(&mut plan);
    Ok(plan.with(Step::deferred(|host, _| async move {
        let (archive, database) = host.read((ArchiveAt(path), DpkgPackages::all())).await?;
        plan_archives(&apt_get, vec![archive], &database).await
    })))
}

async fn plan_archives(apt_get: &AptGet, all: Vec<Archive>, database: &Database) -> Result<Plan> {
    let (mut archives, mut effects) = (Vec::new(), Vec::new());
    for archive in all {
        if let Some(effect) = archive.effect(apt_get, database)? {
            archives.push(archive);
            effects.push(effect);
        }
    }
    if archives.is_empty() {
        return Ok(printed("", "").into());
    }
    let mut apt_get = apt_get.clone();
    apt_get.options.only_upgrade = false;
    let needed = dependencies(&apt_get, &archives, database).await?;
    let mut plan = match needed.is_empty() {
        true => printed("", "").into(),
        false => apt_get.install(&needed, Outcome::default()).await?,
    };
    let new = needed.into_iter().filter(|name| database.find(name).is_none_or(|p| !p.is_there()));
    apt_get.mark(&mut plan, "auto", new.collect());
    plan.predicted.changed = true;
    plan.add(effects, dpkg(&apt_get, archives));
    Ok(plan)
}

fn dpkg(apt_get: &AptGet, archives: Vec<Archive>) -> Run {
    let mut words = vec!["dpkg".to_owned()];
    words.extend(
        apt_get.options.for_dpkg().chain(apt_get.options.force.then(|| "--force-all".into())),
    );
    words.extend(
        ["-i".into(), "--".into()].into_iter().chain(archives.into_iter().map(|a| a.place)),
    );
    apt_get.execute(words.clone(), move |output, so_far| {
        if !output.succeeded() {
            return Err(Failure::new(format!("{} failed", words.join(" "))).with_output(output));
        }
        let earlier = |key: &str| {
            so_far.values.get(key).and_then(Value::as_str).unwrap_or_default().to_owned()
        };
        let (stdout, stderr) = (output.stdout_text(), output.stderr_text());
        Ok(printed(&(earlier("stdout") + &stdout), &(earlier("stderr") + &stderr)).changed(true))
    })
}

/// For each dependency that is not met, the first alternative that apt has.
async fn dependencies(
    apt_get: &AptGet,
    archives: &[Archive],
    database: &Database,
) -> Result<Vec<String>> {
    let is_met = |relation: &Relation| {
        let brings = |a: &Archive| relation.is_met_by(a.field("package"), Some(a.field("version")));
        relation.installed(database).next().is_some() || archives.iter().any(brings)
    };
    let unmet = |fields: &[&str]| -> Vec<_> {
        let items = archives.iter().flat_map(|archive| archive.relations(fields));
        items.filter(|choices| !choices.iter().any(is_met)).collect()
    };
    let required = unmet(&["pre-depends", "depends"]);
    let recommends = apt_get.options.install_recommends == Some(true);
    let optional = if recommends { unmet(&["recommends"]) } else { Vec::new() };
    let names: Vec<_> =
        required.iter().chain(&optional).flatten().map(|r| r.name.clone()).collect();
    let offers = if names.is_empty() { Vec::new() } else { apt_get.offers(names).await? };
    let offered = |choices: &Vec<Relation>| {
        Some(choices.iter().find(|r| r.is_offered(&offers))?.name.clone())
    };
    let mut needed: Vec<_> = optional.iter().filter_map(offered).collect();
    for choices in &required {
        match offered(choices) {
            Some(name) => needed.push(name),
            None => needed.extend(only_provider(apt_get, choices).await?),
        }
    }
    Ok(needed)
}

async fn only_provider(apt_get: &AptGet, choices: &[Relation]) -> Result<Option<String>> {
    let queries: Vec<_> = choices.iter().map(|relation| Providers(relation.name.clone())).collect();
    let providers = apt_get.task.host.read(queries).await?;
    let provider =
        providers.into_iter().find(|names| names.len() == 1).and_then(|mut names| names.pop());
    if provider.is_some() || apt_get.options.force {
        return Ok(provider);
    }
    let choices: Vec<_> = choices.iter().map(Relation::to_string).collect();
    Err(Failure::new(format!("Dependency is not satisfiable: {}\n", choices.join("|"))))
}
