//! The commands that only look, and give the same answer for as long as the host stays as it is.

use converge_lang::NodeMap;

use super::words_of;

/// No flag makes these write or wait.
const WITH_ANY_WORDS: &str = "[ basename cat cut dirname echo grep head id ls md5sum readlink realpath \
     sha1sum sha256sum sha512sum stat test tr uname wc which whoami";
/// These may be followed by names, and not by flags.
const WITH_NAMES: [&str; 12] = [
    "command -v",
    "dpkg -l",
    "dpkg -s",
    "dpkg-query -W",
    "getent group",
    "getent passwd",
    "rpm -q",
    "systemctl is-active",
    "systemctl is-active --quiet",
    "systemctl is-enabled",
    "systemctl is-enabled --quiet",
    "systemctl is-failed",
];
/// Nothing may follow these.
const WHOLE: [&str; 12] = [
    "dpkg --print-architecture",
    "getenforce",
    "haproxy -v",
    "hostname",
    "hostname -f",
    "hostname -s",
    "java -version",
    "locale -a",
    "nginx -v",
    "nproc",
    "openssl version",
    "ssh -V",
];
/// Not every program heeds `--version`, and some that do write a cache.
const WITH_VERSION: &str =
    "containerd curl docker git mariadb mysql node php psql python3 rsync smbd systemctl";
const SYSTEM_FOLDERS: [&str; 4] = ["/bin/", "/sbin/", "/usr/bin/", "/usr/sbin/"];
/// Reading these may wait or consume, or they change by themselves or by refreshing package lists.
const RESTLESS: [&str; 6] = ["/dev", "/proc", "/sys", "/var/cache", "/var/lib/apt", "/var/log"];
const SHELLS: [&str; 4] = ["/bin/sh", "/bin/bash", "/usr/bin/bash", "bash"];

/// `module` is a short name, and the arguments are rendered.
pub(crate) fn is_steady_look(module: &str, arguments: &NodeMap) -> bool {
    let line = ["cmd", "free_form"].iter().find_map(|name| arguments.get(name)?.as_str());
    let has_usual_shell = (arguments.get("executable"))
        .is_none_or(|shell| shell.as_str().is_some_and(|shell| SHELLS.contains(&shell)));
    match module {
        "command" => line.is_some_and(is_command),
        "shell" | "raw" => has_usual_shell && line.is_some_and(is_pipeline),
        _ => false,
    }
}

fn is_pipeline(line: &str) -> bool {
    let line = line.trim();
    let line = (line.strip_prefix("set -o pipefail"))
        .and_then(|rest| [" &&", ";", "\n"].iter().find_map(|end| rest.strip_prefix(end)))
        .unwrap_or(line);
    let line = line.strip_suffix(" || true").unwrap_or(line);
    line.split('|').map(without_errors).all(is_command)
}

fn without_errors(command: &str) -> &str {
    let command = command.trim_end();
    [" 2>&1", " 2>/dev/null"].iter().find_map(|end| command.strip_suffix(end)).unwrap_or(command)
}

fn is_command(command: &str) -> bool {
    let words = words_of(command).unwrap_or_default();
    let mut words = Vec::from_iter(words.iter().map(String::as_str));
    let Some(program) = words.first_mut() else { return false };
    *program = SYSTEM_FOLDERS.iter().find_map(|it| program.strip_prefix(it)).unwrap_or(program);
    is_known(&words) && !words.iter().any(|word| is_restless(word))
}

fn is_known(words: &[&str]) -> bool {
    let after = |known: &str| {
        let (start, rest) = words.split_at_checked(known.split(' ').count())?;
        known.split(' ').eq(start.iter().copied()).then_some(rest)
    };
    // A pattern could expand to a flag, and `rpm` runs the macros in a name.
    let is_name = |word: &&str| {
        word.starts_with(char::is_alphanumeric) && !word.contains(['%', '*', '?', '['])
    };
    WITH_ANY_WORDS.split(' ').any(|known| after(known).is_some())
        || WITH_NAMES.into_iter().filter_map(after).any(|rest| rest.iter().all(is_name))
        || WHOLE.into_iter().filter_map(after).any(<[_]>::is_empty)
        || WITH_VERSION.split(' ').any(|program| words == [program, "--version"])
}

fn is_restless(word: &str) -> bool {
    RESTLESS.iter().any(|folder| std::path::Path::new(word).starts_with(folder))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_looks_may_be_piped() {
        for line in [
            "/usr/sbin/nginx -v 2>&1 | cut -d/ -f2",
            "set -o pipefail && dpkg -l vim | grep -c ^ii || true",
            "systemctl is-active --quiet ssh",
            "git --version\n",
            "[ -e /etc/sysctl.conf ]",
        ] {
            assert!(is_pipeline(line), "{line}");
        }
    }

    #[test]
    fn what_may_write_wait_or_vary_is_no_look() {
        for line in [
            "",
            "./cat a",
            "/usr/bin/../../opt/cat",
            "'cat a' b",
            "A=1 cat a",
            "cat a >b",
            "cat a 2>b",
            "cat a 2>&1 >b",
            "cat a\nrm a",
            "cat a | tee b",
            "cat a || rm a",
            "cat a && rm a || true",
            "cat <(rm a)",
            "echo 'a | cat b'",
            "set -o pipefail && rm a",
            "hostname -f new",
            "nginx -v -s stop",
            "rpm -q --pipe rm a",
            "dpkg -l *",
            "deploy --version",
            "tail -f a",
            "cat /proc/kmsg",
            "date",
        ] {
            assert!(!is_pipeline(line), "{line}");
        }
        assert!(!is_command("hostname |cat"));
    }
}
