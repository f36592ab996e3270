//! The flags of `converge pull` and `ansible-pull`, and the way back from them to words.

use clap::Args;

use super::passed::Passed;
use super::units::Schedule;

#[derive(Args)]
#[command(mut_arg("url", |url| {
    url.required(false)
        .default_value("")
        .hide_default_value(true)
        .help("The Git repository [default: that of this machine's last pull, with its flags]")
        .index(1)
}), mut_arg("playbooks", |playbooks| playbooks.index(2)))]
pub struct PullArgs {
    #[command(flatten)]
    pub job: PullJob,
    #[command(flatten)]
    pub identity: IdentityArgs,
    /// Also add a systemd unit and timer that pull at boot and from time to time
    #[arg(long, help_heading = "Repeating", conflicts_with_all = NOT_UNATTENDED)]
    pub install: bool,
    #[command(flatten)]
    pub schedule: Schedule,
    /// Whether to go on when the remote cannot be reached.
    #[arg(skip = true)]
    pub falls_back: bool,
}

/// Flags that need a person, or that would keep a machine from converging.
pub const NOT_UNATTENDED: [&str; 7] =
    ["check", "list-hosts", "purge", "ask-vault-password", "ask-become-pass", "ask-pass", "sleep"];

/// What to fetch and apply.
#[derive(Args, Clone)]
pub struct PullJob {
    /// The Git repository
    #[arg(value_name = "URL")]
    pub url: String,
    /// Playbooks in it, or a state tree's top.sls [default: the usual names]
    #[arg(value_name = "PLAYBOOK")]
    pub playbooks: Vec<String>,
    /// The branch, tag or commit [default: the remote's HEAD]
    #[arg(short = 'C', long = "ref", alias = "checkout", value_name = "REF")]
    pub reference: Option<String>,
    /// Keep the checkout here [default: below /var/lib/converge/pull, for root]
    #[arg(short, long, value_name = "FOLDER")]
    pub directory: Option<String>,
    /// Do nothing if this commit was already applied with success
    #[arg(short, long)]
    pub only_if_changed: bool,
    /// The folder in the repository with the pillar's top.sls [default: pillar]
    #[arg(long, value_name = "FOLDER")]
    pub pillar_root: Option<String>,
    /// Apply only a commit with a signature that `git verify-commit` accepts
    #[arg(long)]
    pub verify_commit: bool,
    /// Apply only a commit that one of the SSH keys in this file has signed
    #[arg(long, value_name = "FILE")]
    pub allowed_signers: Option<String>,
    /// The key with which Git logs in
    #[arg(long, alias = "key-file", value_name = "FILE")]
    pub private_key: Option<String>,
    /// The known_hosts file that has the Git server's key
    #[arg(long, value_name = "FILE")]
    pub known_hosts: Option<String>,
    /// Trust the Git server's key if it is new; a changed one is still refused
    #[arg(long)]
    pub accept_host_key: bool,
    /// Fetch the whole history
    #[arg(long)]
    pub full: bool,
    /// Discard edits to the files in `--directory`
    #[arg(long)]
    pub clean: bool,
    /// Remove the checkout afterwards
    #[arg(long)]
    pub purge: bool,
    /// Take the newest commit of each submodule
    #[arg(long, conflicts_with_all = ["verify_commit", "allowed_signers"])]
    pub track_subs: bool,
    /// First wait for a random time, up to this long
    #[arg(short, long, value_name = "SECONDS")]
    pub sleep: Option<u32>,
    /// How long a fetch may take, and another pull be waited for [default: 600]
    #[arg(long, value_name = "SECONDS")]
    pub patience: Option<u32>,
    #[command(flatten)]
    pub passed: Passed,
    /// Whether the command is `ansible-pull`.
    #[arg(skip)]
    pub is_ansible: bool,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "This machine")]
pub struct IdentityArgs {
    /// Its name [default: /etc/salt/minion_id, then the host name]
    #[arg(long, value_name = "NAME")]
    pub id: Option<String>,
    /// A role of it, and so a group that it is in [default: `role` in /etc/salt/grains]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub role: Vec<String>,
}

#[derive(Args)]
pub struct AnsiblePullArgs {
    #[command(flatten)]
    job: PullJob,
    /// Apply the last good checkout if the repository cannot be reached
    #[arg(short, long)]
    force: bool,
    /// The kind of repository
    #[arg(short, long, value_name = "KIND", value_parser = ["git", "ansible.builtin.git"])]
    module_name: Option<String>,
}

/// There, the repository is named by `-U`, and `-t` means tags.
pub fn as_ansible(command: clap::Command) -> clap::Command {
    command
        .about("Fetches playbooks and runs them here. This is converge, under Ansible's name.")
        .mut_arg("url", |url| url.short('U').long("url"))
        .mut_arg("tags", |tags| tags.short('t'))
        .mut_arg("limit", |limit| limit.hide(false).help("The hosts that stand for this machine"))
        .mut_arg("directory", |directory| {
            directory.help("Keep the checkout here [default: below ~/.ansible/pull]")
        })
}

impl From<AnsiblePullArgs> for PullArgs {
    fn from(AnsiblePullArgs { job, force, .. }: AnsiblePullArgs) -> Self {
        let (identity, schedule) = Default::default();
        Self {
            job: PullJob { is_ansible: true, ..job },
            identity,
            install: false,
            schedule,
            falls_back: force,
        }
    }
}

pub fn option(name: &str, value: &Option<impl ToString>) -> Option<String> {
    value.as_ref().map(|value| format!("--{name}={}", value.to_string()))
}

impl PullJob {
    /// The words after `converge pull` that mean this job, with `more` flags.
    pub fn words(&self, more: Vec<String>) -> Vec<String> {
        let switches = [
            ("--only-if-changed", self.only_if_changed),
            ("--verify-commit", self.verify_commit),
            ("--accept-host-key", self.accept_host_key),
            ("--full", self.full),
            ("--clean", self.clean),
            ("--purge", self.purge),
            ("--track-subs", self.track_subs),
        ];
        let options = [
            option("ref", &self.reference),
            option("directory", &self.directory),
            option("pillar-root", &self.pillar_root),
            option("allowed-signers", &self.allowed_signers),
            option("private-key", &self.private_key),
            option("known-hosts", &self.known_hosts),
            option("sleep", &self.sleep),
            option("patience", &self.patience),
        ];
        let switches =
            switches.into_iter().filter(|(_, is_on)| *is_on).map(|(word, _)| word.to_owned());
        let flags =
            switches.chain(options.into_iter().flatten()).chain(self.passed.words()).chain(more);
        flags.chain(["--".into(), self.url.clone()]).chain(self.playbooks.clone()).collect()
    }
}

impl IdentityArgs {
    pub fn words(&self) -> Vec<String> {
        let roles = self.role.iter().map(|role| format!("--role={role}"));
        option("id", &self.id).into_iter().chain(roles).collect()
    }
}
