//! Expands `~`, `${VARIABLE}` and tokens such as `%h` in the values of SSH options.

use std::path::PathBuf;
use std::sync::LazyLock;
use std::{env, fs};

use super::Result;

/// The name and home of the account that runs converge, where `/etc/passwd` has it.
static ACCOUNT: LazyLock<Option<(String, PathBuf)>> = LazyLock::new(|| {
    let uid = rustix::process::getuid().as_raw().to_string();
    let entry = |line: &str| match line.split(':').collect::<Vec<_>>()[..] {
        [name, _, id, _, _, home, ..] if id == uid => Some((name.to_owned(), home.into())),
        _ => None,
    };
    fs::read_to_string("/etc/passwd").ok()?.lines().find_map(entry)
});

/// What each token stands for.
pub(in crate::ssh) struct Tokens(pub(super) Vec<(char, String)>);

impl Tokens {
    pub(super) fn expand(&self, text: &str) -> Result<String> {
        let mut expanded = String::new();
        let mut rest = text.chars();
        while let Some(character) = rest.next() {
            match character {
                '%' => expanded.push_str(&self.value(rest.next()).ok_or_else(|| {
                    format!("an SSH option has a % token that converge does not know: `{text}`")
                })?),
                _ => expanded.push(character),
            }
        }
        Ok(expanded)
    }

    pub(super) fn path(&self, text: &str) -> Result<PathBuf> {
        let mut pieces = text.split("${");
        let mut expanded = self.expand(pieces.next().unwrap_or_default())?;
        for piece in pieces {
            let (name, rest) = piece.split_once('}').unwrap_or((piece, ""));
            let missing = |_| format!("an SSH option names the variable {name}, which is not set");
            expanded.push_str(&env::var(name).map_err(missing)?);
            expanded.push_str(&self.expand(rest)?);
        }
        Ok(home_path(&expanded))
    }

    fn value(&self, token: Option<char>) -> Option<String> {
        let machine = || rustix::system::uname().nodename().to_string_lossy().into_owned();
        match token? {
            '%' => Some("%".into()),
            'd' => Some(env::home_dir()?.display().to_string()),
            'i' => Some(rustix::process::getuid().as_raw().to_string()),
            'l' => Some(machine()),
            'L' => machine().split('.').next().map(str::to_owned),
            'u' => local_user(),
            token => self.0.iter().find(|(name, _)| *name == token).map(|(_, value)| value.clone()),
        }
    }
}

pub(super) fn home_path(path: &str) -> PathBuf {
    match (path.strip_prefix("~/"), env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    }
}

pub(super) fn home_is_the_accounts() -> bool {
    ACCOUNT.as_ref().is_none_or(|(_, home)| env::home_dir().as_ref() == Some(home))
}

pub fn local_user() -> Option<String> {
    let name = ACCOUNT.as_ref().map(|(name, _)| name.clone());
    name.or_else(|| env::var("LOGNAME").or_else(|_| env::var("USER")).ok())
}

/// Names end up in `ProxyCommand` lines and in known_hosts, where these characters would be syntax.
pub(in crate::ssh) fn check_name(name: &str) -> Result<()> {
    let is_syntax =
        |c: char| c.is_whitespace() || c.is_control() || "'`\"$\\;&<>|(){},*?!#".contains(c);
    if name.is_empty() || name.starts_with('-') || name.contains(is_syntax) {
        return Err(format!(
            "{name:?} is not a valid name for SSH; check ansible_host and ansible_user"
        ));
    }
    Ok(())
}
