//! The few commands of which the text alone says what they do.

mod steady;

use converge_lang::{NodeMap, shell};
pub(crate) use steady::is_steady_look;

/// None of them changes anything, whatever words follow.
const LOOKS: [&str; 27] = [
    "cat",
    "df",
    "docker logs",
    "docker ps",
    "dpkg -l",
    "du",
    "echo",
    "free",
    "getent",
    "grep",
    "head",
    "id",
    "ls",
    "lsblk",
    "ps",
    "pwd",
    "stat",
    "systemctl is-active",
    "systemctl is-enabled",
    "systemctl status",
    "tail",
    "test",
    "true",
    "uname",
    "uptime",
    "wc",
    "whoami",
];

/// Whether a module for commands is sure to leave the host as it is, with these arguments.
pub(crate) fn only_looks(arguments: &NodeMap) -> bool {
    let line = ["cmd", "free_form"].iter().find_map(|name| arguments.get(name)?.as_str());
    line.is_some_and(is_look)
}

fn is_look(line: &str) -> bool {
    let is_known = |words: Vec<String>| {
        let words = words.join(" ") + " ";
        ["date ", "hostname "].contains(&&*words)
            || LOOKS.iter().any(|look| words.starts_with(&format!("{look} ")))
    };
    line.split('|').all(|command| words_of(command).is_some_and(is_known))
}

/// Whether it gives the time or a random value, and so never the same in two runs.
pub(crate) fn is_fleeting(line: &str) -> bool {
    let words = words_of(line).unwrap_or_default();
    let is_format = |word: &&str| word.starts_with('+') || word.starts_with("-I");
    match &*Vec::from_iter(words.iter().map(String::as_str)) {
        ["date", rest @ ..] => rest.iter().all(|it| is_format(it) || ["-u", "--utc"].contains(it)),
        ["uuidgen"] | ["openssl", "rand", ..] => true,
        _ => false,
    }
}

/// `None` if a shell could make more of it than one command.
fn words_of(command: &str) -> Option<Vec<String>> {
    let is_plain = !command.trim().contains([';', '&', '|', '<', '>', '$', '`', '(', '{', '\n']);
    shell::split(command).ok().filter(|_| is_plain)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn anything_more_than_the_known_command_is_unknown() {
        assert!(is_look("ps aux | grep 'a b'") && is_look("hostname"));
        for line in
            ["", "hostname new", "echo a >b", "ls; rm a", "ls || rm a", "idle", "ls $(rm a)"]
        {
            assert!(!is_look(line), "{line}");
        }
        assert!(is_fleeting("date -u '+%F %T'"));
        assert!(!is_fleeting("date -r file +%s") && !is_fleeting("date; cat version"));
    }
}
