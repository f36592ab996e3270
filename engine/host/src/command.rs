//! Commands as argument vectors, and what they return.

use std::borrow::Cow;
use std::fmt;

use converge_lang::shell::join;
use converge_lang::utf8;
use converge_ops::{self as ops, BString, StartFailure};

pub(crate) const LIBRARY: &str = include_str!("library.sh");

/// A program to run on a host. No word of it is ever read by a shell as syntax.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Command {
    script: Option<&'static str>,
    argv: Vec<String>,
    env: Vec<(String, String)>,
    directory: Option<String>,
    umask: Option<u32>,
    stdin: Option<Vec<u8>>,
    ignores_task_environment: bool,
    pub(crate) earliest: Earliest,
    pub(crate) may_run_aside: bool,
    pub(crate) needs: Vec<String>,
}

/// When prefetch may send a probe.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Earliest {
    #[default]
    AnyTime,
    InItsTask,
    InItsTurn,
}

impl Command {
    pub fn new<S: Into<String>>(argv: impl IntoIterator<Item = S>) -> Self {
        Self::default().args(argv)
    }

    /// Fixed POSIX shell source, which gets the arguments as `$1`, `$2` and so on. It may call
    /// the functions of `library.sh`.
    pub fn script(source: &'static str) -> Self {
        Self::default().through_script(source)
    }

    /// Hands the command's words to fixed shell source, as `"$@"`, instead of running them.
    #[must_use]
    pub fn through_script(self, source: &'static str) -> Self {
        Self { script: Some(source), ..self }
    }

    #[must_use]
    pub fn arg(self, word: impl Into<String>) -> Self {
        self.args([word])
    }

    #[must_use]
    pub fn args<S: Into<String>>(mut self, words: impl IntoIterator<Item = S>) -> Self {
        self.argv.extend(words.into_iter().map(Into::into));
        self
    }

    /// Adds the word only if `condition` holds.
    #[must_use]
    pub fn flag(self, word: &str, condition: bool) -> Self {
        self.args(condition.then_some(word))
    }

    /// Adds the word and the value, if there is a value.
    #[must_use]
    pub fn option(self, word: &str, value: Option<impl ToString>) -> Self {
        self.args(value.into_iter().flat_map(|value| [word.to_owned(), value.to_string()]))
    }

    #[must_use]
    pub fn env(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.env.push((name.into(), value.into()));
        self
    }

    /// Asks for English messages, so that the output can be parsed.
    #[must_use]
    pub fn untranslated(self) -> Self {
        self.env("LC_ALL", "C").env("LANGUAGE", "C")
    }

    #[must_use]
    pub fn directory(mut self, path: impl Into<String>) -> Self {
        self.directory = Some(path.into());
        self
    }

    #[must_use]
    pub fn umask(mut self, mask: u32) -> Self {
        self.umask = Some(mask);
        self
    }

    /// The input appears in no process's arguments, so it is the way to pass a secret.
    #[must_use]
    pub fn stdin(mut self, input: impl Into<Vec<u8>>) -> Self {
        self.stdin = Some(input.into());
        self
    }

    /// The same for text, which may stand for bytes that are not UTF-8.
    #[must_use]
    pub fn stdin_text(self, input: &str) -> Self {
        self.stdin(utf8::encode(input))
    }

    #[must_use]
    pub fn without_task_environment(self) -> Self {
        Self { ignores_task_environment: true, ..self }
    }

    /// For a probe that asks another machine. Prefetch sends it early only for a loop that has begun.
    #[must_use]
    pub fn in_its_task(self) -> Self {
        Self { earliest: Earliest::InItsTask, ..self }
    }

    /// For a probe that prefetch must never send early, such as a download.
    #[must_use]
    pub fn in_its_turn(self) -> Self {
        Self { earliest: Earliest::InItsTurn, ..self }
    }

    /// For a slow probe that takes no lock, and so can run while other reads do.
    #[must_use]
    pub fn aside(self) -> Self {
        Self { may_run_aside: true, ..self }
    }

    /// For a probe that prints nothing unless one of these paths is there, and then need not be
    /// started. They may have a `*`.
    #[must_use]
    pub fn needing(self, paths: impl IntoIterator<Item = String>) -> Self {
        Self { needs: paths.into_iter().collect(), ..self }
    }

    pub(crate) fn has_nul(&self) -> bool {
        let variables = self.env.iter().flat_map(|(name, value)| [name, value]);
        self.argv.iter().chain(variables).chain(&self.directory).any(|text| text.contains('\0'))
    }

    /// The op, with a task's `environment` beneath the command's own.
    pub(crate) fn to_op(&self, environment: &[(String, String)]) -> ops::Command {
        let beneath = if self.ignores_task_environment { &[] } else { environment };
        let variables = beneath.iter().chain(&self.env);
        ops::Command {
            script: self.script.map(|script| [LIBRARY, script].concat()),
            argv: self.argv.iter().map(|word| bytes(word)).collect(),
            env: variables.map(|(name, value)| (bytes(name), bytes(value))).collect(),
            directory: self.directory.as_deref().map(bytes),
            umask: self.umask,
            stdin: self.stdin.clone().map(BString::from),
        }
    }
}

/// The command as a person would type it, without its environment or input.
impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = if self.script.is_some() { "(script) " } else { "" };
        write!(f, "{prefix}{}", join(&self.argv))
    }
}

/// The bytes that a name or a word stands for.
pub(crate) fn bytes(text: &str) -> BString {
    utf8::encode(text).into_owned().into()
}

/// The other way round.
pub(crate) fn text(bytes: &[u8]) -> String {
    utf8::decode(bytes).into_owned()
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Output {
    pub status: i32,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub start_failure: Option<StartFailure>,
}

impl From<ops::Output> for Output {
    fn from(ops::Output { status, stdout, stderr, start_failure }: ops::Output) -> Self {
        Self { status, stdout: stdout.into(), stderr: stderr.into(), start_failure }
    }
}

impl Output {
    pub fn succeeded(&self) -> bool {
        self.status == 0
    }

    pub fn stdout_text(&self) -> Cow<'_, str> {
        utf8::decode(&self.stdout)
    }

    pub fn stderr_text(&self) -> Cow<'_, str> {
        utf8::decode(&self.stderr)
    }

    /// The best short account of a failure: stderr, else stdout, else the status.
    pub fn complaint(&self) -> String {
        let texts = [self.stderr_text(), self.stdout_text()];
        let said = texts.iter().map(|text| text.trim()).find(|text| !text.is_empty());
        said.map_or_else(|| format!("exit status {}", self.status), str::to_owned)
    }
}

/// What a resident program made of a request.
pub enum Answer {
    Sections(Vec<Output>),
    NotStarted(Output),
}
