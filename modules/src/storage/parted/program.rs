//! Running `parted`, and reading what its `print` says.

use converge_host::{Command, HostError, Output};

use crate::prelude::*;

/// ARGUMENT...: in the C locale parted can neither print nor set a name that is not ASCII.
const PARTED: &str = r#"PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin
export LC_ALL=C.UTF-8 LANGUAGE=C
[ "$1" != --fix ] || parted --help | grep -q -e --fix || shift
exec parted --script --machine "$@""#;

/// The device must not look like an option.
pub fn print(device: &str, unit: &str) -> Command {
    Command::script(PARTED).args([device, "unit", unit, "print"])
}

/// `--fix`, where parted knows it, lets a GPT use the room that its disk has gained.
pub fn change(device: &str, alignment: Option<String>, words: &[String]) -> Command {
    let command = Command::script(PARTED).arg("--fix").option("--align", alignment);
    command.args([device, "--"]).args(words)
}

/// parted splits each of its arguments into words again, and would take those for commands.
pub fn check_word(parameter: &str, word: &str) -> Result<()> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_-+()".contains(c);
    if word.starts_with(|c: char| c.is_ascii_alphabetic()) && word.chars().all(is_allowed) {
        return Ok(());
    }
    Err(Failure::new(format!("`{parameter}` cannot hold {word:?}")))
}

/// The name as one of parted's words.
pub fn quote(name: &str) -> Result<String> {
    let is_plain = !name.contains(|c: char| c == '\\' || c.is_control());
    match ['"', '\''].into_iter().find(|mark| is_plain && !name.contains(*mark)) {
        Some(mark) => Ok(format!("{mark}{name}{mark}")),
        None => Err(Failure::new(format!("parted cannot give a partition the name {name:?}"))),
    }
}

/// What `print` says, with sizes as they are printed.
pub struct Printed {
    pub path: String,
    pub size: String,
    pub logical_block: u64,
    pub physical_block: u64,
    /// `unknown` if there is none, and `loop` for a file system on the whole device.
    pub table: String,
    pub model: String,
    /// Cylinders, heads, sectors and a cylinder's size, if the unit is made of those.
    pub geometry: Option<Vec<String>>,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub number: u32,
    pub begin: String,
    pub end: String,
    /// `None` with the unit `chs`.
    pub size: Option<String>,
    pub file_system: String,
    pub name: String,
    pub flags: Vec<String>,
}

impl Printed {
    pub fn read(device: &str, output: &Output) -> Result<Self> {
        if !output.succeeded() && !output.stderr_text().contains("unrecognised disk label") {
            let message = format!("cannot read the partitions of {device}: {}", output.complaint());
            return Err(Failure::new(message)
                .with("rc", output.status)
                .with("err", &*output.stderr_text()));
        }
        Ok(Self::parse(&output.stdout_text()).ok_or_else(|| HostError::garbled("parted"))?)
    }

    fn parse(text: &str) -> Option<Self> {
        let mut lines = text.lines().filter_map(|line| line.strip_suffix(';'));
        let style = lines.find(|line| ["BYT", "CHS", "CYL"].contains(line))?;
        let disk = fields(lines.next()?);
        let [path, size, _, logical, physical, table, model, ..] = &disk[..] else { return None };
        Some(Self {
            path: path.clone(),
            size: size.clone(),
            logical_block: logical.parse().ok().filter(|size| *size > 0)?,
            physical_block: physical.parse().ok()?,
            table: table.clone(),
            model: model.clone(),
            geometry: if style == "BYT" { None } else { lines.next().map(fields) },
            rows: lines.map(|line| Row::parse(line, style != "CHS")).collect::<Option<_>>()?,
        })
    }
}

impl Row {
    fn parse(line: &str, has_size: bool) -> Option<Self> {
        let mut fields = fields(line).into_iter();
        let (number, begin, end) = (fields.next()?.parse().ok()?, fields.next()?, fields.next()?);
        let size = if has_size { Some(fields.next()?) } else { None };
        let (file_system, flags) = (fields.next()?, fields.next_back()?);
        let flags = flags.split(", ").filter(|flag| !flag.is_empty()).map(String::from).collect();
        // Before 3.5, a colon in a name had no backslash.
        let name = Vec::from_iter(fields).join(":");
        Some(Self { number, begin, end, size, file_system, name, flags })
    }
}

fn fields(line: &str) -> Vec<String> {
    let (mut fields, mut field, mut characters) = (Vec::new(), String::new(), line.chars());
    while let Some(character) = characters.next() {
        match character {
            ':' => fields.push(std::mem::take(&mut field)),
            '\\' => field.extend(characters.next()),
            _ => field.push(character),
        }
    }
    fields.push(field);
    fields
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_may_have_a_colon() {
        for line in [r"1:34s:99s:66s:ext4:a\:b:boot, esp", "1:34s:99s:66s:ext4:a:b:boot, esp"] {
            let row = Row::parse(line, true).unwrap();
            assert_eq!((&*row.name, row.flags), ("a:b", vec!["boot".into(), "esp".into()]));
        }
    }

    #[test]
    fn no_text_becomes_a_command() {
        assert!(
            ["boot on rm 2", "", "-1", "1MiB"].iter().all(|it| check_word("flags", it).is_err())
        );
        assert_eq!(quote(r#"a" rm "2"#).unwrap(), r#"'a" rm "2'"#);
        assert!(quote(r#"'""#).is_err() && quote(r"a\").is_err());
    }
}
