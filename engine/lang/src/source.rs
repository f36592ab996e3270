//! Source texts, and positions within them.

use std::collections::BTreeSet;
use std::fmt;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use crate::{Diagnostic, Kind, Result, utf8};

/// Of a file that is held in memory, and of one that is also parsed.
const LARGEST_FILE: usize = 256 << 20;
const LARGEST_TEXT: usize = 16 << 20;

/// A text that the user wrote: a file, or a command-line argument under a descriptive name.
pub struct SourceFile {
    path: PathBuf,
    text: String,
    secret: bool,
    /// The parts that diagnostics do not quote.
    unquoted: Mutex<BTreeSet<(usize, usize)>>,
}

impl SourceFile {
    pub fn new(path: impl Into<PathBuf>, text: impl Into<String>) -> Arc<Self> {
        Self::of(path.into(), text.into(), false)
    }

    /// A decrypted text. It is never quoted, and what its templates give is secret too.
    pub fn secret(path: impl Into<PathBuf>, text: impl Into<String>) -> Arc<Self> {
        Self::of(path.into(), text.into(), true)
    }

    fn of(path: PathBuf, text: String, secret: bool) -> Arc<Self> {
        Arc::new(Self { path, text, secret, unquoted: Mutex::default() })
    }

    /// From now on diagnostics give positions in it, but do not quote it.
    pub fn forbid_quoting(&self) {
        self.unquoted.lock().insert((0, self.text.len()));
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn is_secret(&self) -> bool {
        self.secret
    }
}

impl fmt::Debug for SourceFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.fmt(f)
    }
}

/// Reads a file on the controller, with an error that names it.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| {
        // Growing by doubling would take twice the limit, and as much again for the earlier copies.
        if (&file).take(LARGEST_TEXT as u64).read_to_end(&mut bytes)? == LARGEST_TEXT {
            let rest = LARGEST_FILE + 1 - LARGEST_TEXT;
            bytes.try_reserve_exact(rest)?;
            file.take(rest as u64).read_to_end(&mut bytes)?;
        }
        Ok(bytes.len())
    });
    match read.map_err(|error| Diagnostic::io("read", path, &error))? {
        ..=LARGEST_FILE => Ok(bytes),
        _ => Err(too_large(path, LARGEST_FILE)),
    }
}

fn too_large(path: &Path, limit: usize) -> Diagnostic {
    Diagnostic::invalid(format!("`{}` is larger than {} MiB", path.display(), limit >> 20))
        .hint("split it; only `copy`, `fetch` and the like take files of any size")
}

/// Decodes a file as editors save it: UTF-8, or UTF-16 behind a byte-order mark.
pub fn decode(path: &Path, bytes: &[u8]) -> Result<String> {
    if bytes.len() > LARGEST_TEXT {
        return Err(too_large(path, LARGEST_TEXT));
    }
    let (encoding, mark) = encoding_rs::Encoding::for_bom(bytes).unwrap_or((encoding_rs::UTF_8, 0));
    let body = &bytes[mark..];
    if let Some(text) = encoding.decode_without_bom_handling_and_without_replacement(body) {
        return Ok(text.into_owned());
    }
    let lossy = encoding.decode_without_bom_handling(body).0;
    let start = lossy.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
    let span = Span::new(&SourceFile::new(path, lossy), start..start + 1);
    Err(Diagnostic::new(Kind::Syntax, format!("the file is not valid {}", encoding.name()))
        .at(&span)
        .hint("save the file as UTF-8"))
}

/// Decodes a template, which passes on all that it holds: a mark, and bytes that are not UTF-8.
pub fn decode_template(path: &Path, bytes: &[u8]) -> Result<String> {
    let is_utf16 = matches!(bytes, [0xfe, 0xff, ..] | [0xff, 0xfe, ..]);
    if is_utf16 || bytes.len() > LARGEST_TEXT {
        return decode(path, bytes);
    }
    Ok(utf8::decode(bytes).into_owned())
}

/// A range of bytes in a source. The default is "nowhere", for values made at run time.
#[derive(Clone, Default)]
pub struct Span {
    file: Option<Arc<SourceFile>>,
    start: u32,
    end: u32,
}

impl Span {
    /// The range is moved onto character boundaries within the text, so it is safe to slice with.
    pub fn new(file: &Arc<SourceFile>, range: Range<usize>) -> Self {
        let start = file.text.floor_char_boundary(range.start);
        let end = file.text.ceil_char_boundary(range.end.clamp(start, file.text.len()));
        let narrow = |offset: usize| u32::try_from(offset).unwrap_or(0);
        Self { file: Some(file.clone()), start: narrow(start), end: narrow(end) }
    }

    pub fn file(&self) -> Option<&Arc<SourceFile>> {
        self.file.as_ref()
    }

    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// From now on diagnostics do not quote the lines that it touches.
    pub fn forbid_quoting(&self) {
        if let Some(file) = &self.file {
            let Range { start, end } = self.range();
            let text = file.text.get(start..end).unwrap_or_default();
            file.unquoted.lock().insert((start, start + text.trim_end().len()));
        }
    }

    /// Whether a diagnostic may show the line on which it starts.
    pub fn may_be_quoted(&self) -> bool {
        let Some(file) = self.file.as_ref().filter(|file| !file.secret) else { return false };
        let Some((before, after)) = file.text.split_at_checked(self.range().start) else {
            return false;
        };
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let line_end = before.len() + after.find('\n').unwrap_or(after.len());
        !file.unquoted.lock().iter().any(|(start, end)| *start <= line_end && *end >= line_start)
    }

    /// The line and column of the start, both counted from 1.
    pub fn line_and_column(&self) -> Option<(usize, usize)> {
        let before = self.file.as_ref()?.text.get(..self.start as usize)?;
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        Some((before.matches('\n').count() + 1, before[line_start..].chars().count() + 1))
    }

    /// The first occurrence of `word` in this span, or the whole span if it has none.
    #[must_use]
    pub fn narrowed_to(&self, word: &str) -> Span {
        let found = self.file.as_ref().and_then(|file| {
            let start = self.start as usize + file.text.get(self.range())?.find(word)?;
            Some(Span::new(file, start..start + word.len()))
        });
        found.unwrap_or_else(|| self.clone())
    }
}

/// `path:line:column`, or nothing for a span that is nowhere.
impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line_and_column()) {
            (Some(file), Some((line, column))) => {
                write!(f, "{}:{line}:{column}", file.path.display())
            }
            _ => Ok(()),
        }
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
