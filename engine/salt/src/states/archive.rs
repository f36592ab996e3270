//! `archive.extracted`.

use std::collections::BTreeSet;

use converge_contract::{Failure, Result};
use converge_host::Command;
use converge_host::read::{Probe, StatOf};
use converge_lang::map;

use super::file::{self, Place, Source};
use super::{State, Verdict, Work, cache};

pub const STATES: &[State] = &[State::new(
    "archive.extracted",
    &[
        "source source_hash skip_verify if_missing user group options archive_format enforce_toplevel overwrite \
        source_hash_name source_hash_update clean enforce_ownership_on verify_ssl",
        // These concern only the cache, the output, and the ways to the same end.
        "keep keep_source trim_output use_etag use_cmd_unzip list_options skip_files_list_verify force",
    ],
    extracted,
)];

const LIST: &str = r#"case $(head -c 2 -- "$1") in PK) unzip -Z1 "$1" ;; *) tar -tf "$1" ;; esac"#;

fn extracted(work: &Work) -> Result<Verdict> {
    let (step, folder) = (work.step, file::path(work)?);
    if let Some(Some(_)) = work.read(step.text("if_missing").map(StatOf::target))? {
        return Ok(Verdict::unchanged(format!("Path {} exists", step.required("if_missing")?)));
    }
    let source = Source::require(work, &step.texts("source"))?;
    let would = format!("Archive {} would be extracted to {folder}", source.url);
    let checksum =
        if matches!(source.place, Place::Web) { file::checksum(work, &source.url)? } else { None };
    let Some(archive) = cache::on_host(work, &source, checksum)? else {
        return Ok(Verdict::pending(would));
    };
    let names = names(work, &archive.path)?;
    let stats = work
        .read(Vec::from_iter(names.iter().map(|name| StatOf::path(format!("{folder}/{name}")))))?;
    let is_forced = step.get("if_missing").is_some()
        || step.flag("overwrite", false)
        || (archive.is_new && step.flag("source_hash_update", false));
    if !stats.contains(&None) && !is_forced {
        return Ok(Verdict::unchanged("All files in archive are already present"));
    }
    if step.flag("clean", false) {
        for top in BTreeSet::from_iter(names.iter().filter_map(|name| name.split('/').next())) {
            if !["", ".", ".."].contains(&top) {
                work.change("file", map! { "path" => file::literal(&format!("{folder}/{top}"))?, "state" => "absent" })?;
            }
        }
    }
    let mut arguments = work.pass("user=owner group");
    let mut changes = map! { "extracted_files" => names };
    if work.read(StatOf::target(folder))?.is_none() {
        changes.set("directories_created", vec![format!("{folder}/")]);
        work.change(
            "file",
            [arguments.clone(), map! { "path" => folder, "state" => "directory" }]
                .into_iter()
                .flatten()
                .collect(),
        )?;
    }
    arguments.extend(map! { "src" => archive.path, "dest" => folder, "remote_src" => true, "extra_opts" => options(work)? });
    work.change("unarchive", arguments)?;
    if step.get("user").or(step.get("group")).is_some() {
        changes.set("updated ownership", true);
    }
    if step.get("enforce_ownership_on").is_some() {
        let mut owning = work.pass("enforce_ownership_on=path user=owner group");
        owning.set("recurse", true);
        work.change("file", owning)?;
    }
    Ok(work.changed_quietly(changes, format!("{} extracted to {folder}", source.url), would))
}

/// `options` for tar, whose first word needs no dash.
fn options(work: &Work) -> Result<Vec<String>> {
    let words = converge_lang::shell::split(&work.step.text("options").unwrap_or_default());
    let mut words = words.map_err(|_| work.step.wrong("options", "words as a shell takes them"))?;
    // These letters only name the compression, which is found out anyway.
    words.retain(|word| {
        !word.trim_start_matches('-').chars().all(|letter| "xvzjJaf".contains(letter))
    });
    Ok(words)
}

/// What extracting it would make.
fn names(work: &Work, archive: &str) -> Result<Vec<String>> {
    let output = work.read(Probe(Command::script(LIST).arg(archive)))?;
    let listing = output.require(format_args!("list `{archive}`"))?.stdout_text();
    let options = options(work)?.join("=");
    let stripped = options
        .split('=')
        .skip_while(|word| !word.starts_with("--strip"))
        .nth(1)
        .and_then(|count| count.parse().ok());
    let paths = listing
        .lines()
        .filter_map(|line| line.splitn(stripped.unwrap_or(0) + 1, '/').nth(stripped.unwrap_or(0)));
    let paths: Vec<_> =
        paths.map(|path| path.trim_start_matches("./")).filter(|path| !path.is_empty()).collect();
    let tops =
        BTreeSet::from_iter(paths.iter().map(|path| path.split_once('/').map(|(top, _)| top)));
    if work.step.flag("enforce_toplevel", true) && (tops.len() > 1 || tops.contains(&None)) {
        return Err(Failure::new(
            "Archive does not have a single top-level directory. To allow this, set 'enforce_toplevel' to False",
        ));
    }
    Ok(paths.iter().map(|path| path.trim_end_matches('/').to_owned()).collect())
}
