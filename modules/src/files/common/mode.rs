//! The `mode` parameter: a number, octal digits, `u=rw,go-w` or `preserve`.

use converge_lang::Node;

use crate::prelude::*;
use converge_contract::{ParamKind, ParamType};

const PERMISSIONS: u32 = 0o7777;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mode {
    Bits(u32),
    /// Checked when it is used, since a task that removes a file may give any mode.
    Symbolic(String),
    /// The source's mode. A module that has a source puts [`Mode::Bits`] in its place.
    Preserve,
}

impl Mode {
    /// The mode for a copy of a source that has `bits`.
    #[must_use]
    pub fn for_copy_of(self, bits: u32) -> Self {
        if self == Self::Preserve { Self::Bits(bits & PERMISSIONS) } else { self }
    }

    /// The permission bits for a file or folder that now has `current`.
    pub fn applied_to(&self, current: u32, is_folder: bool, umask: u32) -> Result<u32> {
        let malformed = |clause: &str| {
            Failure::new("mode must be in octal or symbolic form")
                .with("details", format!("bad symbolic permission for mode: {clause}"))
        };
        match self {
            Self::Bits(bits) if *bits <= PERMISSIONS => Ok(*bits),
            Self::Bits(_) => {
                Err(Failure::new("Invalid mode supplied, only permission info is allowed"))
            }
            Self::Preserve => Err(malformed("preserve")),
            Self::Symbolic(text) => text.split(',').try_fold(current, |mode, clause| {
                apply_clause(clause, mode, is_folder, umask).ok_or_else(|| malformed(clause))
            }),
        }
    }
}

/// One clause, such as `ug+rw-x`.
fn apply_clause(clause: &str, mut mode: u32, is_folder: bool, umask: u32) -> Option<u32> {
    const OPERATORS: [char; 3] = ['+', '-', '='];
    let mut parts = clause.split(OPERATORS);
    let who = parts.next()?;
    // `chmod` takes `a` beside other classes, and Ansible does not.
    if who.len() > 1 && who.contains('a') {
        return None;
    }
    let named = who.chars().try_fold(0, |bits, letter| Some(bits | bits_of_class(letter)?))?;
    let (affected, allowed) = if who.is_empty() { (PERMISSIONS, !umask) } else { (named, named) };
    for (operator, letters) in clause.matches(OPERATORS).zip(parts) {
        let bits_of = |letter| bits_of_permission(letter, mode, is_folder);
        let bits = letters.chars().try_fold(0, |bits, l| Some(bits | bits_of(l)?))? & allowed;
        mode = match operator {
            "+" => mode | bits,
            "-" => mode & !bits,
            _ => mode & !affected | bits,
        };
    }
    Some(mode)
}

fn bits_of_class(letter: char) -> Option<u32> {
    match letter {
        'u' => Some(0o4700),
        'g' => Some(0o2070),
        'o' => Some(0o1007),
        'a' => Some(PERMISSIONS),
        _ => None,
    }
}

/// The bits that a letter means, for all three classes at once.
fn bits_of_permission(letter: char, mode: u32, is_folder: bool) -> Option<u32> {
    Some(match letter {
        'r' => 0o444,
        'w' => 0o222,
        'x' => 0o111,
        'X' if is_folder || mode & 0o111 != 0 => 0o111,
        'X' => 0,
        's' => 0o6000,
        't' => 0o1000,
        'u' => (mode >> 6 & 7) * 0o111,
        'g' => (mode >> 3 & 7) * 0o111,
        'o' => (mode & 7) * 0o111,
        _ => return None,
    })
}

impl ParamType for Mode {
    fn kind() -> ParamKind {
        ParamKind::Any
    }

    fn convert(node: &Node) -> Result<Self, String> {
        let value = node.unrendered();
        if let Some(number) = value.as_int() {
            return Ok(Self::Bits(number.try_into().unwrap_or(u32::MAX)));
        }
        let text = value.to_string();
        let digits = text.trim().trim_start_matches("0o");
        Ok(match u32::from_str_radix(digits, 8) {
            Ok(bits) => Self::Bits(bits),
            Err(_) if text == "preserve" => Self::Preserve,
            Err(_) => Self::Symbolic(text),
        })
    }
}
