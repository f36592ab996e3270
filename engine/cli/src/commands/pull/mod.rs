//! `converge pull` and `ansible-pull`: fetch a Git ref, and apply it to this machine.

mod arguments;
mod checkout;
mod content;
mod git;
pub(crate) mod identity;
mod lock;
mod passed;
mod playbooks;
mod units;

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::time::Duration;

use converge_lang::{Diagnostic, Kind, Result, secrets, source};
use converge_project::paths;
use sha2::{Digest, Sha256};

use self::arguments::option;
pub(crate) use self::arguments::{
    AnsiblePullArgs, IdentityArgs, Job, NOT_UNATTENDED, PullArgs, as_ansible,
};
use self::checkout::Checkout;
use self::content::Content;

use self::lock::Lock;
pub(crate) use self::passed::parse;
pub(crate) use self::units::{Schedule, seconds};
use crate::exit::{self, Exit, Outcome};
use crate::program::{Invocation, Persona};

const USUAL_PATIENCE: u32 = 600;

pub(crate) fn run(args: &PullArgs, invocation: &Invocation) -> Outcome {
    args.job.check(invocation.persona)?;
    let (job, console) = (args.job.anchored()?, &invocation.console);
    if args.install {
        check_can_be_repeated(&job, invocation)?;
        units::install(job.clone(), args.identity.words(), &args.schedule, console)?;
    } else if !args.schedule.words().is_empty() {
        return Err(
            Diagnostic::new(Kind::Usage, "`--every` and `--jitter` need `--install`").into()
        );
    }
    if let Some(longest) = job.sleep {
        let time = Duration::from_millis(
            RandomState::new().hash_one(()) % (u64::from(longest) * 1000 + 1),
        );
        console.remark(&format!("Sleeping for {} seconds.", time.as_secs()));
        std::thread::sleep(time);
    }
    let folder = job
        .directory
        .as_ref()
        .map_or_else(|| usual_folder(&job, invocation.persona), PathBuf::from);
    let is_ours = job.directory.is_none() && invocation.persona == Persona::Converge;
    let lock = Lock::take(&folder, job.patience(), console)?;
    let checkout = Checkout::open(folder, is_ours, &job, lock)?;
    let outcome = match update(&checkout, args, invocation) {
        Ok(commit) => apply(&checkout, &commit, args, invocation),
        // There, fetching is a task that fails.
        Err(error) if invocation.persona == Persona::Ansible => {
            console.error(&error);
            return Ok(Exit::HostFailed);
        }
        Err(error) => return Err(error.into()),
    };
    if job.purge {
        checkout.purge()?;
    }
    outcome
}

/// Returns the commit that is now checked out.
fn update(checkout: &Checkout, args: &PullArgs, invocation: &Invocation) -> Result<String> {
    match checkout.fetch() {
        Err(error) if error.kind == Kind::Invalid => {
            let problem = format!("cannot fetch `{}`", args.job.url);
            let Some(commit) = checkout.last_good().filter(|_| args.falls_back) else {
                return Err(Diagnostic::invalid(format!("{problem}: {}", error.message)));
            };
            let message =
                format!("{problem}, so the last good checkout, {}, is used", short(&commit));
            invocation.console.warning(&Diagnostic::invalid(message).hint(&*error.message));
            checkout.take(&commit).map(|()| commit)
        }
        fetched => fetched.and_then(|commit| checkout.take_fetched(&commit).map(|()| commit)),
    }
}

fn apply(checkout: &Checkout, commit: &str, args: &PullArgs, invocation: &Invocation) -> Outcome {
    let (job, console) = (&args.job, &invocation.console);
    std::env::set_current_dir(&checkout.folder)
        .map_err(|error| Diagnostic::io("enter", &checkout.folder, &error))?;
    let content = match Content::find(args, invocation) {
        Ok(content) => content,
        Err(error) => return exit::conclude(Err(error), invocation),
    };
    let stamp = checkout.stamp(commit, &content.manner(job))?;
    if job.only_if_changed && checkout.was_applied(&stamp) {
        console.remark(&format!("{} is already applied.", short(commit)));
        return Ok(Exit::Success);
    }
    let is_real = !job.passed.has("check") && !job.passed.has("list-hosts");
    console.remark(&format!(
        "{} {} of {}.",
        if is_real { "Applying" } else { "Trying" },
        short(commit),
        job.url
    ));
    if is_real {
        checkout.note_start()?;
    }
    let exit = content.apply(job, invocation)?;
    if is_real && exit == Exit::Success {
        checkout.note_success(commit, &stamp)?;
    }
    Ok(exit)
}

fn usual_folder(job: &Job, persona: Persona) -> PathBuf {
    let home = std::env::home_dir().unwrap_or_default();
    let variable =
        |name| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    if persona == Persona::Ansible {
        let name = identity::host_names().into_iter().next().unwrap_or_else(|| "localhost".into());
        return variable("ANSIBLE_HOME").unwrap_or(home.join(".ansible")).join("pull").join(name);
    }
    let usual = if rustix::process::geteuid().is_root() {
        "/var/lib".into()
    } else {
        home.join(".local/state")
    };
    let name = job
        .url
        .trim_end_matches('/')
        .trim_end_matches(".git")
        .rsplit(['/', ':'])
        .next()
        .unwrap_or_default();
    let name: String = name.chars().filter(char::is_ascii_alphanumeric).take(40).collect();
    variable("XDG_STATE_HOME")
        .unwrap_or(usual)
        .join(format!("converge/pull/{name}-{}", job.origin_digest()))
}

fn check_can_be_repeated(job: &Job, invocation: &Invocation) -> Result<()> {
    if invocation.supplied.vault_password().is_some() {
        return Err(Diagnostic::new(
            Kind::Usage,
            "later pulls would not have CONVERGE_VAULT_PASSWORD",
        )
        .hint("give `--vault-password-file` with a path on this machine"));
    }
    job.check_is_unattended()
}

impl Job {
    pub fn check(&self, persona: Persona) -> Result<()> {
        self.password().into_iter().for_each(secrets::hide);
        if persona == Persona::Converge && self.passed.has("limit") {
            return Err(Diagnostic::new(Kind::Usage, "a pull is always limited to this machine")
                .hint("`--id` says which host of the inventory it is"));
        }
        let is_odd = |name: &&String| {
            name.is_empty() || name.starts_with(['-', '+']) || name.contains([':', '*', '^', ' '])
        };
        match self.reference.iter().find(is_odd) {
            Some(name) => Err(Diagnostic::new(
                Kind::Usage,
                format!("`{name}` is not a branch, a tag or a commit"),
            )),
            None if self.url.is_empty() || self.url.starts_with('-') => Err(Diagnostic::new(
                Kind::Usage,
                format!("`{}` is not the address of a repository", self.url),
            )),
            None => Ok(()),
        }
    }

    /// Refuses what a timer cannot do, or would show to every account.
    pub fn check_is_unattended(&self) -> Result<()> {
        if self.password().is_some() {
            return Err(Diagnostic::new(
                Kind::Usage,
                "every account could read the URL's password in the unit",
            )
            .hint("use SSH with `--private-key`, or a credential helper of Git"));
        }
        if self.passed.values("vault-id").iter().any(|id| id.rsplit('@').next() == Some("prompt")) {
            return Err(Diagnostic::new(
                Kind::Usage,
                "nobody would answer the prompt for a vault password",
            ));
        }
        Ok(())
    }

    /// Over HTTP, a user name that stands alone is a token.
    fn password(&self) -> Option<&str> {
        let (scheme, rest) = self.url.split_once("://")?;
        let (login, _) = rest.split('/').next()?.rsplit_once('@')?;
        login
            .split_once(':')
            .map(|(_, password)| password)
            .or(scheme.starts_with("http").then_some(login))
    }

    /// With the paths that Git is given made absolute, since it runs in the checkout.
    fn anchored(&self) -> Result<Self> {
        let mut job = self.clone();
        let anchor =
            |path: &mut String| *path = paths::from_argument(path).to_string_lossy().into_owned();
        job.directory
            .iter_mut()
            .chain(Path::new(&self.url).exists().then_some(&mut job.url))
            .for_each(anchor);
        for file in [&mut job.allowed_signers, &mut job.private_key].into_iter().flatten() {
            anchor(file);
            source::read_bytes(Path::new(file))?;
        }
        job.known_hosts.iter_mut().for_each(anchor);
        Ok(job)
    }

    fn patience(&self) -> Duration {
        Duration::from_secs(self.patience.unwrap_or(USUAL_PATIENCE).max(1).into())
    }

    fn origin_digest(&self) -> String {
        short(&digest(&[self.url.clone(), self.reference.clone().unwrap_or_default()])).to_owned()
    }
}

fn digest(words: &[String]) -> String {
    hex::encode(Sha256::digest(words.join("\0")))
}

fn short(commit: &str) -> &str {
    commit.get(..12).unwrap_or(commit)
}
