//! Users and groups. A static program cannot load the modules of NSS, so the files under `/etc` are
//! read where they have the last word, and `getent` is asked for the rest.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::{fs, io};

use converge_ops::{BString, ByteSlice, Command, Database};

use crate::command;
use crate::surroundings::Surroundings;

/// What `getent` exits with.
const NOT_FOUND: i32 = 2;

/// It remembers what it has looked up, and so serves one request only.
pub struct Accounts<'a> {
    surroundings: &'a Surroundings,
    tables: [OnceCell<Table>; 2],
    known: RefCell<[BTreeMap<BString, Option<BString>>; 2]>,
}

/// One of the files, and its standing among the host's sources.
struct Table {
    text: BString,
    /// Whether a line in it is the answer.
    comes_first: bool,
    /// Whether the lack of a line is the answer too.
    is_alone: bool,
}

impl<'a> Accounts<'a> {
    pub fn new(surroundings: &'a Surroundings) -> Self {
        Self { surroundings, tables: Default::default(), known: Default::default() }
    }

    /// The line of the account with this name or number.
    pub fn find(&self, database: Database, key: &[u8]) -> io::Result<Option<BString>> {
        if let Some(line) = self.known.borrow()[database as usize].get(key.as_bstr()) {
            return Ok(line.clone());
        }
        let line = self.look_up(database, key)?;
        self.known.borrow_mut()[database as usize].insert(key.into(), line.clone());
        Ok(line)
    }

    /// The lines of all that can be listed.
    pub fn all(&self, database: Database) -> io::Result<Vec<u8>> {
        let table = self.table(database);
        let listed = if table.is_alone { None } else { self.getent(database, &[])? };
        Ok(listed.unwrap_or_else(|| table.text.clone()).into())
    }

    pub fn user_name(&self, uid: u32) -> Option<String> {
        self.name(Database::Users, uid)
    }

    pub fn name(&self, database: Database, number: u32) -> Option<String> {
        let line = self.find(database, number.to_string().as_bytes()).ok()??;
        Some(field(&line, 0)?.to_str_lossy().into_owned())
    }

    /// The number for a name. A number need not have an account.
    pub fn number(&self, database: Database, name: &str) -> io::Result<u32> {
        if let Some(number) = as_number(name.as_bytes()) {
            return Ok(number);
        }
        let line = self.find(database, name.as_bytes())?;
        let noun = if database == Database::Users { "user" } else { "group" };
        let unknown = || io::Error::other(format!("invalid {noun}: '{name}'"));
        line.and_then(|line| as_number(field(&line, 2)?)).ok_or_else(unknown)
    }

    fn table(&self, database: Database) -> &Table {
        self.tables[database as usize].get_or_init(|| Table::read(database))
    }

    fn look_up(&self, database: Database, key: &[u8]) -> io::Result<Option<BString>> {
        let table = self.table(database);
        let line = table.line(key);
        if table.is_alone || (table.comes_first && line.is_some()) {
            return Ok(line);
        }
        // Alpine's knows no options, and would look for an account named `--`.
        let words: &[&[u8]] = if key.starts_with(b"-") { &[b"--", key] } else { &[key] };
        let printed = self.getent(database, words)?;
        Ok(printed.map_or(line, |printed| printed.lines().next().map(BString::from)))
    }

    /// What it prints, or `None` if the host does not have it.
    fn getent(&self, database: Database, words: &[&[u8]]) -> io::Result<Option<BString>> {
        let argv = [&[b"getent", database.name().as_bytes()], words].concat();
        let getent =
            Command { argv: argv.into_iter().map(BString::from).collect(), ..Command::default() };
        let output = command::capture(self.surroundings, &getent)?;
        match output.status {
            _ if output.start_failure.is_some() => Ok(None),
            0 | NOT_FOUND => Ok(Some(output.stdout)),
            _ => Err(io::Error::other(format!("getent: {}", output.stderr.trim_ascii().as_bstr()))),
        }
    }
}

impl Table {
    fn read(database: Database) -> Self {
        let text = fs::read(format!("/etc/{}", database.name()));
        let switch = fs::read_to_string("/etc/nsswitch.conf").unwrap_or_default();
        let sources = sources(&switch, database);
        // An action in brackets, such as merging, may change what the first source has said.
        let comes_first = text.is_ok()
            && sources.first() == Some(&"files")
            && !sources.get(1).is_some_and(|next| next.starts_with('['));
        let is_alone = comes_first && sources.len() == 1;
        Self { text: text.unwrap_or_default().into(), comes_first, is_alone }
    }

    fn line(&self, key: &[u8]) -> Option<BString> {
        let matches = |line: &&[u8]| match as_number(key) {
            Some(number) => field(line, 2).and_then(as_number) == Some(number),
            None => field(line, 0) == Some(key),
        };
        let lines = self.text.lines().map(<[u8]>::trim_ascii_start);
        let mut entries = lines.filter(|line| line.first().is_some_and(|c| !b"#+-".contains(c)));
        entries.find(matches).map(BString::from)
    }
}

/// Empty if the switch does not name the database, and the system's default is not known.
fn sources(switch: &str, database: Database) -> Vec<&str> {
    let mut lines = switch.lines().filter_map(|line| line.split('#').next()?.split_once(':'));
    let line = lines.rfind(|(name, _)| name.trim() == database.name());
    line.map(|(_, sources)| sources.split_whitespace().collect()).unwrap_or_default()
}

fn field(line: &[u8], index: usize) -> Option<&[u8]> {
    line.split(|byte| *byte == b':').nth(index)
}

fn as_number(text: &[u8]) -> Option<u32> {
    text.to_str().ok().filter(|text| !text.starts_with('+'))?.parse().ok()
}
