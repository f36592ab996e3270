//! Runs `tar` or `unzip`, so that no file is at first more readable than the task's mode makes it.

use std::collections::{BTreeSet, HashSet};

use converge_host::Command;
use converge_host::read::Probe;

use super::Unpacker;
use crate::files::common::{Mode, paths};
use crate::prelude::*;

const READABLE: u32 = 0o044;
const NOT_OWN: u32 = 0o077;

impl Unpacker {
    pub(super) async fn extract(
        &self,
        archive: &str,
        kind: &str,
        members: &[String],
    ) -> Result<Vec<Step>> {
        let (params, mut steps) = (self.params.clone(), Vec::new());
        let (argv, command) = match kind {
            "zip" => self.unzip(archive).await?,
            _ => self.untar(archive, kind, members, &mut steps).await?,
        };
        let command = command.directory(&*params.dest).env("LC_ALL", "C.UTF-8");
        let run = Run::new(command, move |output, outcome| {
            let results = map! {
                "cmd" => argv,
                "rc" => output.status,
                "out" => &*output.stdout_text(),
                "err" => &*output.stderr_text(),
            };
            if output.succeeded() {
                return Ok(outcome.with("extract_results", results));
            }
            let (src, dest) = (&params.src, &params.dest);
            let message = format!("failed to unpack {src} to {dest}: {}", output.complaint());
            Err(Failure::new(message).with("extract_results", results))
        });
        steps.push(run.into());
        Ok(steps)
    }

    async fn unzip(&self, archive: &str) -> Result<(Vec<String>, Command)> {
        let params = &self.params;
        let mut argv = vec!["unzip".into(), if params.keep_newer { "-uo" } else { "-o" }.into()];
        argv.extend(params.extra_opts.iter().cloned().chain([archive.into()]));
        argv.extend(self.survey(archive).zip_words);
        // Other options may ask what is in the folder.
        let is_blind = |word: &String| ["-j", "-q", "-qq", "-a", "-C", "-L"].contains(&&**word);
        let may_stage = !params.keep_newer && params.extra_opts.iter().all(is_blind);
        let umask = self.task.host.login().await?.umask;
        let unread = params.attributes.mode.as_ref().map_or(0, |mode| unread_bits(mode, umask));
        let withheld = match unread {
            0o040 => "g-r",
            0o004 => "o-r",
            _ => "go-r",
        };
        let command = match may_stage && unread != 0 {
            true => Command::script(include_str!("unzip_privately.sh")).arg(withheld).args(&argv),
            false => Command::new(&argv),
        };
        Ok((argv, command))
    }

    async fn untar(
        &self,
        archive: &str,
        kind: &str,
        members: &[String],
        preparations: &mut Vec<Step>,
    ) -> Result<(Vec<String>, Command)> {
        let (params, words) = (&self.params, self.survey(archive).tar_words);
        let tar = |verb: &str, options: &[Option<&str>]| {
            let start = ["tar", verb, "-f", archive].into_iter().chain(compression(kind));
            let options = start.chain(options.iter().flatten().copied()).map(String::from);
            options.chain(words.iter().cloned()).collect::<Vec<_>>()
        };
        let umask = self.private_umask(tar("-tv", &[])).await?;
        let sets_owners = params.attributes.owner.is_some() && params.attributes.group.is_some();
        let options = [
            params.keep_newer.then_some("--keep-newer-files"),
            umask.map(|_| "--no-same-permissions"),
            umask.filter(|_| sets_owners).map(|_| "--no-same-owner"),
        ];
        let argv = tar("-x", &options);
        let command = Command::new(&argv);
        let Some(umask) = umask else { return Ok((argv, command)) };
        // These keep the mode that they are made with. If one cannot be made, tar will say so.
        let folders: String = implied_folders(members).map(|name| format!("./{name}\0")).collect();
        if !folders.is_empty() {
            let make = Command::new(["xargs", "-0", "mkdir", "-p"]).stdin(folders.as_bytes());
            preparations.push(Run::unchecked(make.directory(&*params.dest)).into());
        }
        Ok((argv, command.umask(umask)))
    }

    /// The one under which `tar` gives away nothing that the task's mode takes back.
    async fn private_umask(&self, listing: Vec<String>) -> Result<Option<u32>> {
        let host = &self.task.host;
        let login = host.login().await?;
        let unread = match &self.params.attributes.mode {
            Some(Mode::Bits(_)) => return Ok(Some(NOT_OWN)),
            Some(mode) => unread_bits(mode, login.umask),
            None => 0,
        };
        if unread == 0 {
            return Ok(None);
        }
        // Under a umask tar drops the set-id and sticky bits, which letters may mean to keep.
        let listed = host.read(Probe(Command::new(listing).directory(&*self.params.dest))).await?;
        let is_special = |line: &str| line.chars().skip(1).take(9).any(|c| "sStT".contains(c));
        let is_plain = listed.succeeded() && !listed.stdout_text().lines().any(is_special);
        Ok(is_plain.then_some(if login.uid == 0 { unread } else { unread | login.umask }))
    }
}

/// The bits for reading that the mode takes from every file, and makes no use of.
fn unread_bits(mode: &Mode, umask: u32) -> u32 {
    let is_idle = |bit: &u32| {
        (0..=0o777).all(|start| {
            let [with, without] = [start | bit, start & !bit]
                .map(|start| mode.applied_to(start, false, umask).unwrap_or(READABLE));
            with == without && with & bit == 0
        })
    };
    [0o040, 0o004].into_iter().filter(is_idle).sum()
}

/// The folders that members lie in, without being members themselves or lying behind a link.
fn implied_folders(members: &[String]) -> impl Iterator<Item = &str> {
    let named: HashSet<_> = members.iter().map(|name| name.trim_end_matches('/')).collect();
    let others: HashSet<_> = members.iter().map(String::as_str).collect();
    let parents = named.iter().filter_map(|name| Some(name.rsplit_once('/')?.0));
    let folders: BTreeSet<_> = parents.flat_map(paths::lineage).collect();
    folders.into_iter().filter(move |folder| {
        let is_astray = |path: &str| others.contains(path) || paths::name(path) == "..";
        !named.contains(folder)
            && *folder != "."
            && !paths::lineage(folder).into_iter().any(is_astray)
    })
}

/// BusyBox's tar may not tell the compression by itself.
fn compression(kind: &str) -> Option<&'static str> {
    let options = [("gz", "-z"), ("bz2", "-j"), ("xz", "-J"), ("zstd", "--zstd")];
    options.into_iter().find(|(name, _)| *name == kind).map(|(_, option)| option)
}
