//! The last pull on this machine, for a bare `converge pull` and for `converge salt --local`.

use std::path::PathBuf;

use converge_lang::source::{decode, read_bytes};
use converge_lang::{Diagnostic, Result, Value, json, map};
use converge_project::files::write_atomically;

use super::{Content, PullJob, Tree};

const VERSION: i128 = 1;

pub struct Memory {
    /// Those after `converge pull`.
    pub words: Vec<String>,
    /// If it was a state tree.
    pub tree: Option<Tree>,
}

fn path() -> PathBuf {
    super::pull_folder().join("last.json")
}

impl Memory {
    pub fn recall() -> Result<Option<Self>> {
        let path = path();
        if !path.exists() {
            return Ok(None);
        }
        let stored = json::parse(&decode(&path, &read_bytes(&path)?)?).unwrap_or_default();
        if stored.get("version").and_then(Value::as_int) != Some(VERSION) {
            let error = Diagnostic::invalid(format!(
                "`{}` is damaged, or from a newer converge",
                path.display()
            ));
            return Err(error.hint("pull once with the repository's URL"));
        }
        let text = |name| stored.get(name).and_then(Value::as_str).map(String::from);
        let words =
            stored.get("words").into_iter().flat_map(Value::one_or_many).map(Value::to_string);
        let tree = text("file_root").map(|file_root| Tree {
            file_root,
            pillar_root: text("pillar_root"),
            id: text("id"),
        });
        Ok(Some(Self { words: words.collect(), tree }))
    }
}

/// A secret that was given for one pull is not stored, and then nothing is remembered.
pub(super) fn keep(job: &PullJob, identity: Vec<String>, content: &Content) -> Result<()> {
    let path = path();
    if job.purge || job.has_inline_secrets() {
        return match std::fs::remove_file(&path) {
            Err(error) if path.exists() => Err(Diagnostic::io("remove", &path, &error)),
            _ => Ok(()),
        };
    }
    let passed = ["verbose", "diff", "no-diff"]
        .iter()
        .fold(job.passed.clone(), |rest, name| rest.without(name));
    let lasting =
        PullJob { only_if_changed: false, sleep: None, clean: false, passed, ..job.clone() };
    let mut stored = map! { "version" => VERSION, "words" => lasting.words(identity) };
    if let Content::States(Tree { file_root, pillar_root, id }) = content {
        let absolute = |root: &String| {
            converge_project::paths::from_argument(root).to_string_lossy().into_owned()
        };
        stored.extend(map! {
            "file_root" => absolute(file_root),
            "pillar_root" => pillar_root.as_ref().map(absolute),
            "id" => id.clone(),
        });
    }
    let folder = super::pull_folder();
    std::fs::create_dir_all(&folder).map_err(|error| Diagnostic::io("make", &folder, &error))?;
    write_atomically(&path, json::dump(&stored.into(), &json::Style::default()).as_bytes())
}
