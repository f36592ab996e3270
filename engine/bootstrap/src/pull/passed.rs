//! The flags that a pull only hands on to the run.

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

/// Its long names, its letter, the name of its value if it takes one, and its help if it is shown.
type Flag = (&'static str, Option<char>, Option<&'static str>, &'static str);

#[rustfmt::skip]
const FLAGS: [Flag; 26] = [
    ("check", None, None, "Change nothing; report what would change"),
    ("diff", None, None, "Show each change as a diff, even of files that other accounts may not read"),
    ("no-diff", None, None, "Show no diffs"),
    ("inventory inventory-file", Some('i'), Some("SOURCE"), "An inventory, from the top of the repository"),
    ("limit", Some('l'), Some("PATTERN"), ""),
    ("extra-vars", Some('e'), Some("VARS"), "Variables that outrank all others: `a=1 b=2`, JSON or `@FILE`"),
    ("tags", None, Some("TAGS"), "Run only the tasks with one of these tags"),
    ("skip-tags", None, Some("TAGS"), "Leave out the tasks with one of these tags"),
    ("list-hosts", None, None, "List the hosts that would be worked on, and stop"),
    ("vault-id", None, Some("ID"), "A vault password: a file, a script or `prompt`, optionally behind `LABEL@`"),
    ("vault-password-file vault-pass-file", None, Some("FILE"), "A file or script that gives a vault password"),
    ("ask-vault-password ask-vault-pass", Some('J'), None, "Ask for the vault password"),
    ("ask-become-pass", Some('K'), None, "Ask for the password that `become` needs"),
    ("become-password-file become-pass-file", None, Some("FILE"), "A file or script that gives that password"),
    ("verbose", Some('v'), None, "Say more"),
    ("strict", None, None, "Refuse what ansible-core 2.21 refuses, instead of warning"),
    ("flush-cache", None, None, ""),
    ("module-path", Some('M'), Some("FOLDERS"), ""),
    ("connection", Some('c'), Some("KIND"), ""),
    ("user", Some('u'), Some("USER"), ""),
    ("timeout", Some('T'), Some("SECONDS"), ""),
    ("ask-pass", Some('k'), None, ""),
    ("connection-password-file conn-pass-file", None, Some("FILE"), ""),
    ("ssh-common-args", None, Some("OPTIONS"), ""),
    ("ssh-extra-args", None, Some("OPTIONS"), ""),
    ("sftp-extra-args scp-extra-args", None, Some("OPTIONS"), ""),
];

/// Each use of a flag, by its long name.
#[derive(Clone, Default)]
pub struct Passed(pub Vec<(&'static str, Option<String>)>);

impl Passed {
    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|(given, _)| *given == name)
    }

    pub fn values(&self, name: &str) -> Vec<String> {
        self.0
            .iter()
            .filter(|(given, _)| *given == name)
            .filter_map(|(_, value)| value.clone())
            .collect()
    }

    pub fn without(&self, name: &str) -> Self {
        Self(self.0.iter().filter(|(given, _)| *given != name).cloned().collect())
    }

    pub fn words(&self) -> Vec<String> {
        let word = |(name, value): &(&str, Option<String>)| match value {
            Some(value) => format!("--{name}={value}"),
            None => format!("--{name}"),
        };
        self.0.iter().map(word).collect()
    }
}

fn name_of((names, ..): &Flag) -> &'static str {
    names.split(' ').next().unwrap_or(names)
}

fn declare(flag: &Flag) -> Arg {
    let (names, letter, value, help) = *flag;
    let arg =
        Arg::new(name_of(flag)).long(name_of(flag)).aliases(names.split(' ').skip(1)).short(letter);
    let arg = arg.help(help).hide(help.is_empty()).help_heading("Running");
    match value {
        Some(_) if names == "connection" => arg.action(ArgAction::Append).value_parser(["local"]),
        Some(value) => arg.action(ArgAction::Append).value_name(value).allow_hyphen_values(true),
        None if names == "verbose" => arg.action(ArgAction::Count),
        None => arg.action(ArgAction::SetTrue),
    }
}

impl Args for Passed {
    fn augment_args(command: Command) -> Command {
        command.args(FLAGS.iter().map(declare))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Passed {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut given = Vec::new();
        for flag in &FLAGS {
            let name = name_of(flag);
            if flag.2.is_some() {
                let values = matches.get_many::<String>(name).into_iter().flatten();
                given.extend(values.map(|value| (name, Some(value.clone()))));
            } else {
                let count = if name == "verbose" {
                    matches.get_count(name)
                } else {
                    matches.get_flag(name).into()
                };
                given.extend((0..count).map(|_| (name, None)));
            }
        }
        Ok(Self(given))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|fresh| *self = fresh)
    }
}
