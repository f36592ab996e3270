//! Where settings are written: `ansible.cfg` and the environment.

use std::collections::{HashMap, HashSet};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use converge_lang::{Diagnostic, Result, SourceFile, Span, Value, Warnings, source};

use super::DECLARATIONS;
use super::kinds::Written;
use super::others::{FIXED, HARMLESS_KEYS, is_harmless};
use crate::ini::{self, Dialect, Ini};
use crate::paths;

/// The file that Ansible would read.
pub(super) fn find_config(
    cwd: &Path,
    env: &HashMap<String, String>,
    warnings: &Warnings,
) -> Option<PathBuf> {
    let expand = |text: &str| paths::absolute(cwd, paths::expand(text, &|n| env.get(n).cloned()));
    let named = env.get("ANSIBLE_CONFIG").map(|text| expand(text));
    let named = named.map(|path| if path.is_dir() { path.join("ansible.cfg") } else { path });
    if let Some(path) = named.filter(|path| path.is_file()) {
        return Some(path);
    }
    let here = cwd.join("ansible.cfg");
    if here.is_file() {
        // Anyone could have planted it, and it can name programs to run.
        if cwd.metadata().is_ok_and(|about| about.permissions().mode() & 0o002 == 0) {
            return Some(here);
        }
        warnings.warn(
            Diagnostic::invalid("`ansible.cfg` is ignored, since anyone can write to this folder")
                .hint("run `chmod o-w .`, or name the file in `ANSIBLE_CONFIG`"),
        );
    }
    ["~/.ansible.cfg", "/etc/ansible/ansible.cfg"].map(expand).into_iter().find(|p| p.is_file())
}

pub(super) fn read_config(path: &Path) -> Result<Ini> {
    let file = SourceFile::new(path, source::decode(path, &source::read_bytes(path)?)?);
    Ini::parse(&file, Dialect { inline_comments: true, ..Dialect::default() })
}

/// Answers for keys and variables, and remembers which were asked for.
pub(super) struct Sources<'a> {
    pub ini: &'a Ini,
    pub config_folder: &'a Path,
    pub cwd: &'a Path,
    pub env: &'a HashMap<String, String>,
    pub warnings: &'a Warnings,
    pub asked: HashSet<String>,
}

impl<'a> Sources<'a> {
    /// The last of the space-separated keys and variables that is set.
    pub fn find<'s>(&mut self, sources: &'s str) -> Option<Written<'s>>
    where
        'a: 's,
    {
        self.asked.extend(sources.split_whitespace().map(str::to_owned));
        sources.split_whitespace().rev().find_map(|source| match source.rsplit_once('.') {
            Some((section, key)) => {
                let entry = self.ini.get(section, key)?;
                let written = self.written(key, entry.value.as_deref()?);
                Some(Written { span: entry.span.clone(), base: self.config_folder, ..written })
            }
            None => Some(self.written(source, self.env.get(source)?)),
        })
    }

    pub fn written<'s>(&self, source: &'s str, text: &'s str) -> Written<'s>
    where
        'a: 's,
    {
        let Self { cwd, env, warnings, .. } = *self;
        Written { text, source, span: Span::default(), base: cwd, cwd, env, warnings }
    }

    /// Refuses a setting that asks for what converge cannot do.
    pub fn check_fixed(&mut self) -> Result<()> {
        for (sources, accepted) in FIXED {
            let Some(written) = self.find(sources) else { continue };
            let flag = |text: &str| Value::from(text).to_flag();
            let same = |a: &str, b: &str| a == b || (flag(a).is_some() && flag(a) == flag(b));
            if !written.items().all(|item| accepted.split(' ').any(|ok| same(item, ok))) {
                let message = format!("this value of `{}` is not supported", written.source);
                return Err(Diagnostic::invalid(message).at(&written.span).hint(match *accepted {
                    "" => "remove the setting".to_owned(),
                    _ => format!("remove the setting, or use `{}`", accepted.replace(' ', "`, `")),
                }));
            }
        }
        Ok(())
    }

    /// Of all that nobody asked for, warns about each unknown key and returns the harmless ones.
    pub fn sort_out_the_rest(&self) -> Vec<String> {
        let mut harmless = Vec::new();
        for (section, keys) in self.ini.sections.iter().filter(|(name, _)| *name != ini::INHERITED)
        {
            for (key, entry) in keys {
                let source = format!("{section}.{key}");
                if self.asked.contains(&source) {
                    continue;
                }
                if !is_harmless(&source) && !section.starts_with("galaxy_server.") {
                    self.warnings.warn(unknown_key(section, key).at(&entry.span));
                } else if !harmless.contains(&key.as_str()) {
                    harmless.push(key.as_str());
                }
            }
        }
        let mut variables: Vec<_> = self.env.keys().map(String::as_str).collect();
        variables.retain(|name| name.starts_with("ANSIBLE_") && !self.asked.contains(*name));
        variables.sort_unstable();
        harmless.extend(variables.into_iter().filter(|name| is_harmless(name)));
        harmless.into_iter().map(String::from).collect()
    }
}

fn unknown_key(section: &str, key: &str) -> Diagnostic {
    let declared = DECLARATIONS.iter().map(|setting| setting.sources);
    let sources = declared.chain(FIXED.iter().map(|fixed| fixed.0)).flat_map(str::split_whitespace);
    let harmless = HARMLESS_KEYS.iter();
    let known: Vec<_> = (sources.filter_map(|source| source.rsplit_once('.')))
        .chain(harmless.flat_map(|(section, keys)| keys.split(' ').map(move |key| (*section, key))))
        .collect();
    let warning = Diagnostic::invalid(format!("`{key}` is not a setting of `[{section}]`"));
    match known.iter().find(|(_, known)| *known == key) {
        Some((home, _)) => warning.hint(format!("it is ignored here, and belongs in `[{home}]`")),
        None => warning.suggest(key, known.iter().map(|(_, key)| key)),
    }
}
