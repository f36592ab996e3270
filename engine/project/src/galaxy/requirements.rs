//! What to install, from `requirements.yml`, the command line or a role's `meta`.

use std::path::Path;

use converge_lang::{Diagnostic, Node, NodeMap, Result, Span};

use super::versions::Range;
use crate::{Files, paths};

const MAX_INCLUDE_DEPTH: usize = 20;

#[derive(Default)]
pub struct Requirements {
    pub roles: Vec<Role>,
    pub collections: Vec<Collection>,
}

#[derive(Clone)]
pub struct Role {
    /// The folder to install into.
    pub name: String,
    /// A name on a Galaxy server, an address or a path.
    pub(super) source: String,
    pub(super) is_git: bool,
    pub(super) version: Option<String>,
    pub(super) span: Span,
}

#[derive(Clone)]
pub struct Collection {
    pub(super) source: Source,
    pub(super) span: Span,
}

#[derive(Clone)]
pub(super) enum Source {
    /// `server` is the address or the configured name of the only server to ask.
    Galaxy { name: String, range: Range, server: Option<String> },
    /// The address may end in `#folder`.
    Git { address: String, revision: Option<String> },
    /// The address or path of an archive, or a folder with one or more collections.
    Place(String),
}

impl Requirements {
    pub fn read(path: &Path, files: &Files) -> Result<Self> {
        let (top, mut found) = (files.yaml(path)?, Self::default());
        let Some(sections) = top.as_map() else {
            return found.add_roles(&top, files, 0).map(|()| found);
        };
        for (key, entries) in sections.entries() {
            match key.as_str() {
                Some("roles") => found.add_roles(entries, files, 0)?,
                Some("collections") => {
                    for entry in entries.expect_list("`collections`")?.iter() {
                        found.collections.push(Collection::read(entry)?);
                    }
                }
                _ => {
                    return Err(Diagnostic::syntax("expected `roles` or `collections`", &key.span));
                }
            }
        }
        Ok(found)
    }

    fn add_roles(&mut self, entries: &Node, files: &Files, depth: usize) -> Result<()> {
        for entry in entries.expect_list("the roles")?.iter() {
            let Some(included) = entry.as_map().and_then(|map| text(&map, "include")) else {
                self.roles.push(Role::read(entry)?);
                continue;
            };
            if depth == MAX_INCLUDE_DEPTH {
                return Err(Diagnostic::syntax("this file includes itself", &entry.span));
            }
            let more =
                files.yaml(&paths::from_argument(&included)).map_err(|e| e.at(&entry.span))?;
            self.add_roles(&more, files, depth + 1)?;
        }
        Ok(())
    }
}

fn text(map: &NodeMap, key: &str) -> Option<String> {
    let value = map.get(key).filter(|node| !node.is_null())?.unrendered().to_string();
    Some(value).filter(|text| !text.is_empty())
}

impl Role {
    /// A mapping, or the text `SOURCE[,VERSION[,NAME]]`.
    pub fn read(entry: &Node) -> Result<Self> {
        let map = entry.as_map().unwrap_or_default();
        let named = text(&map, "name").or_else(|| text(&map, "role"));
        let written = entry.as_str().map(String::from).or(text(&map, "src")).or(named.clone());
        let written = written.ok_or_else(|| entry.mismatch("a role", "a name, or have a `src`"))?;
        let mut parts =
            written.split(',').map(|p| Some(p.trim().to_owned()).filter(|p| !p.is_empty()));
        let (source, version) =
            (parts.next().flatten().unwrap_or_default(), parts.next().flatten());
        let name = named.filter(|name| *name != written).or(parts.next().flatten());
        let (scm, source) = match source.split_once('+') {
            Some((scm @ ("git" | "hg"), address)) => (Some(scm.to_owned()), address.to_owned()),
            _ => (text(&map, "scm"), source),
        };
        if let Some(scm) = scm.as_ref().filter(|scm| *scm != "git") {
            return Err(Diagnostic::syntax(
                format!("`{scm}` is not supported; git is"),
                &entry.span,
            ));
        }
        let is_repository = source.starts_with("git@")
            || source.ends_with(".git")
            || (source.contains("://github.com/") && !source.ends_with(".tar.gz"));
        Ok(Self {
            name: name.unwrap_or_else(|| name_from(&source)),
            is_git: scm.is_some() || is_repository,
            version: text(&map, "version").or(version),
            source,
            span: entry.span.clone(),
        })
    }

    /// A dependency that names no source is one of the project's own roles.
    pub(super) fn is_local(&self) -> bool {
        let is_path = self.source.contains('/') && !self.source.contains("://");
        !self.is_git
            && (is_path || self.source.matches('.').count() != 1)
            && !self.source.contains(".tar")
    }
}

fn name_from(source: &str) -> String {
    let last = source.trim_end_matches('/').rsplit(['/', ':']).next().unwrap_or(source);
    last.trim_end_matches(".git").trim_end_matches(".tar.gz").to_owned()
}

/// Whether the text is `namespace.name`, which also makes it safe as two folder names.
pub(super) fn is_collection_name(text: &str) -> bool {
    let is_word = |w: &str| !w.is_empty() && w.chars().all(|c| c.is_alphanumeric() || c == '_');
    text.split_once('.').is_some_and(|(namespace, name)| is_word(namespace) && is_word(name))
}

impl Collection {
    /// A mapping, or `namespace.name[:RANGE]`, a path, an address or `git+ADDRESS[,REVISION]`.
    pub fn read(entry: &Node) -> Result<Self> {
        let map = entry.as_map().unwrap_or_default();
        let wrong = |message: &str| Diagnostic::syntax(message, &entry.span);
        for (key, value) in map.entries() {
            match key.as_str().unwrap_or_default() {
                "name" | "version" | "source" | "type" => {}
                "signatures" if !value.unrendered().is_truthy() => {}
                other => {
                    let message = format!("`{other}` is not supported in a collection's entry");
                    return Err(Diagnostic::syntax(message, &key.span)
                        .suggest(other, ["name", "version", "source", "type"]));
                }
            }
        }
        let (source, version) = (text(&map, "source"), text(&map, "version"));
        let name = entry.as_str().map(String::from).or(text(&map, "name")).or(source.clone());
        let name = name.ok_or_else(|| wrong("this collection has no `name`"))?;
        let place = source.clone().filter(|_| is_collection_name(&name)).unwrap_or(name.clone());
        let source = match text(&map, "type").as_deref() {
            Some("git") => Source::git(&place, version),
            None if place.starts_with("git+") || place.starts_with("git@") => {
                Source::git(&place, version)
            }
            Some("file" | "url" | "dir" | "subdirs") => Source::Place(place),
            None | Some("galaxy") => {
                Source::named(&name, version, source).map_err(|error| error.at(&entry.span))?
            }
            Some(_) => return Err(wrong("`type` must be galaxy, git, url, file, dir or subdirs")),
        };
        Ok(Self { source, span: entry.span.clone() })
    }
}

impl Source {
    fn git(address: &str, revision: Option<String>) -> Self {
        let address = address.strip_prefix("git+").unwrap_or(address);
        let (address, after) =
            address.split_once(',').map_or((address, None), |(a, r)| (a, Some(r)));
        let revision = after.map(String::from).or(revision).filter(|revision| revision != "*");
        Self::Git { address: address.to_owned(), revision }
    }

    /// A name with perhaps a range after it, or else a place.
    pub(super) fn named(
        text: &str,
        version: Option<String>,
        server: Option<String>,
    ) -> Result<Self> {
        if text.starts_with("git+") || text.starts_with("git@") {
            return Ok(Self::git(text, version));
        }
        let (name, range) =
            text.split_at(text.find([':', '=', '<', '>', '!']).unwrap_or(text.len()));
        if is_collection_name(name) && !Path::new(text).is_file() {
            let range = Range::parse(version.as_deref().unwrap_or(range.trim_start_matches(':')))?;
            return Ok(Self::Galaxy { name: name.to_owned(), range, server });
        }
        if text.contains("://") || paths::expand_here(text).exists() {
            return Ok(Self::Place(text.to_owned()));
        }
        Err(Diagnostic::invalid(format!(
            "`{text}` is not a collection's name, a path or an address"
        ))
        .hint("a collection's name looks like `community.general`"))
    }
}
