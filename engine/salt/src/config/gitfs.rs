//! `fileserver_backend` and `gitfs_remotes`, as roots.

use converge_lang::{Diagnostic, Kind, Map, Node, Result, Span, Value, Warnings, shell};

use super::git::{Part, Remote};
use super::roots::{self, Origin};
use super::{BASE, Settings};
use crate::data;

const HONOURED: [&str; 10] = [
    "base",
    "root",
    "mountpoint",
    "saltenv",
    "all_saltenvs",
    "saltenv_whitelist",
    "saltenv_blacklist",
    "disable_saltenv_mapping",
    "privkey",
    "ref_types",
];
/// These are about the master's own copy, or follow from the private key.
const WITHOUT_EFFECT: [&str; 5] =
    ["name", "pubkey", "update_interval", "refspecs", "insecure_auth"];

/// The roots of each back end, in the order of the back ends.
pub(super) fn file_roots(settings: &Settings, warnings: &Warnings) -> Result<Vec<Origin>> {
    let folders = settings.roots("file_roots", "/srv/salt")?;
    if settings.has_given_roots {
        return Ok(folders);
    }
    let backends = settings.node("fileserver_backend").unwrap_or(Node::data("roots")).one_or_many();
    let remotes = settings.node("gitfs_remotes").filter(|remotes| remotes.unrendered().is_truthy());
    let (mut origins, mut uses_git) = (Vec::new(), false);
    for backend in backends.iter() {
        match backend.expect_str("a back end")? {
            "roots" => origins.extend(folders.clone()),
            "git" | "gitfs" => {
                uses_git = true;
                for entry in remotes.as_ref().map(Node::one_or_many).unwrap_or_default().iter() {
                    origins.push(Origin::Git(Box::new(remote(entry, settings)?)));
                }
            }
            other => {
                let error = Diagnostic::new(
                    Kind::Unsupported,
                    format!("converge lacks the file server `{other}`"),
                );
                return Err(error.at(&backend.span).hint("there are `roots` and `gitfs`"));
            }
        }
    }
    if let Some(remotes) = remotes.filter(|_| !uses_git) {
        let warning =
            Diagnostic::invalid("`gitfs_remotes` is not used, as in Salt").at(&remotes.span);
        warnings.warn(warning.hint("add `gitfs` to `fileserver_backend`"));
    }
    Ok(origins)
}

/// A URL, perhaps with a list of options that outrank the settings `gitfs_OPTION`.
fn remote(entry: &Node, settings: &Settings) -> Result<Remote> {
    let written = entry.unrendered();
    let (url, own) =
        written.as_map().and_then(|map| map.first()).unwrap_or((&written, &Value::Null));
    let common = settings
        .values
        .iter()
        .filter_map(|(key, value)| Some((key.as_str()?.strip_prefix("gitfs_")?, value.clone())));
    let (mut options, own): (Map, _) = (common.collect(), data::flattened(own));
    let mut by_env = options.get("saltenv").map(data::flattened).unwrap_or_default();
    by_env.extend(own.get("saltenv").map(data::flattened).unwrap_or_default());
    options.extend(own.clone());
    check(&own, &options, &entry.span)?;

    let text = |name| options.get(name).filter(|value| value.is_truthy()).map(Value::to_string);
    let list = |name| options.get(name).map(data::texts).unwrap_or_default();
    let usual = part(&options, &Part::default(), &entry.span)?;
    let mut remote = Remote {
        url: url.to_string(),
        is_verbatim: true,
        ssh_command: text("privkey")
            .map(|key| shell::join(["ssh", "-o", "IdentitiesOnly=yes", "-i", &key])),
        serves_branches: !options.flag("disable_saltenv_mapping"),
        asked_env: settings
            .text("saltenv")
            .filter(|env| env != BASE && !options.flag("disable_saltenv_mapping")),
        allowed: list("saltenv_whitelist"),
        denied: list("saltenv_blacklist"),
        named: [(
            BASE.into(),
            Part { reference: text("base").unwrap_or("master".into()), ..usual.clone() },
        )]
        .into(),
        usual,
    };
    for (env, own) in by_env {
        let usual = Part { reference: env.to_string(), ..remote.usual.clone() };
        let usual = remote.named.get(&env.to_string()).unwrap_or(&usual);
        remote.named.insert(env.to_string(), part(&data::flattened(&own), usual, &entry.span)?);
    }
    if let Some(reference) = text("all_saltenvs") {
        pin(&mut remote, &reference, settings);
    }
    Ok(remote)
}

/// One branch for every environment.
fn pin(remote: &mut Remote, reference: &str, settings: &Settings) {
    let with_folders = settings.values.get("file_roots").map(data::flattened).unwrap_or_default();
    let envs = with_folders
        .keys()
        .map(Value::to_string)
        .chain(remote.asked_env.take())
        .chain([BASE.into()]);
    let part = Part { reference: reference.into(), ..remote.usual.clone() };
    remote.named = envs.map(|env| (env, part.clone())).collect();
    remote.serves_branches = false;
}

fn part(options: &Map, usual: &Part, span: &Span) -> Result<Part> {
    let text = |name, usual: &String| {
        options.get(name).filter(|value| value.is_truthy()).map_or(usual.clone(), Value::to_string)
    };
    let folder = |name, usual| {
        let inside = roots::inside(text(name, usual).trim_start_matches("salt://"));
        let outside = || {
            Diagnostic::invalid(format!("the `{name}` of a Git remote leads out of it")).at(span)
        };
        inside.map(|path| path.to_string_lossy().into_owned()).ok_or_else(outside)
    };
    Ok(Part {
        reference: text("ref", &usual.reference),
        folder: folder("root", &usual.folder)?,
        mountpoint: folder("mountpoint", &usual.mountpoint)?,
    })
}

/// The place of a password is not quoted, so these errors have none.
fn check(own: &Map, all: &Map, span: &Span) -> Result<()> {
    if let Some(name) = ["password", "passphrase"].into_iter().find(|name| all.flag(name)) {
        let error = Diagnostic::new(
            Kind::Unsupported,
            format!("converge gives Git no `{name}` from `gitfs_remotes`"),
        );
        return Err(error.hint("use one of Git's credential helpers, or an SSH agent"));
    }
    let is_known = |name: &String| HONOURED.contains(&&**name) || WITHOUT_EFFECT.contains(&&**name);
    match own.keys().map(Value::to_string).find(|name| !is_known(name)) {
        Some(name) => {
            let error = Diagnostic::new(
                Kind::Unsupported,
                format!("converge lacks `{name}` of a Git remote"),
            );
            Err(error.at(span).suggest(&name, HONOURED))
        }
        None => Ok(()),
    }
}
