//! Generating steps, for the tree of `tree.sh`.

use std::fmt;

use converge_host::write::{Attributes, Basis, FileAction, Source, Time, Write};
use converge_lang::utf8;
use converge_ops::{
    Algorithm, BString, ByteSlice, Command, Database, JournalStep, JournalWork, Question, Read,
};
use converge_test_support::Dice;
use sha2::{Digest, Sha256};

use crate::outline;

const STEPS: usize = 30;
const READS_AT_ONCE: u64 = 24;

#[rustfmt::skip]
const PATHS: &[&[u8]] = &[
    b"file", b"twin", b"blank", b"secret", b"set-id", b"foreign", b"program", b"bare", b"absent", b"new",
    b"folder", b"folder/file", b"folder/inner", b"folder/new", b"folder/up", b"folder/self", b"empty",
    b"link", b"chain", b"to-folder", b"to-folder/file", b"dangling", b"far-dangling", b"loop", b"loop/file",
    b"locked", b"locked/file", b"to-locked", b"unlisted", b"unlisted/file", b"unentered", b"unentered/file",
    b"read-only/file", b"read-only/new", b"shared", b"shared/foreign", b"shared/new", b"file/below",
    b"absent/below", b"@", b"@ folder", b"@ folder/@", b"new@", b"to-latin",
    b"-", b"-n", b"a b", b"it's $(id) *", b"back\\slash", b"two\nlines", b"ends\n",
];
/// A write could leave the tree through some of these, or wait on the pipe.
#[rustfmt::skip]
const PATHS_TO_READ: &[&[u8]] = &[
    b"", b".", b"pipe", b"/dev/null", b"folder/", b"file/", b"link/", b"to-folder/", b"dangling/",
    b"folder//file", b"folder/../file", b"absent/../file", b"to-folder/inner/..", &[b'x'; 300],
];
const OWNERS: &[&str] = &["root", "daemon", "lab-user", "0", "4321", "no-such-account"];
const MODES: &[u32] = &[0o644, 0o600, 0o755, 0o750, 0o400, 0, 0o2755, 0o4711, 0o1777];
/// What another program does to `$1` between the plan and the write.
const MEDDLINGS: &[&str] = &[
    "[ -L \"$1\" ] || echo '#' >>\"$1\"",
    "[ -L \"$1\" ] || chmod o+w \"$1\"",
    "rm -rf \"$1\"",
    "rm -rf \"$1\"; mkdir \"$1\"",
    "rm -rf \"$1\"; ln -s blank \"$1\"",
    "rm -rf \"$1\"; ln -s folder \"$1\"",
    "touch \"$1/new\"",
];
const COMMANDS: &[&[&str]] = &[
    &["cat"],
    &["./program", "a b", "", "-n", "it's\n"],
    &["./bare", "word"],
    &["program"],
    &["blank"],
    &["./blank"],
    &["./folder"],
    &["./dangling"],
    &["./locked/file"],
    &["no-such-program"],
    &["cd"],
    &["-n"],
    &["a=b"],
    &["printenv", "WORD", "odd.name"],
    &["/bin/sh", "-c", "umask; echo \"$PWD\"; pwd -P; echo \"$WORD\" >&2; exit 127"],
    &["/bin/sh", "-c", "kill -TERM $$"],
];

pub enum Step {
    Read(Vec<Read>),
    Change { wishes: Vec<Wish>, meddling: Option<&'static str> },
    Journal(JournalWork),
    Run(Command),
}

/// A change that is yet to be planned against the tree.
#[derive(Debug)]
pub struct Wish {
    pub path: String,
    pub action: FileAction,
    pub basis: Basis,
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Read(_) => write!(f, "reads"),
            Self::Change { wishes, meddling } => {
                wishes.iter().try_for_each(|wish| write!(f, "{wish}; "))?;
                write!(f, "meddling: {meddling:?}")
            }
            Self::Journal(work) => write!(f, "{work:?}"),
            Self::Run(command) => write!(f, "{}", outline::command(command)),
        }
    }
}

impl fmt::Display for Wish {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut action = self.action.clone();
        if let FileAction::Write(write) = &mut action
            && let Source::Bytes(bytes) = &write.content
        {
            write.content = Source::Controller(format!("{} bytes", bytes.len()).into());
        }
        write!(f, "{:?} {action:?} on {:?}", self.path, self.basis)
    }
}

struct Generator<'a> {
    dice: Dice,
    /// The tree's own path.
    top: &'a str,
    /// What stands for `@` in a path.
    odd_name: &'a [u8],
    copies: u64,
}

pub fn generate(seed: u64, top: &str, odd_name: &[u8]) -> Vec<Step> {
    let mut generator = Generator { dice: Dice(seed), top, odd_name, copies: 0 };
    (0..STEPS).map(|_| generator.step()).collect()
}

impl Generator<'_> {
    fn step(&mut self) -> Step {
        match self.dice.below(10) {
            0 | 1 => Step::Read(self.several(READS_AT_ONCE, Self::read)),
            2 => Step::Run(self.command()),
            3 => Step::Journal(self.journal_work()),
            4 => Step::Change { wishes: self.several(3, Self::wish), meddling: None },
            _ => Step::Change {
                wishes: vec![self.wish()],
                meddling: self.one_in(4, |this| this.pick(MEDDLINGS)),
            },
        }
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        self.dice.pick(choices).clone()
    }

    fn flip(&mut self) -> bool {
        self.dice.below(2) == 0
    }

    fn one_in<T>(&mut self, odds: u64, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        (self.dice.below(odds) == 0).then(|| make(self))
    }

    fn several<T>(&mut self, most: u64, make: impl Fn(&mut Self) -> T) -> Vec<T> {
        (0..=self.dice.below(most)).map(|_| make(self)).collect()
    }

    fn path(&mut self) -> BString {
        let start = self.one_in(4, |this| format!("{}/", this.top)).unwrap_or_default();
        [start.as_bytes(), &self.pick(PATHS).replace("@", self.odd_name)].concat().into()
    }

    fn text_path(&mut self) -> String {
        utf8::decode(&self.path()).into_owned()
    }

    fn path_to_read(&mut self) -> BString {
        self.one_in(4, |this| this.pick(PATHS_TO_READ).into()).unwrap_or_else(|| self.path())
    }

    fn read(&mut self) -> Read {
        match self.dice.below(16) {
            0 => Read::Program {
                name: self
                    .pick(&["program", "./program", "file", "folder", "sh", "cd", "-n", ""])
                    .into(),
                search_path: self.one_in(2, |this| this.search_path()),
            },
            1 => {
                let keys = [OWNERS, &["-x", "", "roo", "65534", "00", "root:x"]].concat();
                Read::Account(
                    self.pick(&[Database::Users, Database::Groups]),
                    self.pick(&keys).into(),
                )
            }
            2 => match self.dice.below(4) {
                0 => Read::Clock,
                1 => Read::Accounts(self.pick(&[Database::Users, Database::Groups])),
                _ => Read::Probe {
                    command: self.command(),
                    may_overlap: self.flip(),
                    needs: Vec::new(),
                },
            },
            3 => {
                let pattern = self.pick(&["*", "f*r/*", "*/file", "*link", "absent/*", "a b"]);
                let pattern = format!("{}/{pattern}", self.top).into();
                Read::Matches { pattern, most_bytes: self.pick(&[0, 5]) }
            }
            _ => Read::Path(self.path_to_read(), self.question()),
        }
    }

    fn search_path(&mut self) -> BString {
        self.pick(&["@:/usr/bin", "/no/such::@/", "."]).replace('@', self.top).into()
    }

    fn question(&mut self) -> Question {
        use Algorithm::*;
        match self.dice.below(10) {
            0 | 1 => Question::Stat { follow: self.flip() },
            2 => Question::Link,
            3 => Question::RealPath,
            4 => Question::Access,
            5 => Question::Digest(self.pick(&[Md5, Sha1, Sha1, Sha224, Sha256, Sha384, Sha512])),
            6 => Question::Content,
            7 => Question::Paragraphs(
                self.several(2, |this| this.pick(&["exit 5", "it's (*"]).into()),
            ),
            _ => Question::Entries {
                depth: self.pick(&[None, Some(1), Some(2)]),
                follow: self.flip(),
            },
        }
    }

    fn command(&mut self) -> Command {
        let mut command = Command {
            argv: self.pick(COMMANDS).iter().map(|word| (*word).into()).collect(),
            directory: self.one_in(4, Self::path_to_read),
            umask: self.one_in(3, |this| this.pick(&[0o077, 0o002])),
            stdin: self.one_in(2, |this| this.bytes().into()),
            ..Command::default()
        };
        for name in ["WORD", "odd.name"] {
            command.env.extend(self.one_in(3, |this| (name.into(), this.path())));
        }
        command.env.extend(self.one_in(6, |this| ("PATH".into(), this.search_path())));
        command.script = self.one_in(6, |_| "printf '<%s>' \"$@\"; /bin/cat; exit 3".into());
        command
    }

    /// The larger ones travel apart from the request, and the largest in several pieces.
    fn bytes(&mut self) -> Vec<u8> {
        let size = self.pick(&[0, 1, 20, 20, 300, 300, 5000, 70_000]);
        let size = self.one_in(40, |_| 1_100_000).unwrap_or(size);
        let noise = (0..=255).cycle().skip(self.dice.below(256) as usize);
        // It may come to be run.
        b"#\nexit 7\n".iter().copied().chain(noise).take(size).collect()
    }

    fn wish(&mut self) -> Wish {
        let nothing = Basis::Content(hex::encode(Sha256::digest("")));
        let basis = self.pick(&[Basis::Kind, Basis::Untouched, nothing]);
        Wish { path: self.text_path(), action: self.action(), basis }
    }

    fn action(&mut self) -> FileAction {
        let time = |this: &mut Self| this.pick(&[None, Some(Time::Now), Some(Time::Epoch(86_400))]);
        match self.dice.below(11) {
            0 => FileAction::MakeDirectory(self.attributes()),
            1 => FileAction::Symlink { target: self.text_path(), previous_target: None },
            2 => FileAction::HardLink { source: self.text_path() },
            3 => FileAction::Remove,
            4 | 5 => match self.attributes() {
                nothing if nothing == Attributes::default() => FileAction::Remove,
                attributes => FileAction::SetAttributes(attributes),
            },
            6 => FileAction::SetTimes { accessed: time(self), modified: time(self) },
            _ => FileAction::Write(Box::new(self.write())),
        }
    }

    fn attributes(&mut self) -> Attributes {
        Attributes {
            owner: self.one_in(4, |this| this.pick(OWNERS).into()),
            group: self.one_in(4, |this| this.pick(OWNERS).into()),
            mode: self.one_in(2, |this| this.pick(MODES)),
        }
    }

    fn write(&mut self) -> Write {
        let bytes = self.bytes();
        let validator = |this: &mut Self| ["test", this.pick(&["-s", "-f", "-x"]), "%s"];
        let mut write = Write {
            sha256: self.one_in(2, |_| hex::encode(Sha256::digest(&bytes))),
            attributes: self.attributes(),
            validate: self.one_in(5, validator).map(|words| words.map(String::from).into()),
            backup: self.one_in(5, |this| format!("backup-{}", this.dice.below(3))),
            allow_in_place: self.flip(),
            ..Write::new(Source::Bytes(bytes.into()))
        };
        if let Some(source) = self.one_in(6, Self::text_path) {
            (write.content, write.sha256) = (Source::Host(source), None);
        }
        write
    }

    fn journal_work(&mut self) -> JournalWork {
        let (most_runs, most_bytes) = (self.pick(&[1, 2, 9]), self.pick(&[0, 1 << 30]));
        let mut steps = vec![JournalStep::Open { most_runs, most_bytes }];
        steps.extend(self.several(6, Self::journal_step));
        let root = self.pick(&["journal", "journal", "new/journal", "public", "to-folder"]);
        JournalWork {
            root: format!("{}/{root}", self.top).into(),
            is_exposed: self.flip(),
            run: self.pick(&["3", "4"]).into(),
            steps,
        }
    }

    fn journal_step(&mut self) -> JournalStep {
        self.copies += 1;
        let (path, at, room) = (self.path(), self.copies, self.pick(&[0, 0, 1 << 60]));
        let before = "it's %s \\".to_owned();
        match self.dice.below(8) {
            0 => JournalStep::Log(path),
            1 => JournalStep::LogDigest { path, before, after: "\n".into() },
            2 => JournalStep::LogPlace { folder: path, before },
            3 => JournalStep::Release { needed_bytes: room },
            4 | 5 => JournalStep::Keep { path, at, needed_bytes: room },
            _ => JournalStep::KeepFolder { path, at, reserve_bytes: room, most_bytes: 1 << 30 },
        }
    }
}
