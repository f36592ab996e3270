//! What a host's journal says of where a run came from: its commit and its arguments.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use converge_host::journal::Commit;
use converge_lang::secrets::MASK;
use converge_lang::warnings::LegacyForms;
use converge_lang::{Value, Warnings};
use converge_project::extra_vars::parse_inline;
use converge_project::git::Git;

use crate::arguments::RunArgs;

/// The end of a run waits no longer for a repository that is too large or too far away.
const GIT_LIMIT: Duration = Duration::from_secs(3);

/// The top of the repository that holds `source`, or else this folder, and the commit once Git has
/// told it. That happens beside the run.
pub(crate) fn locate(source: Option<&Path>) -> (PathBuf, Arc<OnceLock<Option<Commit>>>) {
    let source = source.and_then(|path| path.canonicalize().ok());
    let top = source.iter().flat_map(|it| it.ancestors()).find(|it| it.join(".git").exists());
    let Some((top, source)) = top.map(Path::to_owned).zip(source) else {
        return (std::env::current_dir().unwrap_or_default(), Arc::new(None.into()));
    };
    let commit = Arc::new(OnceLock::new());
    let (git, answer) = (Git { limit: GIT_LIMIT, ..Git::at(&top) }, commit.clone());
    if std::thread::Builder::new().spawn(move || _ = answer.set(ask(&git, &source))).is_err() {
        _ = commit.set(None);
    }
    (top, commit)
}

/// Files that Git does not track, such as a CI job's reports, count only if the source is one.
fn ask(git: &Git, source: &Path) -> Option<Commit> {
    let status = git.run(&["--no-optional-locks", "status", "--porcelain=v2", "--branch", "-uno"]);
    let status = status.ok()?;
    let id = status.lines().find_map(|line| line.strip_prefix("# branch.oid "));
    let id = id.filter(|id| id.chars().all(|c| c.is_ascii_hexdigit()))?.to_owned();
    let source = source.to_string_lossy();
    let tracked = ["--literal-pathspecs", "ls-files", "--error-unmatch", "--", &source];
    let dirty = status.lines().any(|line| !line.starts_with('#')) || git.run(&tracked).is_err();
    Some(Commit { id, dirty })
}

/// The flags that choose hosts and give variables. Those for logging in may hold passwords.
pub(crate) fn arguments(args: &RunArgs) -> Vec<String> {
    // A pull makes up its own inventory and limit.
    let mut words = match args.is_pull {
        true => vec!["(pull)".to_owned()],
        false => [
            flag("--inventory", args.project.inventory.iter().filter(|it| Path::new(it).exists())),
            flag("--target", &args.target),
            flag("--limit", &args.project.limit),
        ]
        .concat(),
    };
    words.extend(flag("-e", args.project.extra_vars.iter().flat_map(|text| variables(text))));
    words
}

pub(crate) fn flag(name: &str, values: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    values.into_iter().flat_map(|value| [name.to_owned(), value.to_string()]).collect()
}

fn variables(text: &str) -> Vec<String> {
    if text.starts_with('@') {
        return vec![text.to_owned()];
    }
    let given = parse_inline(text, &Warnings::collected(LegacyForms::Warn).0).unwrap_or_default();
    given.unrendered().iter().map(|(name, value)| masked(&name.to_string(), value)).collect()
}

/// Any value may turn out to be a secret in a later task, or in one that the run never gets to. So
/// only yes and no are kept.
pub(crate) fn masked(name: &str, value: &Value) -> String {
    let text = value.to_string();
    let is_flag = ["true", "false", "yes", "no"].contains(&&*text.to_lowercase());
    format!("{name}={}", if is_flag { &text } else { MASK })
}
