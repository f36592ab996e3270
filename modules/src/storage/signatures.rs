//! What a device holds, going by the signatures on it.

use converge_host::read::ProbeQuery;
use converge_host::{Command, Output, Result};

/// DEVICE. `blkid` answers alike for a blank device and one that it cannot read.
const IDENTIFY: &str = r#"
PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin
head -c 1 "$1" >/dev/null || exit
found=$(blkid -c /dev/null "$1") || [ $? -eq 2 ] || exit 1
printf '%s\n' "$found"
case $found in *' TYPE="'*) exit 0 ;; esac
# Only a low-level probe tells of signatures that contradict each other, by status 8.
blkid -p "$1"
[ $? -ne 8 ] || echo ' TYPE="several file systems"'
# BusyBox's knows no partition tables. MBR and GPT both end the first sector with this mark.
case $found in *' PTTYPE="'*) exit 0 ;; esac
[ "$(od -An -tx1 -j 510 -N 2 "$1" 2>/dev/null)" != ' 55 aa' ] || echo ' PTTYPE="dos"'"#;

/// The query. The path must not look like an option or a tag.
pub struct SignaturesOf(pub String);

pub struct Signatures(String);

impl ProbeQuery for SignaturesOf {
    type Answer = Signatures;

    fn command(&self) -> Command {
        Command::script(IDENTIFY).arg(&self.0)
    }

    fn parse(&self, output: &Output) -> Result<Signatures> {
        let output = output.require(format_args!("tell what {} holds", self.0))?;
        Ok(Signatures(output.stdout_text().into_owned()))
    }
}

impl Signatures {
    /// A value from `blkid`, such as `TYPE` or `UUID`.
    pub fn tag(&self, name: &str) -> Option<&str> {
        let label = format!(" {name}=\"");
        self.0.lines().find_map(|line| line.rsplit_once(&label)?.1.split('"').next())
    }

    /// What overwriting the device would destroy.
    pub fn content(&self) -> Option<String> {
        let table = || Some(format!("a {} partition table", self.tag("PTTYPE")?));
        self.tag("TYPE").map(String::from).or_else(table)
    }
}
