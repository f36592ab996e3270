//! Python's backslash escapes. Each function reads from the text just after the backslash.

/// `\n` and the other letters that stand for a control character.
pub fn control(rest: &mut &str) -> Option<char> {
    let character = match rest.chars().next()? {
        'a' => '\x07',
        'b' => '\x08',
        'f' => '\x0c',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'v' => '\x0b',
        _ => return None,
    };
    *rest = &rest[1..];
    Some(character)
}

/// `\xe9`, `\u00e9` and `\U000000e9`.
pub fn hexadecimal(rest: &mut &str) -> Option<char> {
    let length = match rest.chars().next()? {
        'x' => 2,
        'u' => 4,
        'U' => 8,
        _ => return None,
    };
    let digits = rest.get(1..=length).filter(|d| d.bytes().all(|b| b.is_ascii_hexdigit()))?;
    let character = char::from_u32(u32::from_str_radix(digits, 16).ok()?)?;
    *rest = &rest[length + 1..];
    Some(character)
}

/// Up to three octal digits.
pub fn octal(rest: &mut &str) -> Option<char> {
    let (digits, after) = rest.split_at(octal_length(rest));
    let character = char::from(u8::from_str_radix(digits, 8).ok()?);
    *rest = after;
    Some(character)
}

/// `\1` to `\99` in a regular expression, unless the digits are an octal escape.
pub fn group_number(rest: &mut &str) -> Option<usize> {
    if rest.starts_with('0') || octal_length(rest) == 3 {
        return None;
    }
    let (digits, after) =
        rest.split_at(rest.bytes().take(2).take_while(u8::is_ascii_digit).count());
    let number = digits.parse().ok()?;
    *rest = after;
    Some(number)
}

fn octal_length(text: &str) -> usize {
    text.bytes().take(3).take_while(|byte| matches!(byte, b'0'..=b'7')).count()
}
