//! What an archive on the host holds, and how a folder differs from that, in one read.

use converge_host::read::{Entry, ProbeQuery};
use converge_host::{Command, HostError, Output};
use converge_lang::shell::join;

/// The archive's path when its bytes travel with the read.
const STANDARD_INPUT: &str = "-";

#[derive(Clone, Default)]
pub struct Survey {
    pub archive: String,
    pub bytes: Option<Vec<u8>>,
    pub folder: String,
    pub wants_differences: bool,
    pub wants_metadata: bool,
    /// The options and members that follow the archive's name.
    pub tar_words: Vec<String>,
    pub zip_words: Vec<String>,
}

pub struct Surveyed {
    /// `zip`, `tar`, or the compression of a tar archive: `gz`, `bz2`, `xz` or `zstd`.
    pub kind: String,
    /// A folder's name ends with a slash.
    pub members: Vec<String>,
    /// One line each, such as `bin/tool: Size differs`.
    pub differences: Vec<String>,
    /// The members that are in the folder, and the folders at the top of their paths.
    pub unpacked: Vec<Entry>,
}

impl Survey {
    /// BusyBox lists members without regard to `--strip-components`.
    fn stripped(&self) -> u16 {
        let words = self.tar_words.join("=");
        let after = words.rsplit_once("--strip").map(|(_, after)| after.split('=').nth(1));
        after.flatten().and_then(|count| count.parse().ok()).unwrap_or(0)
    }
}

impl ProbeQuery for Survey {
    type Answer = Surveyed;

    fn command(&self) -> Command {
        let command = Command::script(include_str!("survey.sh")).args([
            if self.bytes.is_some() { STANDARD_INPUT.into() } else { self.archive.clone() },
            self.folder.clone(),
            self.wants_differences.to_string(),
            if self.wants_metadata { Entry::format() } else { String::new() },
            self.stripped().to_string(),
            join(&self.tar_words),
            join(&self.zip_words),
        ]);
        self.bytes.iter().fold(command, |command, bytes| command.stdin(&**bytes))
    }

    fn parse(&self, output: &Output) -> converge_host::Result<Surveyed> {
        let text = output.require("list the archive")?.stdout_text();
        let garbled = || HostError::garbled(&self.archive);
        let [kind, members, differences, metadata] = text.splitn(4, '\0').collect::<Vec<_>>()[..]
        else {
            return Err(garbled());
        };
        let mut unpacked = Entry::parse_all(metadata).ok_or_else(garbled)?;
        unpacked.dedup_by(|a, b| a.path == b.path);
        Ok(Surveyed {
            kind: kind.into(),
            members: members
                .lines()
                .map(|name| if name == "/" { "" } else { name }.into())
                .collect(),
            differences: differences
                .lines()
                .filter(|line| is_difference(line))
                .map(String::from)
                .collect(),
            unpacked,
        })
    }
}

/// Among the differences are warnings, and a complaint about the name that stripping has emptied.
fn is_difference(line: &str) -> bool {
    let signs = ["differ", ": Not linked to ", ": Cannot ", "No such file"];
    signs.iter().any(|sign| line.contains(sign)) && !line.starts_with("tar: : ")
}
