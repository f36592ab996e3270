//! `file.*`.

mod attributes;
mod claims;
mod directory;
mod edits;
mod encoding;
mod lines;
mod managed;
mod patch;
mod places;
mod serialize;
mod source;
mod tidy;

use converge_contract::privacy::Ways;
use converge_contract::{Failure, Result};
use converge_host::read::{Query, Read, StatOf};
use converge_modules::files::ManagedFile;
pub(super) use edits::{text, write_text};
pub(super) use source::{Place, Source, checksum, fetch, inline, rendered};

use super::{State, Verdict, Work};
use crate::tree::Step;

pub(super) const PRIVATE: &str = "The content differs; it is private, and `--diff` shows it";

const OWNER: &str = "user group";
const PLACING: &str = "user group mode makedirs dir_mode show_changes show_diff backup check_cmd create \
    tmp_dir tmp_ext encoding encoding_errors";
const TEMPLATE: &str = "template context defaults";
const SOURCE: &str = "source source_hash source_hash_name skip_verify";
const CONTENT: &str = "contents contents_pillar contents_grains contents_newline contents_delimiter \
    allow_empty replace follow_symlinks keep_source verify_ssl use_etag new_file_diff umask";
const TREE: &str = "dir_mode file_mode clean exclude_pat";
const SOURCES: &str = "source source_hash sources source_hashes";
const NOT_FOUND: &str = "append_if_not_found prepend_if_not_found";

pub const STATES: &[State] = &[
    State::new("file.managed", &[PLACING, TEMPLATE, SOURCE, CONTENT], managed::managed),
    State::new(
        "file.serialize",
        &[PLACING, "dataset dataset_pillar serializer formatter serializer_opts merge_if_exists"],
        serialize::serialize,
    ),
    State::new(
        "file.decode",
        &["encoded_data contents_pillar encoding_type checksum"],
        managed::decode,
    ),
    State::new(
        "file.directory",
        &[
            OWNER,
            TREE,
            "mode makedirs recurse force allow_symlink max_depth children_only backupname follow_symlinks",
        ],
        directory::directory,
    ),
    State::new(
        "file.recurse",
        &[
            OWNER,
            TREE,
            TEMPLATE,
            "source include_pat include_empty keep_symlinks force_symlinks sym_mode replace makedirs \
            show_changes maxdepth merge backup keep_source",
        ],
        directory::recurse,
    ),
    // Trees often choose between `managed` and `absent` and leave the arguments as they are.
    State::new("file.absent", &[PLACING, TEMPLATE, SOURCE, CONTENT, "target"], places::absent),
    State::new(
        "file.symlink",
        &[OWNER, "target force makedirs mode backupname atomic disallow_copy_and_unlink"],
        places::symlink,
    ),
    State::new("file.hardlink", &[OWNER, "target force makedirs dir_mode"], places::hardlink),
    State::new("file.exists", &[], |work| places::expect(work, true)),
    State::new("file.missing", &[], |work| places::expect(work, false)),
    State::new("file.touch", &["makedirs"], places::touch),
    State::new(
        "file.copy",
        &[OWNER, "source force makedirs preserve mode dir_mode subdir"],
        places::copy,
    ),
    State::new("file.rename", &["source force makedirs"], places::rename),
    State::new(
        "file.tidied",
        &["age size matches exclude rmdirs rmlinks full_path_match time_comparison age_size_only \
            age_size_logical_operator"],
        tidy::tidied,
    ),
    State::new("file.patch", &[TEMPLATE, SOURCE, "options strip"], patch::patch),
    State::new(
        "file.replace",
        &[
            NOT_FOUND,
            "pattern repl count flags not_found_content backup show_changes ignore_if_missing \
            bufsize backslash_literal encoding",
        ],
        edits::replace,
    ),
    State::new(
        "file.append",
        &[TEMPLATE, SOURCES, "text makedirs show_changes ignore_whitespace"],
        |work| edits::add(work, true),
    ),
    State::new("file.prepend", &[TEMPLATE, SOURCES, "text makedirs show_changes header"], |work| {
        edits::add(work, false)
    }),
    State::new(
        "file.blockreplace",
        &[
            NOT_FOUND,
            TEMPLATE,
            SOURCES,
            "marker_start marker_end content backup show_changes append_newline insert_before_match \
            insert_after_match",
        ],
        edits::blockreplace,
    ),
    State::new("file.comment", &["regex char backup ignore_missing"], |work| {
        lines::comment(work, true)
    }),
    State::new("file.uncomment", &["regex char backup"], |work| lines::comment(work, false)),
    State::new(
        "file.line",
        &[
            OWNER,
            "content match mode location before after indent backup create show_changes quiet file_mode",
        ],
        lines::line,
    ),
    State::new(
        "file.keyvalue",
        &[
            NOT_FOUND,
            "key value key_values separator uncomment count key_ignore_case value_ignore_case \
            ignore_if_missing show_changes create_if_missing prune",
        ],
        lines::keyvalue,
    ),
];

/// What any of these states asks about its path in order to change it, and to show that.
pub(crate) fn reads_for_change(step: &Step) -> Vec<Read> {
    let (mut reads, path) = (Vec::new(), step.name.as_str());
    if step.module() == "file" && path.starts_with('/') && !path.contains('\0') {
        let folder = StatOf::target(parent(path));
        (ManagedFile::new(path).inspect(), Ways::to(&[path]), folder).list_reads(&mut reads);
    }
    reads
}

pub(crate) fn parent(path: &str) -> &str {
    match path.rsplit_once('/') {
        Some(("", _)) => "/",
        split => split.map_or("", |(parent, _)| parent),
    }
}

/// A `file` step whose name starts with `~` or `~user`, with that home in its place.
pub(crate) fn with_home(work: &Work) -> Result<Option<Step>> {
    let step = work.step;
    let Some(rest) = step.name.strip_prefix('~').filter(|_| step.module() == "file") else {
        return Ok(None);
    };
    let (user, rest) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let user = if user.is_empty() { work.grain("username") } else { user };
    let found = work.read(converge_host::read::FindUser(user.into()))?;
    Ok(found.map(|user| Step { name: format!("{}{rest}", user.home), ..step.clone() }))
}

/// The step's name as a path.
pub(super) fn path<'a>(work: &Work<'a>) -> Result<&'a str> {
    let name = &work.step.name;
    if !name.starts_with('/') {
        return Err(Failure::new(format!("Specified file {name} is not an absolute path")));
    }
    Ok(Some(literal(name)?.trim_end_matches('/')).filter(|path| !path.is_empty()).unwrap_or("/"))
}

/// The modules expand `$HOME` in a path and Salt does not, so they could mean different files.
pub(super) fn literal(path: &str) -> Result<&str> {
    match path
        .split('$')
        .skip(1)
        .any(|rest| rest.starts_with(|c: char| c.is_ascii_uppercase() || "{_".contains(c)))
    {
        true => Err(Failure::new(format!(
            "converge cannot manage `{path}`, which looks as if it held a variable"
        ))),
        false => Ok(path),
    }
}

/// For a state that does not find the file that it needs, which in a dry run may be yet to come.
fn missing(work: &Work, comment: String) -> Verdict {
    match work.is_test && work.is_in_doubt() {
        true => Verdict::pending(format!("{comment}, unless an earlier state sees to that")),
        false => Verdict::failed(comment),
    }
}

/// `may_show` is what [`Work::may_show`] said.
fn diff(work: &Work, old: &[u8], new: &[u8], may_show: bool) -> String {
    match (str::from_utf8(old), str::from_utf8(new)) {
        _ if !work.shows_changes() => "<show_changes=False>".into(),
        _ if !may_show => PRIVATE.into(),
        (Ok(old), Ok(new)) => {
            // Masked first, since a diff cuts a secret of several lines apart.
            let [old, new] = [old, new].map(converge_lang::secrets::mask);
            let lines = similar::TextDiff::configure()
                .timeout(std::time::Duration::from_secs(2))
                .diff_lines(&*old, &*new);
            format!("--- \n+++ \n{}", lines.unified_diff().missing_newline_hint(false))
        }
        _ => "Replace binary file".into(),
    }
}
