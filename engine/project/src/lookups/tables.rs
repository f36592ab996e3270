//! Lookups of one entry in an INI, properties or CSV file.

use std::sync::Arc;

use converge_lang::regex::{Flags, Regex};
use converge_lang::{Result, SourceFile, Value, secrets};

use super::Call;
use crate::ini::{Dialect, INHERITED, Ini};

pub const INI_OPTIONS: &str =
    "allow_no_value allow_none case_sensitive default encoding file interpolation re section type";

/// As deep as Python's `configparser` follows `%(name)s`.
const MAX_INTERPOLATION_DEPTH: usize = 10;

pub fn ini(call: &Call) -> Result<Vec<Value>> {
    let (mut found, terms, mut call) = (Vec::new(), call.texts()?, call.clone());
    for term in terms {
        let key = call.absorb(term)?;
        found.extend(Section::read(&call)?.values(&key)?);
    }
    Ok(found)
}

struct Section<'a> {
    call: &'a Call<'a>,
    file: Arc<SourceFile>,
    ini: Ini,
    name: String,
    case_sensitive: bool,
}

impl<'a> Section<'a> {
    fn read(call: &'a Call) -> Result<Self> {
        let first_section = match call.text("type").as_deref() {
            Some("properties") => Some("java_properties"),
            Some("ini") | None => None,
            Some(_) => return Err(call.error("needs `ini` or `properties` for `type`")),
        };
        let case_sensitive = call.flag("case_sensitive", false)?;
        let bare_keys = call.flag("allow_no_value", call.flag("allow_none", false)?)?;
        let dialect = Dialect { inline_comments: false, case_sensitive, bare_keys, first_section };
        let file = read(call, "ansible.ini")?;
        let ini = Ini::parse(&file, dialect)?;
        let name = first_section.map(String::from).or(call.text("section"));
        let name = name.unwrap_or_else(|| "global".into());
        if name != INHERITED && !ini.sections.contains_key(&name) {
            let error = call.error(format!("found no section `{name}`"));
            return Err(error.suggest(&name, ini.sections.keys()));
        }
        Ok(Self { call, file, ini, name, case_sensitive })
    }

    fn values(&self, key: &str) -> Result<Vec<Value>> {
        let mut keys = indexmap::IndexSet::new();
        if self.call.flag("re", false)? {
            let pattern = Regex::new(key, Flags::default())?;
            let sections = [INHERITED, &self.name].map(|name| self.ini.sections.get(name));
            for key in sections.into_iter().flatten().flat_map(|section| section.keys()) {
                keys.extend(pattern.match_start(key)?.map(|_| key.as_str()));
            }
        } else if self.entry(key).is_some() {
            keys.insert(key);
        } else {
            let default = self.call.options.get("default").cloned().unwrap_or_else(|| "".into());
            return Ok(if default.is_null() { vec![] } else { vec![default] });
        }
        let texts = keys.into_iter().filter_map(|key| self.entry(key)?);
        texts.map(|text| Ok(taken_from(&self.file, &self.interpolate(text, 0)?))).collect()
    }

    fn entry(&self, key: &str) -> Option<Option<&str>> {
        let key = if self.case_sensitive { key.into() } else { key.to_lowercase() };
        self.ini.get(&self.name, &key).map(|entry| entry.value.as_deref())
    }

    fn interpolate(&self, mut text: &str, depth: usize) -> Result<String> {
        let mut result = String::new();
        let is_on = self.call.flag("interpolation", true)?;
        while let Some((before, after)) = text.split_once('%').filter(|_| is_on) {
            result.push_str(before);
            if let Some(rest) = after.strip_prefix('%') {
                result.push('%');
                text = rest;
                continue;
            }
            let reference = after.strip_prefix('(').and_then(|inner| inner.split_once(")s"));
            let found = reference.and_then(|(key, rest)| Some((self.entry(key)??, rest)));
            let (value, rest) =
                found.filter(|_| depth < MAX_INTERPOLATION_DEPTH).ok_or_else(|| {
                    (self
                        .call
                        .error("found a `%` that is neither `%%` nor another key's `%(name)s`"))
                    .hint("to take values as they are, add `interpolation=false`")
                })?;
            result.push_str(&self.interpolate(value, depth + 1)?);
            text = rest;
        }
        Ok(result + text)
    }
}

pub fn csvfile(call: &Call) -> Result<Vec<Value>> {
    let (mut found, terms, mut call) = (Vec::new(), call.texts()?, call.clone());
    if terms.is_empty() {
        return Err(call.error("needs a key to search for"));
    }
    for term in terms {
        let key = call.absorb(term)?;
        match cell(&call, &key)?.or_else(|| call.given("default").cloned()) {
            Some(Value::List(items)) => found.extend(items.iter().cloned()),
            value => found.extend(value),
        }
    }
    Ok(found)
}

fn cell(call: &Call, key: &str) -> Result<Option<Value>> {
    let delimiter = match call.text("delimiter").as_deref().map(str::as_bytes) {
        None | Some(b"TAB" | b"\\t") => b'\t',
        Some([byte]) => *byte,
        Some(_) => return Err(call.error("needs one ASCII character, or `TAB`, for `delimiter`")),
    };
    let (wanted, key_column) = (call.number("col")?.unwrap_or(1), call.number("keycol")?);
    let file = read(call, "ansible.csv")?;
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true).delimiter(delimiter);
    for row in reader.from_reader(file.text().as_bytes()).records() {
        let row = row.map_err(|error| call.error(format!("cannot read its file: {error}")))?;
        let column = |at: isize| {
            let index = if at < 0 { row.len() } else { 0 }.checked_add_signed(at);
            index.and_then(|index| row.get(index)).ok_or_else(|| {
                let line = row.position().map_or(0, csv::Position::line);
                call.error(format!("found no column {at} in line {line} of its file"))
            })
        };
        if column(key_column.unwrap_or(0))? == key {
            return Ok(Some(taken_from(&file, column(wanted)?)));
        }
    }
    Ok(None)
}

/// The `file` option's file, in the `encoding` option's encoding.
fn read(call: &Call, default: &str) -> Result<Arc<SourceFile>> {
    let path = call.drawing_on(call.find_file(call.text("file").as_deref().unwrap_or(default))?);
    let Some(name) = call.text("encoding") else { return call.here.files.source(&path) };
    let labels = [name.replace('_', "-"), name.replace(['_', '-'], ""), name.replace("-sig", "")];
    let encoding = labels.iter().find_map(|name| encoding_rs::Encoding::for_label(name.as_bytes()));
    let encoding = encoding.ok_or_else(|| call.error(format!("knows no encoding `{name}`")))?;
    let text = encoding.decode(&call.here.files.read(&path)?).0.into_owned();
    let is_secret = call.here.files.is_encrypted(&path)?;
    Ok(if is_secret { SourceFile::secret(&path, text) } else { SourceFile::new(&path, text) })
}

/// What is taken out of an encrypted file is a secret by itself.
fn taken_from(file: &SourceFile, text: &str) -> Value {
    if file.is_secret() {
        secrets::hide(text);
    }
    text.into()
}
