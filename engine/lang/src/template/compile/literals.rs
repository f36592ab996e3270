//! Quoted strings and line ends, as Jinja reads them.

use crate::{Diagnostic, Kind, Result, escapes};

/// The text with every kind of line end replaced by `newline`.
pub fn with_line_ends(text: &str, newline: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if newline == "\n" { text } else { text.replace('\n', newline) }
}

/// The value of one quoted string, or of several that stand side by side.
pub fn string_literal(written: &str, reads_escapes: bool, newline: &str) -> Result<String> {
    let written = with_line_ends(written, newline);
    let mut rest = written.trim_start();
    let mut value = String::new();
    while let Some(quote) = take(&mut rest) {
        loop {
            match take(&mut rest).filter(|_| matches!(quote, '\'' | '"')) {
                Some('\\') if reads_escapes => unescape(&mut rest, &mut value)?,
                Some('\\') => value.extend(['\\'].into_iter().chain(take(&mut rest))),
                Some(character) if character == quote => break,
                Some(character) => value.push(character),
                None => {
                    return Err(Diagnostic::new(Kind::Syntax, "a string lacks its closing quote"));
                }
            }
        }
        rest = rest.trim_start();
    }
    Ok(value)
}

fn take(rest: &mut &str) -> Option<char> {
    let character = rest.chars().next()?;
    *rest = &rest[character.len_utf8()..];
    Some(character)
}

fn unescape(rest: &mut &str, value: &mut String) -> Result<()> {
    let known = escapes::control(rest)
        .or_else(|| escapes::hexadecimal(rest))
        .or_else(|| escapes::octal(rest));
    match known.ok_or_else(|| take(rest)) {
        Ok(character) | Err(Some(character @ ('\\' | '\'' | '"'))) => value.push(character),
        Err(Some('\n') | None) => {}
        Err(Some(letter @ ('x' | 'u' | 'U' | 'N'))) => {
            let error =
                Diagnostic::new(Kind::Syntax, format!("cannot read the escape `\\{letter}`"));
            return Err(error.hint("write `\\\\` for a backslash"));
        }
        Err(Some(other)) => value.extend(['\\', other]),
    }
    Ok(())
}
