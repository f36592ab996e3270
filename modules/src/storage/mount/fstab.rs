//! Entries of `/etc/fstab`, whose escapes the kernel's table of mounts shares.

use converge_lang::utf8;

/// The six fields of a line, escaped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry(pub [String; 6]);

impl Entry {
    fn parse(line: &str) -> Option<Self> {
        let words: Vec<_> = line.split_whitespace().take_while(|w| !w.starts_with('#')).collect();
        let field = |index| words.get(index).unwrap_or(&"0").to_string();
        (4..=6).contains(&words.len()).then(|| Self(std::array::from_fn(field)))
    }

    /// Swap areas all have the path `none`, and so are told apart by their source.
    fn is_for(&self, path: &str, source: Option<&str>) -> bool {
        let [own_source, own_path, kind, ..] = &self.0;
        let is_other_swap = path == "none"
            && kind == "swap"
            && source.is_some_and(|source| unescape(own_source) != source);
        unescape(own_path) == path && !is_other_swap
    }

    /// Whether the source is a device or a share. That of a tmpfs, say, is only a word.
    pub fn names_storage(&self) -> bool {
        self.0[0].contains(['/', ':', '='])
    }

    /// Whether the two mount the same thing, whatever their options.
    pub fn has_source_of(&self, other: &Self) -> bool {
        self.0[0] == other.0[0] && self.0[2] == other.0[2]
    }
}

pub fn find(text: &str, path: &str) -> Option<Entry> {
    text.lines().filter_map(Entry::parse).find(|entry| entry.is_for(path, None))
}

/// The text with this entry in place of those for its path, or else at the end.
pub fn set(text: &str, wanted: &Entry) -> String {
    let (source, path) = (unescape(&wanted.0[0]), unescape(&wanted.0[1]));
    let own = |line| Entry::parse(line).filter(|entry| entry.is_for(&path, Some(&source)));
    let new_line = wanted.0.join(" ") + "\n";
    if text.lines().all(|line| own(line).is_none()) {
        let end = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
        return [text, end, &new_line].concat();
    }
    let meaning = |entry: &Entry| entry.0.each_ref().map(|field| unescape(field));
    let is_short = |line: &str| line.split_whitespace().count() < 6;
    let is_stale =
        |line| own(line).is_some_and(|entry| is_short(line) || meaning(&entry) != meaning(wanted));
    text.split_inclusive('\n').map(|line| if is_stale(line) { &new_line } else { line }).collect()
}

pub fn unset(text: &str, path: &str, source: Option<&str>) -> String {
    let is_own = |line| Entry::parse(line).is_some_and(|entry| entry.is_for(path, source));
    text.split_inclusive('\n').filter(|line| !is_own(line)).collect()
}

pub fn escape(field: &str) -> String {
    let escaped = |(index, character): (usize, char)| match character {
        '\\' | '&' => format!("\\{:03o}", u32::from(character)),
        '#' if index == 0 => "\\043".into(),
        _ if character.is_whitespace() => {
            character.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect()
        }
        _ => character.into(),
    };
    field.chars().enumerate().map(escaped).collect()
}

pub fn unescape(field: &str) -> String {
    let mut parts = field.split('\\');
    let mut bytes = Vec::from(parts.next().unwrap_or_default());
    for part in parts {
        let code = |(digits, rest)| Some((u8::from_str_radix(digits, 8).ok()?, rest));
        let (byte, rest) = part.split_at_checked(3).and_then(code).unwrap_or((b'\\', part));
        bytes.push(byte);
        bytes.extend(rest.bytes());
    }
    utf8::decode(&bytes).into_owned()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(converge_test_support::seeded(512))]

        #[test]
        fn any_entry_can_be_set_once_and_taken_back(
            text in "([a-c #\t]{0,12}\r?\n){0,4}",
            name in "[\\\\&# \t\n\u{a0}é04]{1,6}",
        ) {
            let path = format!("/{name}");
            let entry = Entry([&name, &path, "ext4", &name, "0", "2"].map(escape));
            let new = set(&text, &entry);
            prop_assert_eq!(unescape(&entry.0[0]), name);
            prop_assert_eq!(find(&new, &path), Some(entry.clone()));
            prop_assert_eq!(&set(&new, &entry), &new);
            prop_assert_eq!(unset(&new, &path, None), text);
        }
    }
}
