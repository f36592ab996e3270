//! `--extra-vars`, in its three forms.

use converge_lang::arguments::{self, FreeForm};
use converge_lang::{
    Diagnostic, Kind, NodeMap, Result, SourceFile, Span, Warnings, map, secrets, yaml,
};

use crate::{Files, Settings, paths};

pub fn parse(given: &[String], files: &Files, settings: &Settings) -> Result<NodeMap> {
    let behaviour = settings.hash_behaviour;
    let mut all = NodeMap::new();
    for text in given.iter().filter(|text| !text.trim().is_empty()) {
        behaviour.lay(&mut all, &parse_one(text, files)?);
    }
    // Semaphore and CI jobs pass their secrets this way, with nothing to mark them.
    for (name, value) in all.entries().filter(|(_, value)| value.is_literal()) {
        secrets::hide_by_names(&map! { name.unrendered() => value.unrendered() }.into());
    }
    Ok(all)
}

fn parse_one(text: &str, files: &Files) -> Result<NodeMap> {
    if let Some(path) = text.strip_prefix('@') {
        return Ok(NodeMap::clone(&*files.vars(&paths::from_argument(path))?));
    }
    parse_inline(text, files.warnings())
}

/// JSON, or `key=value` words.
pub fn parse_inline(text: &str, warnings: &Warnings) -> Result<NodeMap> {
    // Secrets are often passed this way, so errors do not quote the text.
    let source = SourceFile::new("--extra-vars", text);
    source.forbid_quoting();
    if text.trim_start().starts_with(['{', '[']) {
        return Ok(NodeMap::clone(&*yaml::parse(&source, warnings)?.expect_map("`--extra-vars`")?));
    }
    let parsed = arguments::parse(text, &Span::new(&source, 0..text.len()), FreeForm::Words)?;
    if parsed.rest.is_some() {
        let problem =
            Diagnostic::new(Kind::Usage, "`--extra-vars` has words that are not `key=value`");
        if text.starts_with(['/', '.']) {
            return Err(problem.hint("to read a file, put `@` before its path"));
        }
        warnings.warn(
            problem.hint(
                "they are left out; quote a value that has spaces, and put `@` before a file",
            ),
        );
    }
    Ok(parsed.named)
}
