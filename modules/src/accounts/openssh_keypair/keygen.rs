//! What `ssh-keygen` is asked and told. A private key never leaves its host.

use converge_host::read::ProbeQuery;
use converge_host::{Command, HostError, Output};

/// Without a terminal or a display, ssh-keygen reads passphrases from its input.
macro_rules! keygen {
    () => {
        r#"unset DISPLAY WAYLAND_DISPLAY
keygen() { SSH_ASKPASS_REQUIRE=never setsid ssh-keygen "$@"; }
"#
    };
}
pub(in crate::accounts) use keygen;

/// FILE: its first line, whether it is locked, its public key and its fingerprint, apart by NULs.
/// The fingerprint is taken from the private key, since `-l` would believe a stale `.pub` file.
const LOOK: &str = concat!(
    keygen!(),
    r#"command -v ssh-keygen >/dev/null || { echo 'ssh-keygen is not installed' >&2; exit 1; }
[ -f "$1" ] || exit 0
form=$(sed -n '1{/^-----BEGIN /p;}' <"$1") || exit
locked=''
public=$(ssh-keygen -y -P '' -f "$1" </dev/null) || { locked=yes; public=$(keygen -y -f "$1"); }
printf '%s\0' "$form" "$locked" "$public"
if [ -n "$public" ]; then printf '%s\n' "$public" | ssh-keygen -l -f -; else ssh-keygen -l -f "$1"; fi
exit 0"#
);

/// OLD OPTION...: prints a new folder that holds `key` and `key.pub`, made anew or from OLD.
const PREPARE: &str = concat!(
    keygen!(),
    r#"old=$1
shift
new=$(_cv_scratch) || exit
{ [ -z "$old" ] || (umask 077 && cat -- "$old" >"$new/key"); } &&
    keygen -q -f "$new/key" "$@" >/dev/null && printf %s "$new" && exit
rm -rf "$new"
exit 1"#
);

#[derive(Clone)]
pub struct KeyFile {
    pub path: String,
    pub passphrase: Option<String>,
}

/// A private key that exists.
pub struct Key {
    /// Such as `-----BEGIN OPENSSH PRIVATE KEY-----`.
    pub first_line: String,
    pub is_locked: bool,
    /// ssh-keygen refuses to read a key that others can.
    pub is_exposed: bool,
    /// `None` if the key could not be read.
    pub public: Option<PublicKey>,
    pub fingerprint: String,
    /// In lower case, such as `ed25519`.
    pub kind: String,
    pub size: u32,
}

#[derive(Clone, Default)]
pub struct PublicKey {
    /// The algorithm and the key.
    pub text: String,
    pub comment: String,
}

impl PublicKey {
    pub fn parse(file: &str) -> Option<Self> {
        let mut words = file.lines().next()?.splitn(3, ' ');
        let text = format!("{} {}", words.next()?, words.next()?);
        Some(Self { text, comment: words.next().unwrap_or_default().to_owned() })
    }

    pub fn line(&self) -> String {
        let space = if self.comment.is_empty() { "" } else { " " };
        format!("{}{space}{}\n", self.text, self.comment)
    }
}

impl KeyFile {
    /// The command that makes a key with these options for ssh-keygen.
    pub fn generate(&self, options: impl FnOnce(Command) -> Command) -> Command {
        let command = options(Command::script(PREPARE).arg(""));
        if self.passphrase.is_some() { self.answering(command) } else { command.args(["-N", ""]) }
    }

    /// The command that makes a copy of the key with another comment.
    pub fn relabel(&self, comment: &str) -> Command {
        self.answering(Command::script(PREPARE).args([&self.path, "-c", "-C", comment]))
    }

    fn answering(&self, command: Command) -> Command {
        let passphrase = self.passphrase.as_deref().unwrap_or_default();
        command.stdin_text(&format!("{passphrase}\n{passphrase}\n"))
    }
}

impl ProbeQuery for KeyFile {
    type Answer = Option<Key>;

    fn command(&self) -> Command {
        self.answering(Command::script(LOOK).arg(&self.path))
    }

    fn parse(&self, output: &Output) -> converge_host::Result<Option<Key>> {
        let text = output.require(format_args!("read the key {}", self.path))?.stdout_text();
        let [first_line, locked, public, summary] = text.split('\0').collect::<Vec<_>>()[..] else {
            return if text.is_empty() { Ok(None) } else { Err(HostError::garbled("an SSH key")) };
        };
        let words: Vec<_> = summary.split_whitespace().collect();
        Ok(Some(Key {
            first_line: first_line.into(),
            is_locked: !locked.is_empty(),
            is_exposed: output.stderr_text().contains("bad permissions"),
            public: PublicKey::parse(public),
            fingerprint: words.get(1).copied().unwrap_or_default().into(),
            kind: words.last().unwrap_or(&"").trim_matches(['(', ')']).to_lowercase(),
            size: words.first().and_then(|size| size.parse().ok()).unwrap_or_default(),
        }))
    }
}
