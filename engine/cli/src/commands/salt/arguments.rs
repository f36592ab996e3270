//! The flags of `converge salt`. Where Salt has a letter, it means what it does there.

use std::path::{Path, PathBuf};

use clap::Args;
use converge_bootstrap::pull::{Memory, Tree};
use converge_lang::{Diagnostic, Kind, Result};
use converge_salt::{Call, Settings, Target};

use super::output::Presentation;
use crate::arguments::RunArgs;

#[derive(Args)]
#[command(
    mut_arg("check", |check| check.short(None)),
    mut_arg("connection", |connection| connection.short(None)),
    mut_arg("become", |flag| flag.short(None)),
    mut_arg("target", |target| target.short(None)),
    mut_arg("timeout", |timeout| timeout.short('t').short_alias('T').value_parser(seconds)),
    after_help = "Examples:\n  converge salt 'web*' state.apply nginx test=True\n  converge salt --local --file-root salt state.highstate"
)]
pub(crate) struct SaltArgs {
    /// The target unless `--local` is given, the function, and its arguments
    #[arg(required = true, value_name = "TARGET FUNCTION ARGUMENT")]
    words: Vec<String>,
    /// Work on this machine, as `salt-call --local` does
    #[arg(long, conflicts_with_all = ["matcher", "roster_file"])]
    pub local: bool,
    /// A folder or Git URL of states, perhaps behind `ENV=`; the first has precedence [default: /srv/salt]
    #[arg(long, value_name = "ROOT")]
    file_root: Vec<String>,
    /// The same for the pillar [default: /srv/pillar]
    #[arg(long, value_name = "ROOT")]
    pillar_root: Vec<String>,
    /// The folder of `master`, `roster`, `minion`, `minion_id` and `grains` [default: /etc/salt]
    #[arg(short, long, value_name = "FOLDER")]
    pub config_dir: Option<PathBuf>,
    /// Take the hosts from this salt-ssh roster
    #[arg(long, value_name = "FILE", conflicts_with = "inventory")]
    pub roster_file: Option<PathBuf>,
    /// This machine's id
    #[arg(long, requires = "local")]
    id: Option<String>,
    /// Work on no more than this many hosts at once, or this share of them, as in 25%
    #[arg(short, long, alias = "batch", value_name = "N", value_parser = BatchSize::parse, conflicts_with = "forks")]
    pub batch_size: Option<BatchSize>,
    /// With `--batch-size`, wait this long after a host before the next takes its place
    #[arg(long, value_name = "SECONDS", requires = "batch_size")]
    pub batch_wait: Option<u32>,
    /// Stop a host at its first state that fails, and with `--batch-size` start no more hosts
    #[arg(long)]
    pub failhard: bool,
    /// Show what the states would change, ask, and then apply exactly that
    #[arg(long, conflicts_with_all = ["check", "output", "junit", "summary", "html"])]
    pub confirm: bool,
    /// Accepted from scripts for `salt-call`: a failure always gives exit code 1
    #[arg(long, hide = true)]
    retcode_passthrough: bool,
    #[command(flatten)]
    pub presentation: Presentation,
    #[command(flatten)]
    matcher: Matcher,
    #[command(flatten)]
    pub run: RunArgs,
}

#[derive(Args)]
#[group(id = "matcher", multiple = false)]
struct Matcher {
    /// The target is `GRAIN:GLOB`
    #[arg(short = 'G', long)]
    grain: bool,
    /// The target is `GRAIN:EXPRESSION`
    #[arg(short = 'P', long)]
    grain_pcre: bool,
    /// The target is `PILLAR:GLOB`
    #[arg(short = 'I', long)]
    pillar: bool,
    /// The target is a compound, such as `web* and G@os:Debian`
    #[arg(short = 'C', long)]
    compound: bool,
    /// The target is a regular expression
    #[arg(short = 'E', long)]
    pcre: bool,
    /// The target is names with commas between them
    #[arg(short = 'L', long)]
    list: bool,
    /// The target is a nodegroup, or a group of the inventory
    #[arg(short = 'N', long)]
    nodegroup: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum BatchSize {
    Hosts(usize),
    Percent(usize),
}

impl BatchSize {
    fn parse(text: &str) -> Result<Self, &'static str> {
        let size = |digits: &str| digits.parse().ok().filter(|size| *size > 0);
        let parsed = text
            .strip_suffix('%')
            .map_or(size(text).map(Self::Hosts), |share| size(share).map(Self::Percent));
        parsed.ok_or("write a number of hosts, or a share such as 25%; to become another user, write `--become`")
    }

    pub fn of(self, hosts: usize) -> usize {
        match self {
            Self::Hosts(count) => count,
            Self::Percent(share) => (hosts.saturating_mul(share) / 100).max(1),
        }
    }
}

fn seconds(text: &str) -> Result<u64, &'static str> {
    text.parse()
        .map_err(|_| "write a number of seconds; to choose among the hosts, write `--target`")
}

impl Matcher {
    fn name(&self) -> &'static str {
        let flags = [
            (self.grain, "grain"),
            (self.grain_pcre, "grain_pcre"),
            (self.pillar, "pillar"),
            (self.compound, "compound"),
            (self.pcre, "pcre"),
            (self.list, "list"),
            (self.nodegroup, "nodegroup"),
        ];
        flags.iter().find(|(is_set, _)| *is_set).map_or("glob", |(_, name)| name)
    }
}

impl SaltArgs {
    pub fn request(&self) -> Result<(Target, Call)> {
        let (expression, function, arguments) = match (self.local, &self.words[..]) {
            (true, [function, arguments @ ..]) => ("*", function, arguments),
            (false, [target, function, arguments @ ..]) => (&**target, function, arguments),
            _ => {
                let error = Diagnostic::new(Kind::Usage, "a target and a function are needed");
                return Err(error
                    .hint("write `converge salt '*' test.ping`, or `--local` for this machine"));
            }
        };
        let mut call = Call::parse(function, arguments)?;
        call.is_test |= self.run.check;
        Ok((Target { matcher: self.matcher.name().into(), expression: expression.into() }, call))
    }

    /// The names of the states, and of the other arguments. Anything else may hold a secret.
    pub fn for_journal(&self) -> Vec<String> {
        let is_name = |it: &str| it.chars().all(|c| c.is_alphanumeric() || "._-,/".contains(c));
        let shown = |(index, word): (usize, &String)| match word.split_once('=') {
            Some(("mods" | "saltenv" | "pillarenv", value)) if is_name(value) => word.clone(),
            Some((name, value)) if is_name(name) => crate::origin::masked(name, &value.into()),
            None if index == 0 && is_name(word) => word.clone(),
            _ => converge_lang::secrets::MASK.into(),
        };
        self.words.iter().skip(if self.local { 1 } else { 2 }).enumerate().map(shown).collect()
    }

    pub fn folder(&self) -> PathBuf {
        self.config_dir.clone().unwrap_or("/etc/salt".into())
    }

    pub fn settings(&self, call: &Call) -> Result<Settings> {
        if let Some(folder) = self.config_dir.as_ref().filter(|folder| !folder.is_dir()) {
            return Err(Diagnostic::new(
                Kind::NotFound,
                format!("there is no folder `{}`", folder.display()),
            ));
        }
        let mut settings = Settings::load(&self.folder(), self.local)?;
        if let Some(Tree { file_root, pillar_root, id }) = self.pulled_tree(&settings)? {
            settings.set_roots("file_roots", &[file_root])?;
            settings.set_roots("pillar_roots", pillar_root.as_slice())?;
            settings.set_given("id", id);
        }
        settings.set_roots("file_roots", &self.file_root)?;
        settings.set_roots("pillar_roots", &self.pillar_root)?;
        settings.set_given("id", self.id.clone());
        settings.set_given("saltenv", call.env.clone());
        settings.set_given("failhard", self.failhard.then_some(true));
        Ok(settings)
    }

    /// The tree of this machine's last pull, unless it is given another.
    fn pulled_tree(&self, settings: &Settings) -> Result<Option<Tree>> {
        let has_other =
            !self.file_root.is_empty() || settings.names_roots() || Path::new("/srv/salt").is_dir();
        if !self.local || has_other {
            return Ok(None);
        }
        Ok(Memory::recall()?.and_then(|memory| memory.tree))
    }
}
