//! Queries about what pip has installed, and what it would.

use std::collections::HashMap;

use converge_host::read::ProbeQuery;
use converge_host::{Command, Output};
use converge_lang::json;

use super::requirements::project;
use crate::packages::version_change;
use crate::prelude::*;

/// FILE COMMAND...: not if the file names sources, or other files that might.
const UNLESS_SOURCES: &str = r#"
[ -z "$1" ] || ! grep -qE '^[[:space:]]*(-e|--editable|-r|--requirement|[./~]|[^-#].*[/@])' -- "$1" || exit
shift
exec "$@""#;

/// The versions of the installed projects. The command is pip.
pub struct PipPackages(pub Command);

impl ProbeQuery for PipPackages {
    type Answer = HashMap<String, String>;

    fn command(&self) -> Command {
        self.0.clone().args(["list", "--format=freeze", "--disable-pip-version-check"])
    }

    fn parse(&self, output: &Output) -> converge_host::Result<Self::Answer> {
        let text = output.require("list pip's packages")?.stdout_text();
        let pairs = text.lines().filter_map(|line| line.split_once("=="));
        Ok(pairs.map(|(name, version)| (project(name), version.into())).collect())
    }
}

/// What `pip install` would do. `None` if it would fail, or is older than 22.2 and cannot say.
pub struct DryRun {
    pub setting: Command,
    /// The requirements file.
    pub file: Option<String>,
    pub words: Vec<String>,
}

pub struct Prediction {
    /// What pip printed, without its report.
    pub said: String,
    /// Each project with its new version.
    installs: Vec<(String, String)>,
}

impl ProbeQuery for DryRun {
    type Answer = Option<Prediction>;

    fn command(&self) -> Command {
        let guard = ["sh", "-c", UNLESS_SOURCES, "sh", self.file.as_deref().unwrap_or_default()];
        let pip = self.setting.clone().args(guard).args(&self.words).env("NO_COLOR", "1");
        pip.args(["--dry-run", "--report", "-", "--disable-pip-version-check"]).aside()
    }

    fn parse(&self, output: &Output) -> converge_host::Result<Option<Prediction>> {
        Ok(output.succeeded().then(|| Prediction::parse(&output.stdout_text())).flatten())
    }
}

impl Prediction {
    fn parse(printed: &str) -> Option<Self> {
        let text = format!("\n{printed}");
        let (before, rest) = text.split_once("\n{\n")?;
        let (report, after) = rest.rsplit_once("\n}\n")?;
        let report = json::parse(&format!("{{{report}}}")).ok()?;
        let install = |item: &Value| {
            let field = |name| item.get("metadata")?.get(name)?.as_str();
            Some((project(field("name")?), field("version")?.to_owned()))
        };
        let installs =
            report.get("install")?.as_list()?.iter().map(install).collect::<Option<_>>()?;
        Some(Self { said: format!("{before}\n{after}").trim_start().into(), installs })
    }

    pub async fn effects(&self, task: &Task, pip: Command) -> Result<Vec<Effect>> {
        let installed =
            task.host.read((!self.installs.is_empty()).then_some(PipPackages(pip))).await?;
        let before = |name: &String| Some(installed.as_ref()?.get(name)?.as_str());
        Ok(self
            .installs
            .iter()
            .map(|(name, new)| version_change(name, before(name), Some(new)))
            .collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_report_amid_the_messages() {
        let printed = "Collecting A_b\n{\n \"install\": [{\"metadata\": {\"name\": \"A_b\", \"version\": \"2\"}}]\n}\nWould install\n";
        let prediction = Prediction::parse(printed).unwrap();
        assert_eq!(prediction.installs, [("a-b".to_owned(), "2".to_owned())]);
        assert_eq!(prediction.said, "Collecting A_b\nWould install\n");
        assert!(Prediction::parse("no such option: --dry-run\n").is_none());
    }
}
