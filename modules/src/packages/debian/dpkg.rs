//! What is installed, from the files of dpkg and apt. No program is started.

use converge_host::read::{
    Attempt, Content, Match, Matches, Paragraphs, PlannedThings, Query, Read, Replies,
};
use converge_host::{HostError, Reader, Result};
use converge_lang::regex::fnmatch;
use converge_lang::utf8;

use super::split_architecture;

const FOLDER: &str = "/var/lib/dpkg";
const MARKS: &str = "/var/lib/apt/extended_states";

/// dpkg's records of some packages, in any architecture.
pub struct DpkgPackages {
    names: Vec<String>,
    folder: String,
}

impl DpkgPackages {
    /// Wildcards work.
    pub fn named(names: &[String]) -> Self {
        let names = names.iter().map(|name| split_architecture(name).0.to_owned());
        Self { names: names.collect(), folder: FOLDER.into() }
    }

    pub fn all() -> Self {
        Self::named(&["*".into()])
    }

    /// dpkg obeys variables that move its database, which apt does not.
    pub async fn for_dpkg_itself(self, host: &Reader) -> Result<Self> {
        let root = host.variable("DPKG_ROOT").await?.unwrap_or_default();
        let folder = host.variable("DPKG_ADMINDIR").await?.unwrap_or(root + FOLDER);
        Ok(Self { folder, ..self })
    }

    fn asks_for(&self, name: &str) -> bool {
        self.names.iter().any(|asked| fnmatch(asked, name))
    }

    /// The status, the updates that dpkg has yet to merge into it, and apt's marks.
    fn files(&self) -> (Records, Matches, Attempt<Records>) {
        let updates = Matches::new("updates/[0-9]*").within(&self.folder).with_content();
        (
            self.records(format!("{}/status", self.folder)),
            updates,
            Attempt(self.records(MARKS.into())),
        )
    }

    fn records(&self, path: String) -> Records {
        if self.names.iter().any(|name| name.contains(['*', '?', '['])) {
            return Records::All(Content(path));
        }
        // dpkg's own record tells the native architecture.
        let names = self.names.iter().map(String::as_str).chain(["dpkg"]);
        Records::Some(Paragraphs(path, names.map(|name| format!("Package: {name}")).collect()))
    }

    fn database(&self, status: &str, updates: &[String], marks: &str) -> Result<Database> {
        let is_wanted = |record: &&str| {
            field(record, "Package").is_some_and(|name| name == "dpkg" || self.asks_for(name))
        };
        let parse = |record| Installed::parse(record).ok_or_else(|| HostError::garbled("packages"));
        let mut packages =
            paragraphs(status).filter(is_wanted).map(parse).collect::<Result<_>>()?;
        for record in updates.iter().flat_map(|update| paragraphs(update)).filter(is_wanted) {
            merge(&mut packages, parse(record)?);
        }
        let dpkg = packages.iter().find(|package| package.name == "dpkg" && package.is_there());
        let native = dpkg.ok_or_else(|| HostError::failed("dpkg does not manage this host"))?;
        let automatic = paragraphs(marks).filter(is_wanted).filter_map(automatic).collect();
        Ok(Database { native: native.architecture.clone(), packages, automatic })
    }
}

/// The text of a file of records, which is empty if there is no file.
enum Records {
    All(Content),
    Some(Paragraphs),
}

impl Query for Records {
    type Answer = String;

    fn list_reads(&self, reads: &mut Vec<Read>) {
        match self {
            Self::All(query) => query.list_reads(reads),
            Self::Some(query) => query.list_reads(reads),
        }
    }

    fn answer(&self, replies: &Replies) -> Result<String> {
        let content = match self {
            Self::All(query) => query.answer(replies)?,
            Self::Some(query) => query.answer(replies)?,
        };
        Ok(utf8::decode(&content.unwrap_or_default()).into_owned())
    }
}

#[derive(Debug)]
pub struct Database {
    /// The host's own architecture.
    pub native: String,
    pub packages: Vec<Installed>,
    /// Those asked for that apt would remove once nothing needs them, as `name:architecture`.
    pub automatic: Vec<String>,
}

#[derive(Debug)]
pub struct Installed {
    pub name: String,
    pub architecture: String,
    /// `install`, `hold`, `deinstall`, `purge` or `unknown`.
    pub selection: String,
    pub status: Status,
    pub version: String,
    pub section: String,
    pub provides: String,
    /// Whether it may be installed for several architectures at once.
    is_coinstallable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Absent,
    /// Removed, but not purged.
    ConfigFiles,
    /// Unpacked, half configured or waiting for triggers.
    Unfinished,
    Complete,
}

impl Installed {
    /// Whether its programs are on the host, in whatever condition.
    pub fn is_there(&self) -> bool {
        matches!(self.status, Status::Unfinished | Status::Complete)
    }

    fn parse(record: &str) -> Option<Self> {
        let (name, field) = (field(record, "Package")?, |name| field(record, name));
        let [architecture, version, section, provides] =
            ["Architecture", "Version", "Section", "Provides"]
                .map(|name| field(name).unwrap_or_default());
        let status = field("Status")?;
        let (selection, status) = (status.split(' ').next()?, status.rsplit(' ').next()?);
        Some(Self {
            name: name.into(),
            architecture: architecture.into(),
            selection: selection.into(),
            status: match status {
                "not-installed" => Status::Absent,
                "config-files" => Status::ConfigFiles,
                "installed" => Status::Complete,
                _ => Status::Unfinished,
            },
            version: version.into(),
            section: section.into(),
            provides: provides.into(),
            is_coinstallable: field("Multi-Arch") == Some("same"),
        })
    }
}

impl Database {
    /// A name as apt prints it: with an architecture only if that is a foreign one.
    pub fn canonical<'a>(&self, name: &'a str) -> &'a str {
        match split_architecture(name) {
            (package, Some(architecture)) if self.is_native(architecture) => package,
            _ => name,
        }
    }

    pub fn name_of(&self, package: &Installed) -> String {
        self.canonical(&format!("{}:{}", package.name, package.architecture)).to_owned()
    }

    /// The record of `name` or `name:architecture`, unless nothing of it is on the host.
    pub fn find(&self, name: &str) -> Option<&Installed> {
        let name = self.canonical(name);
        let present = self.packages.iter().filter(|package| package.status != Status::Absent);
        present.filter(|package| name.starts_with(&package.name)).find(|p| self.name_of(p) == name)
    }

    fn is_native(&self, architecture: &str) -> bool {
        ["", "all", "native", &self.native].contains(&architecture)
    }
}

impl Query for DpkgPackages {
    type Answer = Database;

    fn list_reads(&self, reads: &mut Vec<Read>) {
        self.files().list_reads(reads);
    }

    fn answer(&self, replies: &Replies) -> Result<Database> {
        let (status, mut updates, marks) = self.files().answer(replies)?;
        updates
            .retain(|file| file.path.trim_end_matches(|c: char| c.is_ascii_digit()).ends_with('/'));
        let text = |file: &Match| {
            let unread = || HostError::failed(format!("cannot read `{}`", file.path));
            Ok(utf8::decode(file.content.as_ref().ok_or_else(unread)?).into_owned())
        };
        let updates: Vec<_> = updates.iter().map(text).collect::<Result<_>>()?;
        let mut database = self.database(&status, &updates, &marks.unwrap_or_default())?;
        if let Some(planned) = replies.planned() {
            self.apply_planned(&mut database, planned);
        }
        Ok(database)
    }
}

impl DpkgPackages {
    fn apply_planned(&self, database: &mut Database, planned: &PlannedThings) {
        for (full_name, state) in planned.things("package") {
            let (name, architecture) = split_architecture(&full_name);
            let version = state.as_ref().and_then(|state| Some(state.get("version")?.to_string()));
            let keeps_version = state.is_some() && version.is_none();
            if keeps_version || !self.asks_for(name) {
                continue;
            }
            let architecture = architecture.unwrap_or(&database.native).to_owned();
            database.packages.retain(|old| {
                old.name != name || ![&architecture, "all"].contains(&&*old.architecture)
            });
            let (selection, (section, provides)) = ("install".into(), Default::default());
            let record = |version| Installed {
                name: name.into(),
                architecture,
                selection,
                status: Status::Complete,
                version,
                section,
                provides,
                is_coinstallable: false,
            };
            database.packages.extend(version.map(record));
        }
    }
}

fn paragraphs(text: &str) -> impl Iterator<Item = &str> {
    text.split("\n\n")
}

/// A field's first line. dpkg and apt write those that matter here on one.
fn field<'a>(record: &'a str, name: &str) -> Option<&'a str> {
    record.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':')).map(str::trim)
}

/// An update replaces its architecture's record. A package that cannot be there twice may also
/// have changed its architecture.
fn merge(packages: &mut Vec<Installed>, update: Installed) {
    packages.retain(|old| {
        let is_beside =
            old.status == Status::Absent || (old.is_coinstallable && update.is_coinstallable);
        old.name != update.name || (old.architecture != update.architecture && is_beside)
    });
    packages.insert(packages.partition_point(|old| old.name <= update.name), update);
}

/// `name:architecture`, if apt's record says that nobody asked for the package.
fn automatic(record: &str) -> Option<String> {
    let (name, architecture) = (field(record, "Package")?, field(record, "Architecture")?);
    (field(record, "Auto-Installed")? == "1").then(|| format!("{name}:{architecture}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    const DPKG: &str = "Package: dpkg\nStatus: install ok installed\nArchitecture: amd64\n\n";

    #[test]
    fn tells_architectures_and_conditions_apart() {
        let status = format!(
            "{DPKG}Package: zlib\nStatus: hold ok installed\nArchitecture: i386\n\n\
             Package: half\nStatus: install ok half-configured\nArchitecture: all\n\n\
             Package: gone\nStatus: unknown ok not-installed\n\n"
        );
        let marks = "Package: zlib\nArchitecture: i386\nAuto-Installed: 1\n\n\
             Package: half\nArchitecture: amd64\nAuto-Installed: 0\n\n\
             Package: other\nArchitecture: amd64\nAuto-Installed: 1\n";
        let query = DpkgPackages::named(&["zlib", "half", "gone"].map(String::from));
        let database = query.database(&status, &[], marks).unwrap();
        let status = |name| database.find(name).map(|package| package.status);
        assert_eq!(status("zlib"), None);
        assert_eq!(status("zlib:i386"), Some(Status::Complete));
        assert_eq!(status("half:amd64"), Some(Status::Unfinished));
        assert_eq!(status("gone"), None);
        assert_eq!(database.automatic, ["zlib:i386"]);
        assert!(DpkgPackages::all().database("nonsense\n", &[], "").is_err());
    }

    #[test]
    fn updates_have_the_last_word() {
        let record = |name, state, architecture, multi| {
            format!(
                "Package: {name}\nStatus: install ok {state}\nArchitecture: {architecture}\n\
                 Multi-Arch: {multi}\n"
            )
        };
        let status = [
            record("lib", "installed", "amd64", "same"),
            record("tool", "installed", "amd64", "foreign"),
        ];
        let updates = [
            record("lib", "installed", "i386", "same"),
            record("lib", "unpacked", "i386", "same"),
            record("tool", "unpacked", "i386", "foreign"),
        ];
        let status = format!("{DPKG}{}", status.join("\n"));
        let database = DpkgPackages::all().database(&status, &updates, "").unwrap();
        assert_eq!(
            ["lib", "lib:i386", "tool", "tool:i386"].map(|name| Some(database.find(name)?.status)),
            [Some(Status::Complete), Some(Status::Unfinished), None, Some(Status::Unfinished)]
        );
    }
}
