//! `converge enroll cloud-init`.

use std::path::Path;

use clap::{ArgGroup, Args};
use converge_lang::{Diagnostic, Map, Result, Value, map, shell, source, yaml};
use converge_project::paths;
use converge_report::Console;
use sha2::{Digest, Sha256};

use crate::identity::{GRAINS_FILE, ID_FILE, check_name};
use crate::pull::{NOT_UNATTENDED, PullJob, Schedule};
use crate::usage;

const SCRIPT: &str = "/usr/local/sbin/converge-enroll";
const OWN_FILES: &str = "/etc/converge";

#[derive(Args)]
#[command(group = ArgGroup::new("checksum").required(true))]
pub struct CloudInitArgs {
    #[command(flatten)]
    job: PullJob,
    /// Where the machine gets converge: the tarball, the .deb or the bare binary
    #[arg(long, value_name = "URL", help_heading = "The new machine", conflicts_with_all = NOT_UNATTENDED)]
    download: String,
    /// The checksum of that download
    #[arg(long, value_name = "HEX", help_heading = "The new machine", group = "checksum")]
    sha256: Option<String>,
    /// A local copy of that download, to take the checksum from
    #[arg(long, value_name = "FILE", help_heading = "The new machine", group = "checksum")]
    sha256_of: Option<String>,
    /// Its id [default: its host name]
    #[arg(long, value_name = "NAME", help_heading = "The new machine")]
    id: Option<String>,
    /// Its role: a grain for state trees, and a group for playbooks
    #[arg(long, value_name = "NAME", help_heading = "The new machine", value_delimiter = ',')]
    role: Vec<String>,
    /// One more grain
    #[arg(long, value_name = "KEY=VALUE", help_heading = "The new machine")]
    grain: Vec<String>,
    /// Pull at first boot only, with no unit or timer
    #[arg(long, help_heading = "Repeating", conflicts_with_all = ["every", "jitter"])]
    once: bool,
    #[command(flatten)]
    schedule: Schedule,
}

struct File {
    path: String,
    mode: &'static str,
    content: String,
}

impl CloudInitArgs {
    pub fn user_data(&self, console: &Console) -> Result<String> {
        let mut job = self.job.clone();
        job.check().and_then(|()| job.check_is_unattended())?;
        let mut files = self.identity()?;
        files.extend(carry_files(&mut job, console)?);
        files.push(File { path: SCRIPT.into(), mode: "0700", content: self.script(&job)? });
        let entries: String = files.iter().map(File::entry).collect();
        Ok(format!(
            "#cloud-config\npackages: [git]\nwrite_files:\n{entries}runcmd:\n  - [{SCRIPT}]\n"
        ))
    }

    fn identity(&self) -> Result<Vec<File>> {
        self.role.iter().chain(&self.id).try_for_each(|name| check_name(name))?;
        let mut grains = match &self.role[..] {
            [] => Map::new(),
            [role] => map! { "role" => role },
            roles => map! { "role" => roles.iter().collect::<Value>() },
        };
        for grain in &self.grain {
            let pair = grain.split_once('=').filter(|(key, _)| !key.is_empty());
            let (key, value) =
                pair.ok_or_else(|| usage(format!("the grain `{grain}` is not `KEY=VALUE`")))?;
            if grains.insert(key.into(), value.into()).is_some() {
                return Err(usage(format!("the grain `{key}` is given twice")));
            }
        }
        let file = |path: &str, content| File { path: path.into(), mode: "0644", content };
        let grains = (!grains.is_empty())
            .then(|| yaml::dump(&grains.into(), &yaml::Style::readable()))
            .transpose()?;
        let id = self.id.iter().map(|id| file(ID_FILE, format!("{id}\n")));
        Ok(id.chain(grains.map(|text| file(GRAINS_FILE, text))).collect())
    }

    fn checksum(&self) -> Result<String> {
        if let Some(file) = &self.sha256_of {
            return Ok(hex::encode(Sha256::digest(source::read_bytes(&paths::from_argument(
                file,
            ))?)));
        }
        let bytes = self
            .sha256
            .as_ref()
            .and_then(|text| hex::decode(text).ok())
            .filter(|bytes| bytes.len() == 32);
        bytes.map(hex::encode).ok_or_else(|| usage("`--sha256` must be 64 hexadecimal digits"))
    }

    fn script(&self, job: &PullJob) -> Result<String> {
        if !["https://", "http://", "file://"]
            .iter()
            .any(|scheme| self.download.starts_with(scheme))
        {
            return Err(usage("`--download` must be a URL that the new machine can reach"));
        }
        let kind = match self.download.split(['?', '#']).next().unwrap_or_default() {
            path if path.ends_with(".tar.gz") || path.ends_with(".tgz") => "tarball",
            path if path.ends_with(".deb") => "deb",
            _ => "binary",
        };
        let repeat =
            (!self.once).then(|| "--install".to_owned()).into_iter().chain(self.schedule.words());
        let (url, sha256) = (shell::quote(&self.download), self.checksum()?);
        let install = include_str!("install.sh").split_once('\n').unwrap_or_default().1;
        let pull = shell::join(job.words(repeat.collect()));
        Ok(format!(
            "#!/bin/sh\nset -eu\nexport HOME=/root\nurl={url}\nsha256={sha256}\nkind={kind}\n\n\
             {install}/usr/local/bin/converge pull {pull}\n"
        ))
    }
}

/// The files that the flags name are here, and the job is changed to name their copies there.
fn carry_files(job: &mut PullJob, console: &Console) -> Result<Vec<File>> {
    let mut wanted = vec![
        ("allowed_signers".to_owned(), false, job.allowed_signers.as_mut()),
        ("known_hosts".to_owned(), false, job.known_hosts.as_mut()),
        ("git_key".to_owned(), true, job.private_key.as_mut()),
    ];
    let passwords = job.passed.0.iter_mut().filter(|(name, _)| *name == "vault-password-file");
    wanted.extend(
        (1..)
            .zip(passwords)
            .map(|(number, (_, path))| (format!("vault_password_{number}"), true, path.as_mut())),
    );
    let mut files = Vec::new();
    for (name, is_secret, given) in wanted {
        let Some(given) = given else { continue };
        let local = paths::from_argument(given);
        let content = source::decode(&local, &source::read_bytes(&local)?)?;
        if is_secret {
            console.warning(&exposure(&local));
        }
        *given = format!("{OWN_FILES}/{name}");
        let is_script = content.starts_with("#!") && paths::is_executable(&local);
        files.push(File {
            path: given.clone(),
            mode: if is_script { "0700" } else { "0600" },
            content,
        });
    }
    Ok(files)
}

fn exposure(file: &Path) -> Diagnostic {
    Diagnostic::invalid(format!("the user-data holds the secret in `{}`", file.display()))
        .hint("on most clouds, every account on the machine can read its user-data")
}

impl File {
    fn entry(&self) -> String {
        format!(
            "  - path: {}\n    permissions: '{}'\n    content: {}",
            self.path,
            self.mode,
            scalar(&self.content)
        )
    }
}

/// As a block that people can read, where one can hold the text exactly.
fn scalar(text: &str) -> String {
    let is_plain = text.chars().all(|c| c == '\n' || (' '..='~').contains(&c));
    if is_plain && !text.starts_with([' ', '\n']) && text.ends_with('\n') && !text.ends_with("\n\n")
    {
        let indented = text
            .lines()
            .map(|line| if line.is_empty() { "\n".into() } else { format!("      {line}\n") });
        return format!("|\n{}", indented.collect::<String>());
    }
    let escape = |c: char| match c {
        ' '..='~' if !"\"\\".contains(c) => c.to_string(),
        '\n' => "\\n".into(),
        _ => format!("\\U{:08x}", u32::from(c)),
    };
    format!("\"{}\"\n", text.chars().map(escape).collect::<String>())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(converge_test_support::seeded(256))]

        #[test]
        fn yaml_reads_a_file_back(content in "[ a#:\"'\\\\\n-]{0,8}[\t\ré😀]?\n?") {
            let entry = File { path: "/a".into(), mode: "0600", content: content.clone() }.entry();
            let read = yaml::parse_data(&format!("files:\n{entry}more: 1\n")).unwrap();
            prop_assert_eq!(read.get("files").unwrap().one_or_many()[0].get("content"), Some(&content.into()));
        }
    }
}
