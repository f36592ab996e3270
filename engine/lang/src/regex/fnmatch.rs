//! Shell wildcards as Python's `fnmatch` reads them.

/// Whether the whole text fits a pattern with `*`, `?`, `[a-z]` and `[!a-z]`.
///
/// Case counts. Slashes, leading dots and backslashes are ordinary characters.
pub fn fnmatch(pattern: &str, text: &str) -> bool {
    let (mut pattern, mut text) = (pattern, text.chars());
    let mut last_star = None;
    loop {
        if let Some(after) = pattern.strip_prefix('*') {
            pattern = after;
            last_star = Some((after, text.clone()));
            continue;
        }
        let Some(character) = text.next() else { return pattern.is_empty() };
        if let Some(after) = match_one(pattern, character) {
            pattern = after;
            continue;
        }
        // Let the last star take one more character.
        let Some((after, from)) = &mut last_star else { return false };
        from.next();
        (pattern, text) = (after, from.clone());
    }
}

/// The rest of the pattern, if its first element fits the character.
fn match_one(pattern: &str, character: char) -> Option<&str> {
    let mut rest = pattern.chars();
    let first = rest.next()?;
    if let Some((fits, after)) = pattern.strip_prefix('[').and_then(|p| match_class(p, character)) {
        return fits.then_some(after);
    }
    (first == '?' || first == character).then_some(rest.as_str())
}

/// `None` if the class is never closed, which makes its bracket a literal.
fn match_class(pattern: &str, character: char) -> Option<(bool, &str)> {
    let body = pattern.strip_prefix('!').unwrap_or(pattern);
    let (end, _) = body.char_indices().skip(1).find(|(_, c)| *c == ']')?;
    let members: Vec<char> = body[..end].chars().collect();
    let (mut members, mut is_member) = (&members[..], false);
    while let [low, '-', high, rest @ ..] | [low @ high, rest @ ..] = members {
        is_member |= (low..=high).contains(&&character);
        members = rest;
    }
    Some((is_member != pattern.starts_with('!'), &body[end + 1..]))
}
