//! `converge pull` and `ansible-pull`: fetch a Git ref, and keep track of what was applied.

mod arguments;
mod checkout;
mod content;
mod job;
mod lock;
mod memory;
mod passed;
mod units;

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::time::Duration;

use converge_lang::{Diagnostic, Kind, Result};
use converge_report::Console;
use sha2::{Digest, Sha256};

use self::arguments::option;
pub use self::arguments::{
    AnsiblePullArgs, IdentityArgs, NOT_UNATTENDED, PullArgs, PullJob, as_ansible,
};
use self::checkout::Checkout;
pub use self::content::{Content, Tree};
use self::lock::Lock;
pub use self::memory::Memory;
pub use self::units::{Schedule, seconds};
use crate::{identity, usage};

/// One pull, which holds the lock on its checkout.
pub struct Pull<'a> {
    args: &'a PullArgs,
    /// The job as a later pull repeats it.
    lasting: PullJob,
    checkout: Checkout,
    /// The commit to go back to after a dry run, since `converge salt --local` uses this checkout.
    in_use: Option<String>,
    console: &'a Console,
}

impl<'a> Pull<'a> {
    /// Installs the units and sleeps, if asked to, and waits for any other pull to end.
    pub fn start(args: &'a PullArgs, console: &'a Console) -> Result<Self> {
        args.job.check()?;
        let job = args.job.anchored()?;
        let mut lasting = job.clone();
        if args.install {
            job.check_is_unattended()?;
            units::install(&mut lasting, args.identity.words(), &args.schedule, console)?;
        } else if !args.schedule.words().is_empty() {
            return Err(usage("`--every` and `--jitter` need `--install`"));
        }
        if let Some(longest) = job.sleep {
            let random = RandomState::new().hash_one(());
            let time = Duration::from_millis(random % (u64::from(longest) * 1000 + 1));
            console.remark(&format!("Sleeping for {} seconds.", time.as_secs()));
            std::thread::sleep(time);
        }
        let folder = job.directory.as_ref().map_or_else(|| usual_folder(&job), PathBuf::from);
        let lock = Lock::take(&folder, job.patience(), console)?;
        let tree = Memory::recall().ok().flatten().and_then(|memory| memory.tree);
        let is_in_use = tree.is_some_and(|tree| {
            folder.canonicalize().is_ok_and(|own| Path::new(&tree.file_root).starts_with(own))
        });
        let checkout = Checkout::open(folder, job, lock)?;
        let in_use = checkout.commit().filter(|_| is_in_use && !args.job.is_real());
        Ok(Self { args, lasting, checkout, in_use, console })
    }

    /// Returns the commit that is now checked out.
    pub fn update(&self) -> Result<String> {
        let Self { args, checkout, console, .. } = self;
        match checkout.fetch() {
            Err(error) if error.kind == Kind::Invalid => {
                let problem = format!("cannot fetch `{}`", args.job.url);
                let Some(commit) = checkout.last_good().filter(|_| args.falls_back) else {
                    return Err(Diagnostic::invalid(format!("{problem}: {}", error.message)));
                };
                let message =
                    format!("{problem}, so the last good checkout, {}, is used", short(&commit));
                console.warning(&Diagnostic::invalid(message).hint(&*error.message));
                checkout.take(&commit).map(|()| commit)
            }
            fetched => fetched.and_then(|commit| checkout.take_fetched(&commit).map(|()| commit)),
        }
    }

    /// Makes the checkout this process's working directory.
    pub fn enter(&self) -> Result<()> {
        let folder = &self.checkout.folder;
        std::env::set_current_dir(folder).map_err(|error| Diagnostic::io("enter", folder, &error))
    }

    /// Calls `run`, which says whether it succeeded, unless there is nothing new to apply.
    pub fn apply<E: From<Diagnostic>>(
        &self,
        commit: &str,
        content: &Content,
        run: impl FnOnce() -> Result<bool, E>,
    ) -> Result<(), E> {
        let Self { args: PullArgs { job, identity, .. }, lasting, checkout, console, .. } = self;
        let is_real = job.is_real();
        if is_real
            && !job.is_ansible
            && let Err(error) = memory::keep(lasting, identity.words(), content)
        {
            console.warning(&error.hint("a bare `converge pull` will not repeat this one"));
        }
        let stamp = checkout.stamp(commit, &content.manner(job))?;
        if job.only_if_changed && checkout.was_applied(&stamp) {
            console.remark(&format!("{} is already applied.", short(commit)));
            return Ok(());
        }
        let verb = if is_real { "Applying" } else { "Trying" };
        console.remark(&format!("{verb} {} of {}.", short(commit), job.url));
        if is_real {
            checkout.note_start()?;
        }
        if run()? && is_real {
            checkout.note_success(commit, &stamp)?;
        }
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        if let Some(commit) = &self.in_use {
            self.checkout.take(commit)?;
        }
        if self.args.job.purge { self.checkout.purge() } else { Ok(()) }
    }
}

fn variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute())
}

fn pull_folder() -> PathBuf {
    let is_root = rustix::process::geteuid().is_root();
    let usual = match is_root {
        true => variable("CONVERGE_ROOT_STATE").unwrap_or("/var/lib/converge".into()),
        false => std::env::home_dir().unwrap_or_default().join(".local/state/converge"),
    };
    variable("XDG_STATE_HOME").map_or(usual, |state| state.join("converge")).join("pull")
}

fn usual_folder(job: &PullJob) -> PathBuf {
    if job.is_ansible {
        let home = std::env::home_dir().unwrap_or_default();
        let name = identity::host_names().into_iter().next().unwrap_or_else(|| "localhost".into());
        return variable("ANSIBLE_HOME").unwrap_or(home.join(".ansible")).join("pull").join(name);
    }

    let path = job.url.trim_end_matches('/').trim_end_matches(".git");
    let name = path.rsplit(['/', ':']).next().unwrap_or_default();
    let name: String = name.chars().filter(char::is_ascii_alphanumeric).take(40).collect();
    pull_folder().join(format!("{name}-{}", job.origin_digest()))
}

fn digest(words: &[String]) -> String {
    hex::encode(Sha256::digest(words.join("\0")))
}

fn short(commit: &str) -> &str {
    commit.get(..12).unwrap_or(commit)
}
