//! From Python's syntax to fancy-regex's. Every literal is escaped, so nothing gains a new meaning.

use super::Flags;
use crate::escapes;

type Result<T> = std::result::Result<T, String>;

const ASCII_WORD: &str = "0-9A-Za-z_";

/// The pattern in the engine's syntax, and the name of each group from 0 on.
pub fn translate(pattern: &str, flags: Flags) -> Result<(String, Vec<Option<String>>)> {
    let mut translator = Translator {
        rest: pattern,
        output: String::new(),
        names: vec![None],
        mode: Mode { multiline: flags.multiline, verbose: false, ascii: false },
        open_groups: Vec::new(),
        last_atom: None,
    };
    translator.output.extend(flags.ignore_case.then_some("(?i)"));
    translator.output.extend(flags.dot_all.then_some("(?s)"));
    while let Some(character) = translator.next() {
        translator.token(character)?;
    }
    if !translator.open_groups.is_empty() {
        return Err("a `(` is never closed".to_owned());
    }
    Ok((translator.output, translator.names))
}

/// The flags that are applied here and not by the engine.
#[derive(Clone, Copy)]
struct Mode {
    multiline: bool,
    verbose: bool,
    ascii: bool,
}

struct Translator<'a> {
    rest: &'a str,
    output: String,
    names: Vec<Option<String>>,
    mode: Mode,
    /// For each open group, the mode outside it and where it starts in the output.
    open_groups: Vec<(Mode, usize)>,
    /// Where the last atom starts in the output, if a repeat may follow it.
    last_atom: Option<usize>,
}

/// What an escape, or a member of a class, stands for.
enum Member {
    Character(char),
    Class(String),
}

impl Member {
    fn text(self) -> String {
        match self {
            Self::Character(c) if c.is_alphanumeric() => c.into(),
            Self::Character(c) => format!("\\x{{{:x}}}", u32::from(c)),
            Self::Class(class) => class,
        }
    }
}

impl<'a> Translator<'a> {
    fn next(&mut self) -> Option<char> {
        let mut characters = self.rest.chars();
        let next = characters.next();
        self.rest = characters.as_str();
        next
    }

    fn take(&mut self, word: &str) -> bool {
        self.rest.strip_prefix(word).map(|rest| self.rest = rest).is_some()
    }

    fn take_until(&mut self, end: char) -> Result<&'a str> {
        let taken;
        (taken, self.rest) = self.rest.split_once(end).ok_or(format!("a `{end}` is missing"))?;
        Ok(taken)
    }

    fn atom(&mut self, text: &str) {
        self.last_atom = Some(self.output.len());
        self.output.push_str(text);
    }

    /// Writes something that a repeat may not follow.
    fn mark(&mut self, text: &str) {
        self.output.push_str(text);
        self.last_atom = None;
    }

    fn token(&mut self, character: char) -> Result<()> {
        match character {
            ' ' | '\t'..='\r' if self.mode.verbose => {}
            '#' if self.mode.verbose => {
                self.rest = self.rest.split_once('\n').unwrap_or_default().1
            }
            '^' if self.mode.multiline => self.mark("(?m:^)"),
            '$' if self.mode.multiline => self.mark("(?m:$)"),
            '^' => self.mark(r"\A"),
            '$' => self.mark(r"(?=\n?\z)"),
            '|' => self.mark("|"),
            '.' => self.atom("."),
            '*' | '+' | '?' => self.repeat(&character.to_string())?,
            '{' => match self.counts()? {
                Some(counts) => self.repeat(&counts)?,
                None => self.atom(r"\{"),
            },
            '[' => self.class()?,
            '(' => self.group()?,
            ')' => {
                let (outer, start) = self.open_groups.pop().ok_or("a `)` closes nothing")?;
                self.output.push(')');
                (self.mode, self.last_atom) = (outer, Some(start));
            }
            '\\' => self.escape()?,
            _ => self.atom(&Member::Character(character).text()),
        }
        Ok(())
    }

    fn repeat(&mut self, text: &str) -> Result<()> {
        let start = self.last_atom.ok_or_else(|| format!("`{text}` has nothing to repeat"))?;
        // The engine refuses to repeat a bare assertion, but not an alternation that holds one.
        if fancy_regex::Expr::parse_tree(&format!("{}*", &self.output[start..])).is_err() {
            self.output.insert_str(start, "(?:");
            self.output.push_str("|(?!))");
        }
        self.mark(text);
        let manner = ["?", "+"].into_iter().find(|manner| self.take(manner));
        self.output.extend(manner);
        Ok(())
    }

    /// The rest of `{2,5}`. Any other brace is a literal.
    fn counts(&mut self) -> Result<Option<String>> {
        let (inside, after) = self.rest.split_once('}').unwrap_or_default();
        let (least, most) = inside.split_once(',').unwrap_or((inside, inside));
        if inside.is_empty() || !least.bytes().chain(most.bytes()).all(|b| b.is_ascii_digit()) {
            return Ok(None);
        }
        if least.parse().unwrap_or(0) > most.parse().unwrap_or(u64::MAX) {
            return Err(format!("in `{{{inside}}}` the smaller count must come first"));
        }
        self.rest = after;
        Ok(Some(format!("{{{least:0>1},{most}}}")))
    }

    fn group(&mut self) -> Result<()> {
        let outer = self.mode;
        let mut kinds = ["?:", "?=", "?!", "?<=", "?<!", "?>"].into_iter();
        let opening = if let Some(kind) = kinds.find(|kind| self.take(kind)) {
            format!("({kind}")
        } else if self.take("?#") {
            return self.take_until(')').map(drop);
        } else if self.take("?P=") {
            let name = self.take_until(')')?;
            return self.back_reference(name);
        } else if self.take("?(") {
            let name = self.take_until(')')?;
            format!("(?({})", self.group_number(name)?)
        } else if self.take("?P<") {
            let name = self.take_until('>')?;
            self.capture(Some(name))?
        } else if self.take("?") {
            let flags = self.flags()?;
            if self.take(")") {
                self.mark(&if flags.is_empty() { flags } else { format!("(?{flags})") });
                return Ok(());
            }
            self.take(":");
            format!("(?{flags}:")
        } else {
            self.capture(None)?
        };
        self.open_groups.push((outer, self.output.len()));
        self.mark(&opening);
        Ok(())
    }

    fn capture(&mut self, name: Option<&str>) -> Result<String> {
        if let Some(name) = name {
            let is_identifier = name.starts_with(|c: char| !c.is_numeric())
                && name.chars().all(|c| c.is_alphanumeric() || c == '_');
            if !is_identifier || self.group_number(name).is_ok() {
                return Err(format!("the group name `{name}` is invalid or used twice"));
            }
        }
        self.names.push(name.map(str::to_owned));
        Ok("(".to_owned())
    }

    /// Reads inline flags up to the `)` or `:`, and returns those that the engine applies.
    fn flags(&mut self) -> Result<String> {
        let (mut for_engine, mut is_on) = (String::new(), true);
        while !self.rest.starts_with([')', ':']) {
            match self.next() {
                Some('-') if is_on => {
                    is_on = false;
                    for_engine.push('-');
                }
                Some(flag @ ('i' | 's')) => for_engine.push(flag),
                Some('m') => self.mode.multiline = is_on,
                Some('x') => self.mode.verbose = is_on,
                Some(flag @ ('a' | 'u')) => self.mode.ascii = flag == 'a',
                _ => return Err("unknown flag or kind of group after `(?`".to_owned()),
            }
        }
        Ok(for_engine.trim_end_matches('-').to_owned())
    }

    fn group_number(&self, name: &str) -> Result<usize> {
        let named = || self.names.iter().position(|known| known.as_deref() == Some(name));
        (name.parse().ok().or_else(named).filter(|number| (1..self.names.len()).contains(number)))
            .ok_or_else(|| format!("there is no group `{name}`"))
    }

    fn back_reference(&mut self, name: &str) -> Result<()> {
        self.atom(&format!("(?:\\{})", self.group_number(name)?));
        Ok(())
    }

    fn escape(&mut self) -> Result<()> {
        if let Some(number) = escapes::group_number(&mut self.rest) {
            return self.back_reference(&number.to_string());
        }
        let w = format!("[{ASCII_WORD}]");
        let assertion = match self.rest.chars().next() {
            Some('b') if self.mode.ascii => format!("(?:(?<={w})(?!{w})|(?<!{w})(?={w}))"),
            Some('B') if self.mode.ascii => format!("(?:(?<={w})(?={w})|(?<!{w})(?!{w}))"),
            Some(letter @ ('A' | 'b' | 'B')) => format!("\\{letter}"),
            Some('Z' | 'z') => r"\z".to_owned(),
            _ => return self.escaped_member().map(|member| self.atom(&member.text())),
        };
        self.next();
        self.mark(&assertion);
        Ok(())
    }

    fn escaped_member(&mut self) -> Result<Member> {
        let mut readers = [escapes::control, escapes::hexadecimal, escapes::octal].into_iter();
        if let Some(character) = readers.find_map(|read| read(&mut self.rest)) {
            return Ok(Member::Character(character));
        }
        let letter = self.next().ok_or("it ends in a backslash")?;
        let members = match (letter.to_ascii_lowercase(), self.mode.ascii) {
            ('d', true) => "0-9",
            ('s', true) => r"\t-\r\x20",
            ('w', true) => ASCII_WORD,
            ('d', false) => r"\d",
            ('s', false) => r"\s\x1c-\x1f",
            ('w', false) => r"\p{L}\p{N}_",
            _ if letter.is_ascii_alphanumeric() => return Err(format!("bad escape `\\{letter}`")),
            _ => return Ok(Member::Character(letter)),
        };
        Ok(Member::Class(format!("[{}{members}]", if letter.is_uppercase() { "^" } else { "" })))
    }

    fn class(&mut self) -> Result<()> {
        let mut class = String::from(if self.take("^") { "[^" } else { "[" });
        loop {
            let first = self.member()?;
            if !self.rest.starts_with("-]") && self.take("-") {
                let last = self.member()?;
                match (&first, &last) {
                    (Member::Character(low), Member::Character(high)) if low <= high => {}
                    _ => return Err("bad range of characters".to_owned()),
                }
                class.push_str(&format!("{}-{}", first.text(), last.text()));
            } else {
                class.push_str(&first.text());
            }
            if self.take("]") {
                self.atom(&(class + "]"));
                return Ok(());
            }
        }
    }

    fn member(&mut self) -> Result<Member> {
        match self.next().ok_or("a `[` is never closed")? {
            '\\' => self.escaped_member(),
            character => Ok(Member::Character(character)),
        }
    }
}
