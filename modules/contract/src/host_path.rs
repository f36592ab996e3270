//! Paths on a host, with `~` and `$VARIABLE` expanded as they would be there.

use std::collections::HashMap;
use std::fmt;
use std::ops::Deref;

use converge_host::Reader;
use converge_host::read::FindUser;
use converge_lang::library::files::expand_variables;
use converge_lang::{Node, Value};

use super::types::list_items;
use super::{Arguments, ParamKind, ParamType, Result, Signature};

/// A parameter that names a path on the host. It reaches the module expanded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HostPath(pub String);

impl HostPath {
    /// Expands variables, then a leading `~` or `~user`. Unknown names stay as they are.
    pub async fn expand(host: &Reader, path: &str) -> Result<Self> {
        let path = Self::expand_variables(host, path).await?;
        let Some(after_tilde) = path.strip_prefix('~') else { return Ok(Self(path)) };
        let (user, rest) = after_tilde.split_at(after_tilde.find('/').unwrap_or(after_tilde.len()));
        let login = host.login().await?;
        let own_home = if user.is_empty() { host.variable("HOME").await? } else { None };
        let account = if user.is_empty() { &login.user } else { user };
        let home = match own_home {
            Some(home) => Some(home),
            None => host.read(FindUser(account.to_owned())).await?.map(|user| user.home),
        };
        let joined = home.map(|home| format!("{}{rest}", home.trim_end_matches('/')));
        Ok(Self(
            joined.map_or(path.clone(), |path| if path.is_empty() { "/".into() } else { path }),
        ))
    }

    /// Replaces `$NAME` and `${NAME}` where the host's environment has the name.
    pub async fn expand_variables(host: &Reader, text: &str) -> Result<String> {
        let mut names = Vec::new();
        expand_variables(text, |name| {
            names.push(name.to_owned());
            None
        });
        let mut values = HashMap::new();
        for name in names {
            values.extend(host.variable(&name).await?.map(|value| (name, value)));
        }
        Ok(expand_variables(text, |name| values.get(name).cloned()))
    }
}

pub(super) async fn expand_all(
    signature: &Signature,
    arguments: &mut Arguments,
    host: &Reader,
) -> Result<()> {
    let list_of_paths = ParamKind::List(Box::new(ParamKind::Path));
    for param in &signature.params {
        let Some(node) = arguments.declared.get(param.name).filter(|node| !node.is_null()) else {
            continue;
        };
        let expand = async |node: &Node| {
            HostPath::expand(host, &node.unrendered().to_string())
                .await
                .map(|path| Value::from(path.0))
        };
        let expanded = if param.kind == ParamKind::Path {
            expand(node).await?
        } else if param.kind == list_of_paths {
            let mut paths = Vec::new();
            for item in list_items(node) {
                paths.push(expand(&item).await?);
            }
            paths.into()
        } else {
            continue;
        };
        let expanded = Node::data(expanded).at(&node.span);
        arguments.declared.set(param.name, expanded);
    }
    Ok(())
}

impl ParamType for HostPath {
    fn kind() -> ParamKind {
        ParamKind::Path
    }

    fn convert(node: &Node) -> Result<Self, String> {
        String::convert(node).map(Self)
    }
}

impl Deref for HostPath {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for HostPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
