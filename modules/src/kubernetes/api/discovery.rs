//! Which kinds of object a cluster has, and their addresses.

use converge_host::read::Probe;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::{Api, NOT_FOUND, has_reason};
use crate::containers::json::Json;
use crate::prelude::*;

/// The `reason` of the failure for a kind that the cluster lacks.
pub const NO_SUCH_KIND: &str = "NoSuchKind";

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Kind {
    pub api_version: String,
    pub name: String,
    plural: String,
    pub is_namespaced: bool,
}

impl Kind {
    /// The address of one object, or without a name that of the collection.
    pub fn path(&self, namespace: &str, name: &str) -> String {
        let mut path = root(&self.api_version);
        if self.is_namespaced && !namespace.is_empty() {
            path += &format!("/namespaces/{}", escape(namespace));
        }
        path += &format!("/{}", self.plural);
        if name.is_empty() { path } else { format!("{path}/{}", escape(name)) }
    }

    /// As `kubectl` takes it, with no doubt about the group.
    pub fn argument(&self) -> String {
        let (group, version) = self.api_version.split_once('/').unwrap_or(("", &self.api_version));
        format!("{}.{version}.{group}", self.plural)
    }
}

pub fn escape(text: &str) -> String {
    utf8_percent_encode(text, ESCAPED).to_string()
}

fn root(api_version: &str) -> String {
    match api_version.split_once('/') {
        Some((group, version)) => format!("/apis/{}/{}", escape(group), escape(version)),
        None => format!("/api/{}", escape(api_version)),
    }
}

impl Api {
    /// Finds a kind by any of its names. A version without a group stands for any group.
    pub async fn kind(&self, api_version: &str, name: &str) -> Result<Kind> {
        let key = (api_version.to_owned(), name.to_owned());
        if let Some(known) = self.kinds.lock().get(&key) {
            return Ok(known.clone());
        }
        let mut found = self.kind_in(api_version, name).await?;
        if found.is_none() && !api_version.contains('/') {
            found = self.kind_in_any_group(api_version, name).await?;
        }
        let kind = found.ok_or_else(|| {
            let message = format!(
                "Failed to find exact match for {api_version}.{name} by [kind, name, singularName, shortNames]"
            );
            Failure::new(message).with("reason", NO_SUCH_KIND)
        })?;
        self.kinds.lock().insert(key, kind.clone());
        Ok(kind)
    }

    async fn kind_in(&self, api_version: &str, name: &str) -> Result<Option<Kind>> {
        let listing = match self.fetch(&root(api_version)).await {
            // Any web server can say "not found", and that must not pass for an empty cluster.
            Err(failure) if has_reason(&failure, NOT_FOUND) => {
                return self.fetch("/api").await.map(|_| None);
            }
            listing => listing?,
        };
        let is_named = |resource: &&Value| {
            let short = resource.at("shortNames").one_or_many().iter().filter_map(Value::as_str);
            let mut names = ["kind", "name", "singularName"]
                .map(|key| resource.text(key))
                .into_iter()
                .chain(short);
            !resource.text("name").contains('/') && names.any(|known| known == name)
        };
        Ok(listing.at("resources").one_or_many().iter().find(is_named).map(|resource| Kind {
            api_version: api_version.to_owned(),
            name: resource.text("kind").to_owned(),
            plural: resource.text("name").to_owned(),
            is_namespaced: resource.at("namespaced").is_truthy(),
        }))
    }

    async fn kind_in_any_group(&self, version: &str, name: &str) -> Result<Option<Kind>> {
        let table = self.kubectl.command(["api-resources", "--no-headers", super::USUAL_OUTPUT]);
        let table = self.host.read(Probe(table)).await?;
        match groups_with(&table.stdout_text(), version, name)[..] {
            // It also fails, after printing the rest, when one extension of the API is down.
            [] => Ok(table.require("list the cluster's kinds").map(|_| None)?),
            [api_version] => self.kind_in(api_version, name).await,
            ref several => Err(Failure::new(format!(
                "`{name}` is a kind in {}; choose one with `api_version`",
                several.join(" and in ")
            ))),
        }
    }
}

/// Reads `kubectl api-resources`: the plural, perhaps short names, the version, the scope, the kind.
fn groups_with<'a>(table: &'a str, version: &str, name: &str) -> Vec<&'a str> {
    let group = |line: &'a str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [ref names @ .., api_version, _, kind] => {
            let is_named = [kind, &kind.to_lowercase()].contains(&name)
                || names.iter().flat_map(|names| names.split(',')).any(|known| known == name);
            (is_named && api_version.split_once('/')?.1 == version).then_some(api_version)
        }
        _ => None,
    };
    table.lines().filter_map(group).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn finds_the_groups_that_have_a_kind() {
        let table = "pods po v1 true Pod\ndeployments deploy,d apps/v1 true Deployment\n\
                     gates a.example/v1 false Gate\ngates b.example/v1 false Gate\ngates c.example/v2 false Gate\n\n";
        assert_eq!(groups_with(table, "v1", "deploy"), ["apps/v1"]);
        assert_eq!(groups_with(table, "v1", "Gate"), ["a.example/v1", "b.example/v1"]);
        assert!(groups_with(table, "v1", "true").is_empty());
    }

    proptest! {
        #![proptest_config(converge_test_support::seeded(200))]
        #[test]
        fn a_name_stays_one_part_of_the_address(name in "[a-z/?#%& :é]{1,8}") {
            let kind = Kind { api_version: "v1".into(), name: "Pod".into(), plural: "pods".into(), is_namespaced: true };
            let path = kind.path(&name, &name);
            prop_assert_eq!(path.matches('/').count(), 6);
            prop_assert!(!path.contains(['?', '#', '&', ' ']));
        }
    }
}
