//! The names whose host keys may be trusted at first sight.

use std::os::unix::fs::MetadataExt;
use std::path::Path;

use converge_lang::regex::fnmatch;
use converge_lang::{Diagnostic, Result, SourceFile, Span, source};

const WRITABLE_BY_OTHERS: u32 = 0o022;
const STICKY: u32 = 0o1000;

#[derive(Default)]
pub struct AllowList(Vec<String>);

impl AllowList {
    pub fn read(path: &Path) -> Result<Self> {
        check_is_guarded(path)?;
        let file = SourceFile::new(path, source::decode(path, &source::read_bytes(path)?)?);
        let (mut patterns, mut start) = (Vec::new(), 0);
        for line in file.text().split_inclusive('\n') {
            let pattern = line.split('#').next().unwrap_or_default().trim();
            let span = Span::new(&file, start..start + line.trim_end().len());
            start += line.len();
            if !pattern.is_empty() {
                check_pattern(pattern).map_err(|error| error.at(&span))?;
                patterns.push(pattern.to_lowercase());
            }
        }
        Ok(Self(patterns))
    }

    pub fn allows(&self, name: &str) -> bool {
        self.0.iter().any(|pattern| fnmatch(pattern, &name.to_lowercase()))
    }
}

fn check_pattern(pattern: &str) -> Result<()> {
    if let Some(odd) = pattern.chars().find(|c| !c.is_alphanumeric() && !"._-:*?".contains(*c)) {
        return Err(Diagnostic::invalid(format!(
            "`{odd}` cannot be part of a name in an allow-list"
        ))
        .hint("write one name a line, with `*` and `?` as wildcards"));
    }
    if !pattern.contains(char::is_alphanumeric) {
        return Err(Diagnostic::invalid(format!(
            "`{pattern}` would trust any machine that answers"
        ))
        .hint("name the machines that you expect, as in `web-*.example`"));
    }
    Ok(())
}

/// Whoever can write a folder above it can replace it, so those count too, on both sides of a link.
fn check_is_guarded(path: &Path) -> Result<()> {
    let real = path.canonicalize().map_err(|error| Diagnostic::io("read", path, &error))?;
    for place in real.ancestors().chain(path.ancestors()) {
        let about = place.metadata().map_err(|error| Diagnostic::io("read", place, &error))?;
        let is_open = about.mode() & WRITABLE_BY_OTHERS != 0
            && !(about.is_dir() && about.mode() & STICKY != 0);
        let remedy = match [0, rustix::process::geteuid().as_raw()].contains(&about.uid()) {
            false => format!("`{}` must belong to you or to root", place.display()),
            true if is_open => format!("run `chmod go-w {}`", place.display()),
            true => continue,
        };
        let message = format!("others can change the allow-list `{}`", path.display());
        return Err(Diagnostic::invalid(message).hint(remedy));
    }
    Ok(())
}
