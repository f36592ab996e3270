//! Configuration commands as words, and which of them a router still needs.

use converge_lang::{secrets, shell};

/// The nodes whose value is a secret, by how their names end.
const SECRET_NODES: [&str; 6] = ["password", "secret", "passphrase", "key", "psk", "token"];

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// As it was written.
    pub text: String,
    pub deletes: bool,
    pub path: Vec<String>,
}

impl Line {
    /// The error continues a sentence that starts with the line.
    fn parse(text: &str) -> Result<Self, String> {
        let words = shell::split(text).map_err(|error| format!("is wrong: {error}"))?;
        hide_secret(&words);
        match words.split_first() {
            // The shell's own `set` would get these.
            Some((_, [first, ..])) if first.starts_with(['-', '+']) => Err("has no path".into()),
            Some((verb, path)) if ["set", "delete"].contains(&verb.as_str()) => match path {
                [] => Err("has no path".into()),
                _ => Ok(Self { text: text.into(), deletes: verb == "delete", path: path.to_vec() }),
            },
            _ => Err("must start with either `set` or `delete`".into()),
        }
    }

    /// With nothing in it for the shell to expand.
    pub fn to_shell(&self) -> String {
        format!("{} {}", if self.deletes { "delete" } else { "set" }, shell::join(&self.path))
    }

    /// `plaintext` or `encrypted`, if it sets a user's password.
    pub fn password_kind(&self) -> Option<&str> {
        match &self.path.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["system", "login", "user", _, "authentication", leaf, _] if !self.deletes => {
                leaf.strip_suffix("-password")
            }
            _ => None,
        }
    }
}

fn hide_secret(words: &[String]) {
    match words {
        [_, _, snmp, node, value, ..] if snmp == "snmp" && node == "community" => {
            secrets::hide(value)
        }
        [.., node, value] if SECRET_NODES.iter().any(|end| node.ends_with(end)) => {
            secrets::hide(value)
        }
        _ => {}
    }
}

/// Masks the secrets in what a router has shown, be it commands or braces.
pub fn hide_secrets(shown: &str) {
    let lines = shown.lines().map(|line| line.trim_start_matches(['+', '-', '>', ' ']));
    for line in lines {
        hide_secret(&shell::split(line).unwrap_or_default());
    }
}

/// Commands, or a configuration in braces.
pub fn parse(text: &str) -> Result<Vec<Line>, String> {
    let is_comment = |line: &str| {
        line.starts_with('#')
            || line.starts_with("//")
            || (line.starts_with("/*") && line.ends_with("*/"))
    };
    let lines: Vec<_> =
        text.lines().map(str::trim).filter(|line| !line.is_empty() && !is_comment(line)).collect();
    let commands = match lines.first().is_some_and(|first| first.ends_with('{')) {
        true => flatten(&lines)?,
        false => lines.into_iter().map(str::to_owned).collect(),
    };
    commands.iter().map(|text| Line::parse(text).map_err(|why| format!("`{text}` {why}"))).collect()
}

fn flatten(lines: &[&str]) -> Result<Vec<String>, String> {
    let (mut commands, mut above, mut is_empty) = (Vec::new(), vec!["set"], false);
    for line in lines {
        match (*line, line.strip_suffix('{')) {
            ("}", _) if above.len() == 1 => return Err("a `}` closes nothing".into()),
            ("}", _) => {
                commands.extend(is_empty.then(|| above.join(" ")));
                above.pop();
            }
            (_, Some(node)) => above.push(node.trim_end()),
            (leaf, None) => commands.push(format!("{} {leaf}", above.join(" "))),
        }
        is_empty = line.ends_with('{');
    }
    match above[1..].last() {
        Some(open) => Err(format!("the `{{` of `{open}` is never closed")),
        None => Ok(commands),
    }
}

/// The paths in `show configuration commands`.
pub fn paths(shown: &str) -> Vec<Vec<String>> {
    let words = |path: &str| {
        shell::split(path).unwrap_or_else(|_| path.split(' ').map(String::from).collect())
    };
    shown.lines().filter_map(|line| line.strip_prefix("set ")).map(words).collect()
}

/// Each is held against what the earlier ones leave, so a `set` below a `delete` is never dropped.
pub fn needed(lines: Vec<Line>, mut paths: Vec<Vec<String>>) -> Vec<Line> {
    let is_needed = |line: &Line| {
        let is_there = paths.iter().any(|path| path.starts_with(&line.path));
        match line.deletes {
            true => paths.retain(|path| !path.starts_with(&line.path)),
            false => paths.push(line.path.clone()),
        }
        is_there == line.deletes
    };
    lines.into_iter().filter(is_needed).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn texts(lines: Vec<Line>) -> Vec<String> {
        lines.into_iter().map(|line| line.text).collect()
    }

    #[test]
    fn paths_are_compared_by_whole_words_however_they_are_quoted() {
        let running = paths("set a eth10 text 'x y'\nset b 1 c 'd'\nset b 1 e 'f'");
        let wanted =
            "set a eth10 text \"x y\"\ndelete a eth1\nset a eth10\ndelete b 1\nset b 1 c d";
        assert_eq!(texts(needed(parse(wanted).unwrap(), running)), ["delete b 1", "set b 1 c d"]);
    }

    #[test]
    fn braces_become_commands() {
        let text = "// version\na {\n /* why */\n b 1 {\n }\n c \"d {e}\"\n}\n";
        assert_eq!(texts(parse(text).unwrap()), ["set a b 1", "set a c \"d {e}\""]);
        for wrong in ["a {\n", "a {\n}\n}", "set", "set -e", "set a 'b", "commit"] {
            assert!(parse(wrong).is_err(), "{wrong}");
        }
    }

    proptest! {
        #![proptest_config(converge_test_support::seeded(256))]

        #[test]
        fn any_value_stays_one_word(value in "[a-z $`;|&'\"\\\\(){}#*é]{0,12}") {
            let line = Line { text: String::new(), deletes: false, path: vec!["a".into(), value] };
            prop_assert_eq!(&parse(&line.to_shell()).unwrap()[0].path, &line.path);
        }

        #[test]
        fn no_text_causes_a_panic(text in "(set|delete|a| |\\{|\\}|'|\n|/\\*|\\*/){0,16}") {
            _ = parse(&text).map(|lines| needed(lines, paths(&text)));
        }
    }
}
