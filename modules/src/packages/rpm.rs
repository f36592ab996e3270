//! Queries about what rpm has installed. They are quick, since they never start dnf.

use converge_host::read::ProbeQuery;
use converge_host::{Command, Output, Result};
use converge_lang::{Map, map};

/// ROOT NAME...
const MISSING: &str = r#"
root=$1
shift
command -v rpm >/dev/null || { echo 'rpm is not installed' >&2; exit 127; }
has() { rpm --root "$root" -q "$@" >/dev/null 2>&1; }
has -- "$@" || for name do has -- "$name" || has --whatprovides -- "$name" || printf '%s\n' "$name"; done"#;

/// The installed packages with these names.
pub struct RpmPackages {
    pub root: String,
    /// None stands for all.
    pub names: Vec<String>,
}

pub struct Rpm {
    pub name: String,
    epoch: Option<u64>,
    version: String,
    release: String,
    pub architecture: Option<String>,
}

impl RpmPackages {
    pub fn all() -> Self {
        Self { root: "/".into(), names: Vec::new() }
    }
}

impl ProbeQuery for RpmPackages {
    type Answer = Vec<Rpm>;

    fn command(&self) -> Command {
        let format = "%{name} %{epoch} %{version} %{release} %{arch}\\n";
        Command::new(["rpm", "--root", &self.root, "-qa", "--qf", format, "--"]).args(&self.names)
    }

    fn parse(&self, output: &Output) -> Result<Vec<Rpm>> {
        let package = |line: &str| {
            let [name, epoch, version, release, arch] = line.split(' ').collect::<Vec<_>>()[..]
            else {
                return None;
            };
            Some(Rpm {
                name: name.into(),
                epoch: epoch.parse().ok(),
                version: version.into(),
                release: release.into(),
                architecture: (arch != "(none)").then(|| arch.into()),
            })
        };
        Ok(output
            .require("ask rpm what is installed")?
            .stdout_text()
            .lines()
            .filter_map(package)
            .collect())
    }
}

impl Rpm {
    /// As dnf prints it.
    pub fn full_version(&self) -> String {
        let epoch = self.epoch.filter(|epoch| *epoch > 0).map(|epoch| format!("{epoch}:"));
        format!("{}{}-{}", epoch.unwrap_or_default(), self.version, self.release)
    }

    pub fn facts(&self) -> Map {
        map! {
            "name" => &self.name,
            "version" => &self.version,
            "release" => &self.release,
            "epoch" => self.epoch,
            "arch" => self.architecture.clone(),
            "source" => "rpm",
        }
    }
}

/// Those of these names that no installed package has or provides.
pub struct MissingRpms {
    pub root: String,
    pub names: Vec<String>,
}

impl ProbeQuery for MissingRpms {
    type Answer = Vec<String>;

    fn command(&self) -> Command {
        Command::script(MISSING).arg(&self.root).args(&self.names)
    }

    fn parse(&self, output: &Output) -> Result<Vec<String>> {
        Ok(output
            .require("ask rpm what is installed")?
            .stdout_text()
            .lines()
            .map(String::from)
            .collect())
    }
}
