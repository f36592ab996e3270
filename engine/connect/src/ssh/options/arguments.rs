//! Reads the command-line options of `ssh` that Ansible's settings carry.

use converge_lang::shell;

use super::Result;
use super::directives::{Directives, keyword_and_value};
use super::keywords::{self, Origin};

/// Compression, verbosity, terminals, X11, and keeping GSSAPI credentials.
const HARMLESS_FLAGS: &str = "2CkqTtvXxYy";

/// Adds the options in these command lines, and returns the file that `-F` names.
pub(super) fn read(lines: &[String], given: &mut Directives) -> Result<Option<String>> {
    let mut config = None;
    for line in lines {
        read_line(line, given, &mut config)
            .map_err(|problem| format!("cannot use the SSH arguments `{line}`: {problem}"))?;
    }
    Ok(config)
}

fn read_line(line: &str, given: &mut Directives, config: &mut Option<String>) -> Result<()> {
    let mut words = words(line)?.into_iter();
    while let Some(word) = words.next() {
        let letters = word.strip_prefix('-').ok_or_else(|| format!("`{word}` is not an option"))?;
        let mut letters = letters.chars();
        while let Some(letter) = letters.next() {
            if apply_flag(letter, given) {
                continue;
            }
            if !"cFiJlmopS".contains(letter) {
                given
                    .obstacle
                    .get_or_insert(format!("converge's own client lacks the option -{letter}"));
                return Ok(());
            }
            let attached = Some(letters.as_str().to_owned()).filter(|value| !value.is_empty());
            let value = attached.or_else(|| words.next());
            apply_value(letter, value.ok_or(format!("-{letter} needs a value"))?, given, config)?;
            break;
        }
    }
    Ok(())
}

fn words(line: &str) -> Result<Vec<String>> {
    let words = shell::split(line).map_err(|error| error.to_string())?;
    // Packer wraps the whole line in quotes. `ssh` can read one option given that way, but not two.
    match words.as_slice() {
        [whole] if whole.contains(" -o") && !whole.contains("Command") => {
            shell::split(whole).map_err(|error| error.to_string())
        }
        _ => Ok(words),
    }
}

fn apply_flag(letter: char, given: &mut Directives) -> bool {
    match letter {
        '4' => given.add("AddressFamily", "inet"),
        '6' => given.add("AddressFamily", "inet6"),
        'K' => given.add("GSSAPIAuthentication", "yes"),
        'A' => given.add("ForwardAgent", "yes"),
        'a' => given.add("ForwardAgent", "no"),
        _ => return HARMLESS_FLAGS.contains(letter),
    }
    true
}

fn apply_value(
    letter: char,
    value: String,
    given: &mut Directives,
    config: &mut Option<String>,
) -> Result<()> {
    let value = value.trim();
    let (keyword, value) = match letter {
        'F' => {
            *config = Some(value.to_owned());
            return Ok(());
        }
        'c' => ("Ciphers", value),
        'i' => ("IdentityFile", value),
        'J' => ("ProxyJump", value),
        'l' => ("User", value),
        'm' => ("MACs", value),
        'p' => ("Port", value),
        'S' => ("ControlPath", value),
        _ => keyword_and_value(value),
    };
    keywords::add(keyword, value, Origin::Arguments, given)
}
