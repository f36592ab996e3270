//! The flags of every command that works on hosts.

use std::path::PathBuf;

use clap::Args;
use converge_lang::{json, map};
use converge_project::{Settings, paths};
use converge_run::Slice;

use super::{ProjectArgs, ReportArgs};

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Running")]
pub(crate) struct RunArgs {
    /// Work on this host, group or pattern only; it is also the variable `target`
    #[arg(short, long, value_name = "PATTERN")]
    pub target: Option<String>,
    /// Change nothing; report what would change
    #[arg(short = 'C', long)]
    pub check: bool,
    /// Show each change as a diff, even of files that other accounts may not read
    #[arg(short = 'D', long, overrides_with = "no_diff")]
    pub diff: bool,
    /// Show no diffs, whatever the command, the settings or a task ask for
    #[arg(long)]
    pub no_diff: bool,
    /// The command shows diffs by itself, and so only of files that every account may read.
    #[arg(skip)]
    pub implies_diff: bool,
    /// How many hosts work at once [default: 256]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub forks: Option<u32>,
    /// Work on the K-th of N stable shares of the hosts
    #[arg(long, value_name = "K/N")]
    pub slice: Option<Slice>,
    /// Ask a host nothing before the task that needs it
    #[arg(long)]
    pub no_lookahead: bool,
    /// Show where the time went, by task and by host
    #[arg(long)]
    pub profile: bool,
    /// Do not wait for other runs to leave a host, nor keep them off it
    #[arg(long)]
    pub no_lock: bool,
    /// Leave no journal on the hosts, and so nothing for `undo`
    #[arg(long)]
    pub no_journal: bool,
    /// Keep a journal also for the local connection, and under Ansible's names
    #[arg(long, conflicts_with = "no_journal")]
    pub journal: bool,
    /// The machine applies a checkout to itself, and so keeps a journal of the local connection.
    #[arg(skip)]
    pub is_pull: bool,
    /// Do not mask vault values, passwords and private files; `no_log` still hides its task
    #[arg(long)]
    pub show_secrets: bool,
    /// List the hosts that would be worked on, and stop
    #[arg(long)]
    pub list_hosts: bool,
    /// More folders that hold the project's own modules
    #[arg(short = 'M', long, value_name = "FOLDERS")]
    pub module_path: Vec<String>,
    #[command(flatten)]
    pub project: ProjectArgs,
    #[command(flatten)]
    pub login: LoginArgs,
    #[command(flatten)]
    pub reports: ReportArgs,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Connecting")]
pub(crate) struct LoginArgs {
    /// Log in as this user
    #[arg(short, long, value_name = "USER")]
    user: Option<String>,
    /// Log in with this key
    #[arg(long, alias = "key-file", value_name = "FILE")]
    private_key: Option<String>,
    /// `ssh`, `local`, or one for containers such as `docker`
    #[arg(short, long, value_name = "KIND")]
    connection: Option<String>,
    /// Give up connecting after this long [default: 10]
    #[arg(short = 'T', long, value_name = "SECONDS")]
    timeout: Option<u64>,
    /// Options as for `ssh`, such as `-o ProxyJump=bastion`
    #[arg(long, value_name = "OPTIONS", allow_hyphen_values = true)]
    ssh_common_args: Option<String>,
    /// More options as for `ssh`
    #[arg(long, value_name = "OPTIONS", allow_hyphen_values = true)]
    ssh_extra_args: Option<String>,
    /// Accepted with a warning: files travel through the shell
    #[arg(
        long,
        alias = "scp-extra-args",
        value_name = "OPTIONS",
        allow_hyphen_values = true,
        hide = true
    )]
    pub sftp_extra_args: Option<String>,
    /// Ask for the login password
    #[arg(short = 'k', long)]
    ask_pass: bool,
    /// A file or script that gives the login password
    #[arg(long, alias = "conn-pass-file", value_name = "FILE", conflicts_with = "ask_pass")]
    connection_password_file: Option<String>,
    /// Run tasks as another user
    #[arg(short, long)]
    r#become: bool,
    /// The user to become [default: root]
    #[arg(long, value_name = "USER")]
    become_user: Option<String>,
    /// How to become that user: sudo, su or doas [default: sudo]
    #[arg(long, value_name = "METHOD")]
    become_method: Option<String>,
    /// Ask for the password that this needs
    #[arg(short = 'K', long)]
    ask_become_pass: bool,
    /// A file or script that gives that password
    #[arg(
        long,
        alias = "become-pass-file",
        value_name = "FILE",
        conflicts_with = "ask_become_pass"
    )]
    become_password_file: Option<String>,
}

impl RunArgs {
    /// The flags for variables and logins, as `ansible-playbook` takes them. Passwords are left out.
    pub fn ansible_words(&self) -> Vec<String> {
        let login = self.login.clone();
        let target = self
            .target
            .as_ref()
            .map(|target| json::dump(&map! { "target" => target }.into(), &json::Style::default()));
        let valued = [
            ("extra-vars", target),
            ("forks", self.forks.map(|forks| forks.to_string())),
            ("user", login.user),
            ("private-key", login.private_key),
            ("connection", login.connection),
            ("timeout", login.timeout.map(|seconds| seconds.to_string())),
            ("ssh-common-args", login.ssh_common_args),
            ("ssh-extra-args", login.ssh_extra_args),
            ("become-user", login.become_user),
            ("become-method", login.become_method),
        ];
        let mut words: Vec<_> = valued
            .into_iter()
            .filter_map(|(flag, value)| Some(format!("--{flag}={}", value?)))
            .collect();
        words.extend(self.project.extra_vars.iter().map(|text| format!("--extra-vars={text}")));
        words.extend(self.module_path.iter().map(|folders| format!("--module-path={folders}")));
        words.extend(login.r#become.then(|| "--become".into()));
        words
    }

    /// Lays the flags over `ansible.cfg`.
    pub fn amend(&self, settings: &mut Settings) {
        fn prefer<T>(setting: &mut T, flag: Option<impl Into<T>>) {
            if let Some(value) = flag {
                *setting = value.into();
            }
        }
        let login = self.login.clone();
        let path = |flag: Option<String>| -> Option<PathBuf> {
            flag.map(|text| paths::from_argument(&text))
        };
        prefer(&mut settings.forks, self.forks.map(|forks| forks as usize));
        prefer(&mut settings.remote_user, login.user);
        prefer(&mut settings.private_key_file, path(login.private_key));
        prefer(&mut settings.transport, login.connection);
        prefer(&mut settings.timeout, login.timeout);
        prefer(&mut settings.ssh_common_args, login.ssh_common_args);
        prefer(&mut settings.ssh_extra_args, login.ssh_extra_args);
        prefer(&mut settings.connection_password_file, path(login.connection_password_file));
        prefer(&mut settings.become_user, login.become_user);
        prefer(&mut settings.become_method, login.become_method);
        prefer(&mut settings.become_password_file, path(login.become_password_file));
        settings.ask_pass |= login.ask_pass;
        settings.r#become |= login.r#become;
        settings.become_ask_pass |= login.ask_become_pass;
        settings.diff_always =
            (settings.diff_always || self.diff || self.implies_diff) && !self.no_diff;
        settings.library.extend(
            self.module_path.iter().flat_map(|list| list.split(':')).map(paths::from_argument),
        );
    }
}
