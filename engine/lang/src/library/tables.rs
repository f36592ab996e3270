//! CSV and INI, in the dialects of Python's standard library.

use indexmap::IndexMap;

use super::{Arguments, Filter, input};
use crate::{Diagnostic, Map, Result, Value};

pub(super) const FILTERS: &[(&str, Filter)] = &[
    ("community.general.from_csv", from_csv),
    ("community.general.from_ini", from_ini),
    ("community.general.to_ini", to_ini),
];

/// The section whose entries every other section inherits.
const DEFAULTS: &str = "DEFAULT";

type Sections = IndexMap<String, IndexMap<String, String>>;

fn from_csv(value: Value, arguments: Arguments) -> Result<Value> {
    let [dialect, names, delimiter, skip_spaces, strict] =
        arguments.bind(["dialect", "fieldnames", "delimiter", "skipinitialspace", "strict"])?;
    let dialects = [("excel", ","), ("excel-tab", "\t"), ("unix", ",")];
    let usual = input::choose("dialect", &dialect.text_or("excel")?, &dialects)?;
    let delimiter = (delimiter.text_or(usual)?.parse())
        .map_err(|_| Diagnostic::invalid("the delimiter must be one character"))?;
    let csv = Csv { delimiter, skip_spaces: skip_spaces.flag(false), strict: strict.flag(false) };
    let rows = csv.rows(input::text(&value)?.trim_start_matches('\u{feff}'));
    let mut rows = rows.map_err(|error| error.led_by("Unable to process file"))?.into_iter();
    let names = match names.given() {
        Some(names) => input::items(names)?,
        None => rows.next().into_iter().flatten().map(Value::from).collect(),
    };
    let record = |row: Vec<String>| {
        let mut fields = row.into_iter();
        let mut record: Map = names.iter().map(|name| (name.clone(), fields.next())).collect();
        if fields.len() > 0 {
            record.set(Value::Null, Value::from_iter(fields));
        }
        record
    };
    Ok(rows.map(record).collect())
}

pub struct Csv {
    pub delimiter: char,
    /// Whether spaces at the start of a field are dropped.
    pub skip_spaces: bool,
    /// Whether a misplaced quotation mark is an error.
    pub strict: bool,
}

impl Csv {
    /// The fields of each line that is not empty.
    pub fn rows(&self, mut text: &str) -> Result<Vec<Vec<String>>> {
        let mut rows = Vec::new();
        loop {
            text = text.trim_start_matches(['\r', '\n']);
            if text.is_empty() {
                return Ok(rows);
            }
            let mut row = vec![self.field(&mut text)?];
            while let Some(after) = text.strip_prefix(self.delimiter) {
                text = after;
                row.push(self.field(&mut text)?);
            }
            rows.push(row);
        }
    }

    fn field(&self, rest: &mut &str) -> Result<String> {
        if self.skip_spaces {
            *rest = rest.trim_start_matches(' ');
        }
        // Two quoted runs in a row stand for a quotation mark between them.
        let (mut quoted, mut is_closed) = (Vec::new(), true);
        while let Some(after) = rest.strip_prefix('"') {
            let run;
            is_closed = after.contains('"');
            (run, *rest) = after.split_once('"').unwrap_or((after, ""));
            quoted.push(run);
        }
        let plain;
        (plain, *rest) =
            rest.split_at(rest.find([self.delimiter, '\r', '\n']).unwrap_or(rest.len()));
        if self.strict && !quoted.is_empty() && !(is_closed && plain.is_empty()) {
            return Err(Diagnostic::invalid("a quoted field does not end with its quotation mark"));
        }
        Ok(quoted.join("\"") + plain)
    }
}

fn from_ini(value: Value, arguments: Arguments) -> Result<Value> {
    let [delimiters] = arguments.bind(["delimiters"])?;
    let delimiters = input::items(&delimiters.given().cloned().unwrap_or("=:".into()))?;
    let delimiters = delimiters.iter().map(input::text).collect::<Result<Vec<_>>>()?;
    let sections = read_ini(input::text(&value)?, &delimiters)
        .map_err(|error| error.led_by("from_ini failed to parse given string"))?;
    let defaults = sections.get(DEFAULTS).cloned().unwrap_or_default();
    let section = |own: IndexMap<String, String>| {
        let entries = defaults.clone().into_iter().chain(own);
        entries.map(|(key, text)| (key, text.trim_end().to_owned())).collect::<Map>()
    };
    let mut result: Map = sections.into_iter().map(|(name, own)| (name, section(own))).collect();
    if let Some(defaults) = result.take(DEFAULTS).filter(Value::is_truthy) {
        result.set(DEFAULTS, defaults);
    }
    Ok(result.into())
}

/// A line that is indented further than its key continues that key's value.
fn read_ini(text: &str, delimiters: &[&str]) -> Result<Sections> {
    let mut sections = Sections::new();
    let mut key_indent = 0;
    for (line, number) in text.lines().zip(1..) {
        let (content, indent) = (line.trim(), line.len() - line.trim_start().len());
        let error = |what| Diagnostic::invalid(format!("line {number} of the INI text {what}"));
        let open_value = sections.last_mut().and_then(|(_, entries)| entries.last_mut());
        match open_value {
            _ if content.starts_with(['#', ';']) => {}
            Some((_, value)) if content.is_empty() || indent > key_indent => {
                value.extend(["\n", content])
            }
            _ if content.is_empty() => {}
            _ => {
                key_indent = indent;
                add_line(&mut sections, content, delimiters).map_err(error)?;
            }
        }
    }
    Ok(sections)
}

fn add_line(sections: &mut Sections, line: &str, delimiters: &[&str]) -> Result<(), &'static str> {
    if let Some((name, _)) = line.strip_prefix('[').and_then(|rest| rest.rsplit_once(']')) {
        let repeated = sections.insert(name.to_owned(), IndexMap::new());
        return repeated.map_or(Ok(()), |_| Err("repeats a section"));
    }
    let (_, entries) = sections
        .last_mut()
        .ok_or("stands before any section (File contains no section headers)")?;
    let splits = delimiters.iter().filter_map(|delimiter| line.split_once(delimiter));
    let first = splits.min_by_key(|(key, _)| key.len()).filter(|(key, _)| !key.is_empty());
    let (key, value) = first.ok_or("is not a key with a value")?;
    let repeated = entries.insert(key.trim_end().to_owned(), value.trim_start().to_owned());
    repeated.map_or(Ok(()), |_| Err("repeats a key"))
}

fn to_ini(value: Value, arguments: Arguments) -> Result<Value> {
    let [is_tight] = arguments.bind(["no_extra_spaces"])?;
    let equals = if is_tight.flag(false) { "=" } else { " = " };
    let mut sections: Vec<_> = input::mapping(&value)?.iter().collect();
    if sections.is_empty() {
        return Err(Diagnostic::invalid("there is no section to write"));
    }
    sections.sort_by_key(|(name, _)| name.as_str() != Some(DEFAULTS));
    let mut blocks = Vec::new();
    for (name, entries) in sections {
        let mut block = format!("[{name}]\n");
        for (key, value) in input::mapping(entries)? {
            if value.is_null() {
                return Err(Diagnostic::invalid(format!("`{key}` has no value")));
            }
            block += &format!("{key}{equals}{}\n", value.to_string().replace('\n', "\n\t"));
        }
        blocks.push(block);
    }
    Ok(blocks.join("\n").into())
}
