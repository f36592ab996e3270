//! Queries about what apt could install.

use converge_host::read::ProbeQuery;
use converge_host::{Command, Output, Result};

/// The versions on offer for these names. apt answers a wildcard, and some unknown names, with
/// every package that resembles it.
pub struct Offers {
    pub names: Vec<String>,
    /// The release to prefer.
    pub release: Option<String>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Offer {
    /// With its architecture, if that is a foreign one.
    pub name: String,
    /// The version that apt would choose.
    pub candidate: Option<String>,
    /// Newest first. A virtual package has none.
    pub versions: Vec<String>,
}

impl ProbeQuery for Offers {
    type Answer = Vec<Offer>;

    fn command(&self) -> Command {
        let command = Command::new(["apt-cache", "policy"]).option("-t", self.release.as_ref());
        command.arg("--").args(&self.names).aside()
    }

    fn parse(&self, output: &Output) -> Result<Vec<Offer>> {
        let mut offers: Vec<Offer> = Vec::new();
        for line in output.require("read apt's package lists")?.stdout_text().lines() {
            if let Some(name) = line.strip_suffix(':').filter(|name| !name.contains(' ')) {
                offers.push(Offer { name: name.into(), ..Offer::default() });
            }
            let Some(offer) = offers.last_mut() else { continue };
            if let Some(version) = line.strip_prefix("  Candidate: ") {
                offer.candidate = (version != "(none)").then(|| version.into());
            }
            // A version's sources are indented further.
            let entry = line.strip_prefix(" *** ").or(line.strip_prefix("     "));
            let version = entry.and_then(|entry| entry.split(' ').next());
            offer.versions.extend(version.filter(|version| !version.is_empty()).map(String::from));
        }
        Ok(offers)
    }
}

/// The packages that provide a virtual one.
pub struct Providers(pub String);

impl ProbeQuery for Providers {
    type Answer = Vec<String>;

    fn command(&self) -> Command {
        Command::new(["apt-cache", "showpkg", "--", &self.0])
    }

    fn parse(&self, output: &Output) -> Result<Vec<String>> {
        let text = output.require("read apt's package lists")?.stdout_text();
        let lines = text.lines().skip_while(|line| !line.starts_with("Reverse Provides:")).skip(1);
        let mut names: Vec<_> = lines.filter_map(|line| Some(line.split_once(' ')?.0)).collect();
        names.sort_unstable();
        names.dedup();
        Ok(names.into_iter().map(String::from).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::printed;

    #[test]
    fn reads_version_tables() {
        let output = printed(
            "a:i386:\n  Installed: 1\n  Candidate: 2\n  Version table:\n     2 500\n        \
             500 copy:/srv ./ Packages\n *** 1 1001\n       1001 /var/lib/dpkg/status\n\
             b:\n  Installed: (none)\n  Candidate: (none)\n  Version table:\n",
        );
        let offers = Offers { names: Vec::new(), release: None }.parse(&output).unwrap();
        let versions = vec!["2".into(), "1".into()];
        let real = Offer { name: "a:i386".into(), candidate: Some("2".into()), versions };
        assert_eq!(offers, [real, Offer { name: "b".into(), ..Offer::default() }]);
    }
}
