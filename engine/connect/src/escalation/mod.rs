//! Starting a shell as the right account, through sudo, su or doas where needed.

mod dialogue;
mod terminal;

use converge_lang::shell::join;

use self::dialogue::Dialogue;
use crate::transport::{Channel, Transport};
use crate::{ConnectError, Result, SHELL};

/// Whom a shell runs as.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Account {
    /// The user that logged in.
    Login,
    Become(Become),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Become {
    pub method: BecomeMethod,
    pub user: String,
    pub password: Option<String>,
    /// The program to call instead of the method's own, with any words that it needs.
    pub program: Option<Vec<String>>,
    /// The options to pass; sudo's are otherwise `-H`.
    pub flags: Option<Vec<String>>,
    /// Where the program starts, for an account that may not enter the login's folder.
    pub directory: Option<String>,
    /// Whether the program is called even if the login is that account already.
    pub is_forced: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BecomeMethod {
    Sudo,
    Su,
    Doas,
}

impl BecomeMethod {
    pub fn name(self) -> &'static str {
        match self {
            Self::Sudo => "sudo",
            Self::Su => "su",
            Self::Doas => "doas",
        }
    }
}

impl Account {
    /// `None` if the login is that account already.
    pub(crate) fn escalation(&self, transport: &dyn Transport) -> Option<&Become> {
        match self {
            Self::Become(wanted) if wanted.is_forced || transport.user() != Some(&wanted.user) => {
                Some(wanted)
            }
            _ => None,
        }
    }
}

impl Become {
    /// doas reads a password from nowhere else.
    pub(crate) fn starts_with_terminal(&self) -> bool {
        self.method == BecomeMethod::Doas && self.password.is_some()
    }

    /// Starts the shell. Where no question can come, it is not waited for.
    pub(crate) async fn open(
        &self,
        transport: &dyn Transport,
        on_terminal: bool,
    ) -> Result<Channel> {
        if self.password.is_none() && self.method != BecomeMethod::Su && !on_terminal {
            return transport.open(format!("exec {}", join(self.words("", &[SHELL])))).await;
        }
        let dialogue = Dialogue::new(self)?;
        let (mut channel, mut terminal) = if on_terminal {
            let opened = terminal::open(transport, &dialogue.command()).await;
            opened
                .map(|(channel, terminal)| (channel, Some(terminal)))
                .map_err(|e| self.blame(e))?
        } else {
            (transport.open(format!("exec {}", join(dialogue.command()))).await?, None)
        };
        dialogue.hold(&mut channel, terminal.as_mut()).await?;
        if let Some(terminal) = terminal {
            terminal::keep_open(terminal);
        }
        Ok(channel)
    }

    /// The words that run `command` as the account. Only sudo can be told its `prompt`.
    pub(crate) fn words(&self, prompt: &str, command: &[&str]) -> Vec<String> {
        let enter = |directory| [SHELL, "-c", r#"cd -- "$0" && exec "$@""#, directory];
        let mut words: Vec<_> =
            self.directory.as_deref().into_iter().flat_map(enter).map(String::from).collect();
        words.extend(self.program.clone().unwrap_or_else(|| vec![self.method.name().into()]));
        let usual = if self.method == BecomeMethod::Sudo { vec!["-H".into()] } else { vec![] };
        words
            .extend(self.flags.clone().unwrap_or(usual).into_iter().filter_map(allowing_questions));
        let (user, line) = (self.user.as_str(), format!("exec {}", join(command)));
        let rest = match (self.method, &self.password) {
            (BecomeMethod::Su, _) => vec!["-c", &line, "--", user],
            (_, None) => [&["-n", "-u", user], command].concat(),
            (BecomeMethod::Sudo, _) => [&["-S", "-p", prompt, "-u", user], command].concat(),
            (BecomeMethod::Doas, _) => [&["-u", user], command].concat(),
        };
        words.extend(rest.into_iter().map(String::from));
        words
    }

    /// The error for a shell that ended before it answered.
    pub(crate) fn explain_exit(&self, complaint: &str) -> ConnectError {
        let wants_password = [
            "a password is required",
            "interactive authentication is required",
            "Authentication required",
            "Authorization required",
        ];
        match complaint {
            "" => ConnectError::Lost(format!("{} ended without a word", self.method.name())),
            _ if wants_password.iter().any(|words| complaint.contains(words)) => {
                self.missing_password()
            }
            _ => self.blame(ConnectError::failed(complaint)),
        }
    }

    pub(crate) fn missing_password(&self) -> ConnectError {
        ConnectError::failed(format!(
            "Missing {} password: pass `--ask-become-pass`, or set `ansible_become_password`",
            self.method.name()
        ))
    }

    fn blame(&self, error: ConnectError) -> ConnectError {
        let ConnectError::Failed(reason) = error else { return error };
        ConnectError::failed(format!(
            "cannot become `{}` with {}: {reason}. Check become_user, become_method, and what the \
             host allows the login",
            self.user,
            self.method.name()
        ))
    }
}

/// The flag without sudo's `-n`, which is added again where there is no password to give.
fn allowing_questions(flag: String) -> Option<String> {
    let is_cluster = |letters: &str| letters.chars().all(|letter| "AbBEHiknPSs".contains(letter));
    match flag.strip_prefix('-') {
        Some("n" | "-non-interactive") => None,
        Some(letters) if is_cluster(letters) => Some(flag.replace('n', "")),
        _ => Some(flag),
    }
}

/// Whether sudo's `requiretty`, or the like, was what stood in the way.
pub(crate) fn asks_for_terminal(reason: &str) -> bool {
    ["must have a tty", "a tty is required"].iter().any(|words| reason.contains(words))
}
