use converge_host::read::Probe;
use converge_host::ssh::HostKeyCheck;
use converge_host::{Command, Endpoint, Output, Reader};
use converge_lang::{shell, utf8};

use crate::prelude::*;

const MARK: &str = "<<CHANGED>>";

/// RSYNC WORD...: gives rsync's `ssh` the keys in `CONVERGE_HOST_KEYS`, for as long as it runs.
const WITH_HOST_KEYS: &str = r#"
folder=$(_cv_scratch) || exit
trap 'rm -rf "$folder"' EXIT
printf %s "$CONVERGE_HOST_KEYS" >"$folder/known_hosts" || exit
option="-o 'GlobalKnownHostsFile=\"$folder/known_hosts\"'"
for word do
    shift
    case $word in '--rsh=ssh '*) word="--rsh=ssh $option ${word#--rsh=ssh }" option='' ;; esac
    set -- "$@" "$word"
done
command -v -- "$1" >/dev/null || { echo "$1: No such file or directory" >&2; exit 127; }
"$@""#;

/// Copies a tree with rsync, which both ends must have. The near end is the controller, or the
/// host that the task is delegated to.
#[derive(Params)]
#[module(name = "ansible.posix.synchronize", returns("cmd", "rc", "msg", "stdout_lines"))]
#[module(domain = &domains::NETWORK, may_write_on_controller)]
pub struct Synchronize {
    /// What to copy. A final slash copies a folder's content, not the folder.
    src: String,
    /// Where to put it.
    dest: String,
    /// Whether the near end sends or receives.
    #[param(default = "push")]
    mode: Direction,
    /// Turns on `recursive`, `links`, `perms`, `times`, `owner` and `group`, and copies devices.
    #[param(default = "true")]
    archive: bool,
    /// Go into folders.
    recursive: Option<bool>,
    /// Copy links as links.
    links: Option<bool>,
    /// Keep modes.
    perms: Option<bool>,
    /// Keep modification times.
    times: Option<bool>,
    /// Keep owners.
    owner: Option<bool>,
    /// Keep groups.
    group: Option<bool>,
    /// Compare by content, not by size and time.
    checksum: bool,
    /// Compress on the way.
    #[param(default = "true")]
    compress: bool,
    /// Copy what links lead to.
    copy_links: bool,
    /// Put all files in place at the end.
    #[param(default = "true")]
    delay_updates: bool,
    /// Remove what `src` does not have.
    delete: bool,
    /// Copy folders without going into them.
    dirs: bool,
    /// Create no new files.
    existing_only: bool,
    /// Keep a file that was sent in part.
    partial: bool,
    /// Folders with files to link to instead of copying.
    link_dest: Vec<String>,
    /// More options for rsync.
    rsync_opts: Vec<String>,
    /// The command that starts rsync at the far end.
    rsync_path: Option<String>,
    /// Seconds of silence after which to give up; 0 never does.
    #[param(default = "0")]
    rsync_timeout: u32,
    /// The far end's SSH port.
    dest_port: Option<u16>,
    /// The key to log in with.
    private_key: Option<String>,
    /// Log in as the inventory's user, not as ssh_config says.
    #[param(default = "true")]
    set_remote_user: bool,
    /// Let ssh use a shared connection.
    ssh_connection_multiplexing: bool,
    /// Give ssh the inventory's `ssh_args`, `ssh_common_args` and `ssh_extra_args`.
    use_ssh_args: bool,
    /// Have ssh check the far end's host key. By default it does if converge does, and by the same keys.
    verify_host: Option<bool>,
}

#[derive(Choice, Clone, Copy, PartialEq)]
enum Direction {
    Push,
    Pull,
}

/// How ssh reaches the task's own host.
struct FarEnd {
    host: String,
    user: Option<String>,
    port: Option<String>,
    key: Option<String>,
    password: Option<String>,
    arguments: Vec<String>,
    becomes: Option<String>,
    key_check: HostKeyCheck,
}

impl Module for Synchronize {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let is_remote = matches!(task.host.endpoint(), Endpoint::Ssh(_));
        if matches!(task.host.endpoint(), Endpoint::Guest(_)) {
            return Err(Failure::at(
                "`synchronize` cannot reach a container; use `copy`",
                &task.span,
            ));
        }
        let controller = (is_remote && task.delegate.is_none())
            .then(|| task.host.controller(task.controller.playbook_dir().to_owned()));
        let near: &Reader = controller.as_ref().unwrap_or(&task.host);
        let far = FarEnd::find(task).await?;
        let paths = self.paths(task, near, far.as_ref()).await?;
        self.refuse_links_within(&paths[2])?;
        let command = self.command(far.as_ref())?;
        let trial = command.clone().arg("--dry-run").args(paths.clone());
        let tried = near.read(Probe(self.with_host_keys(&trial, far.as_ref()))).await?;
        let mut plan = Plan::new(result(&trial, &tried)?);
        if plan.predicted.changed || self.rsync_opts.iter().any(|o| o.starts_with("--remove-s")) {
            let command = command.args(paths);
            let rsync = self.with_host_keys(&command, far.as_ref());
            let listing = tried.stdout_text();
            let effects: Vec<_> =
                changes(&listing).map(|line| Effect::unknown(format!("rsync {line}"))).collect();
            let mut step = Step::from(Run::new(rsync, move |output, _| result(&command, output)));
            if controller.is_some() {
                step = Step::OnController(task.controller.playbook_dir().into(), Box::new(step));
            }
            plan.add(effects, step);
        }
        Ok(plan)
    }
}

impl FarEnd {
    /// `None` if both ends are one machine.
    async fn find(task: &Task) -> Result<Option<Self>> {
        let variable =
            |name| Ok::<_, Failure>(task.templar.variable(name)?.map(|value| value.to_string()));
        Ok(match (task.host.endpoint(), &task.delegate) {
            (Endpoint::Ssh(options), None) => {
                let login = task.host.login().await?;
                Some(Self {
                    host: options.host.clone(),
                    user: options.user.clone(),
                    port: options.port.map(|port| port.to_string()),
                    key: options.private_key_file.as_ref().map(|path| path.display().to_string()),
                    password: options.password.clone(),
                    arguments: options.arguments.clone(),
                    becomes: login.is_escalated.then(|| login.user.clone()),
                    key_check: task.host.host_key_check(options).await?,
                })
            }
            (_, Some(delegate)) if *delegate != task.host_name => {
                let is_here = matches!(task.host.endpoint(), Endpoint::Local(_));
                let is_local = variable("ansible_connection")?.as_deref() == Some("local");
                if is_here && is_local {
                    return Ok(None);
                }
                Some(Self {
                    host: variable("ansible_host")?.unwrap_or(task.host_name.to_string()),
                    user: variable("ansible_user")?,
                    port: variable("ansible_port")?,
                    key: variable("ansible_ssh_private_key_file")?.filter(|_| is_here),
                    password: variable("ansible_password")?,
                    arguments: variable("ansible_ssh_common_args")?.into_iter().collect(),
                    becomes: None,
                    key_check: task.host.host_key_check(&task.controller.ssh_options()?).await?,
                })
            }
            _ => None,
        })
    }
}

/// A quiet rsync lists no changes, and the list is what tells whether there is anything to do.
fn without_quiet(option: &str) -> Option<String> {
    // These letters take the rest of the word as their value.
    let is_switch = |letter: char| letter.is_ascii_alphabetic() && !"BefMT".contains(letter);
    let kept = match option.strip_prefix('-') {
        Some("-quiet") => return None,
        Some(letters) if letters.chars().all(is_switch) => option.replace('q', ""),
        _ => option.to_owned(),
    };
    Some(kept).filter(|kept| !["", "-"].contains(&kept.as_str()))
}

/// Playbooks put a whole path in quotes, which Ansible takes off.
fn unquoted(path: &str) -> &str {
    let within = |quote| path.strip_prefix(quote)?.strip_suffix(quote);
    within('\'').or_else(|| within('"')).unwrap_or(path)
}

impl Synchronize {
    /// The source and the destination, as rsync takes them.
    async fn paths(&self, task: &Task, near: &Reader, far: Option<&FarEnd>) -> Result<[String; 3]> {
        let is_pushed = self.mode == Direction::Push;
        let (src, dest) = (unquoted(&self.src), unquoted(&self.dest));
        let (own, other) = if is_pushed { (src, dest) } else { (dest, src) };
        let mut own = HostPath::expand(near, own).await?.0;
        let found = task.controller.find("files", &own).ok();
        if let Some(found) = found.filter(|_| matches!(near.endpoint(), Endpoint::Local(_))) {
            let slash = if own.ends_with('/') { "/" } else { "" };
            own = format!("{}{slash}", utf8::from_path(found).trim_end_matches('/'));
        }
        let is_served = [src, dest].iter().any(|path| path.starts_with("rsync://"));
        let other = match far.filter(|_| !is_served) {
            Some(FarEnd { host, user, .. }) => {
                let user =
                    user.as_ref().filter(|_| self.set_remote_user).map(|user| format!("{user}@"));
                let host = if host.contains(':') { format!("[{host}]") } else { host.clone() };
                format!("{}{host}:{other}", user.unwrap_or_default())
            }
            None => HostPath::expand(near, other).await?.0,
        };
        Ok(if is_pushed { ["--".into(), own, other] } else { ["--".into(), other, own] })
    }

    fn command(&self, far: Option<&FarEnd>) -> Result<Command> {
        let kept = [
            ("recursive", self.recursive),
            ("links", self.links),
            ("perms", self.perms),
            ("times", self.times),
            ("owner", self.owner),
            ("group", self.group),
        ];
        let exceptions = kept.iter().filter(|(_, wanted)| *wanted == Some(!self.archive));
        let prefix = if self.archive { "--no-" } else { "--" };
        let sudo = far
            .and_then(|far| far.becomes.as_ref())
            .map(|user| format!("sudo -u {} rsync", shell::quote(user)));
        let start = match far.and_then(|far| far.password.as_ref()) {
            Some(password) => Command::new(["sshpass", "-e", "rsync"]).env("SSHPASS", password),
            None => Command::new(["rsync"]),
        };
        Ok(start
            .flag("--delay-updates", self.delay_updates)
            .flag("-F", self.delay_updates)
            .flag("--compress", self.compress)
            .args((self.rsync_timeout > 0).then(|| format!("--timeout={}", self.rsync_timeout)))
            .flag("--delete-after", self.delete)
            .flag("--existing", self.existing_only)
            .flag("--checksum", self.checksum)
            .flag("--copy-links", self.copy_links)
            .flag("--archive", self.archive)
            .args(exceptions.map(|(name, _)| format!("{prefix}{name}")))
            .flag("--dirs", self.dirs)
            .args(far.map(|far| self.remote_shell(far)).transpose()?)
            .args(self.rsync_path.clone().or(sudo).map(|path| format!("--rsync-path={path}")))
            .args(self.rsync_opts.iter().filter_map(|option| without_quiet(option)))
            .flag("--partial", self.partial)
            .flag("-H", !self.link_dest.is_empty())
            .flag("-vv", self.reuses_files())
            .args(self.link_dest.iter().map(|folder| format!("--link-dest={folder}")))
            .arg(format!("--out-format={MARK}%i %n%L")))
    }

    /// Such a folder would come to hold links to its own files, over and over.
    fn refuse_links_within(&self, destination: &str) -> Result<()> {
        let holds_it = |folder: &&String| std::path::Path::new(destination).starts_with(folder);
        match self.link_dest.iter().find(holds_it) {
            Some(folder) => Err(Failure::new(format!(
                "`dest` is within `link_dest` {folder}, which would cause recursion"
            ))),
            None => Ok(()),
        }
    }

    /// rsync lists what it links or copies from another folder only if it lists everything.
    fn reuses_files(&self) -> bool {
        let reuses = |option: &String| {
            option.starts_with("--link-dest") || option.starts_with("--copy-dest")
        };
        !self.link_dest.is_empty() || self.rsync_opts.iter().any(reuses)
    }

    fn remote_shell(&self, far: &FarEnd) -> Result<String> {
        let port = self.dest_port.map(|port| port.to_string()).or(far.port.clone());
        // The arguments may say where the known hosts are.
        let uses_arguments =
            self.use_ssh_args || matches!(far.key_check, HostKeyCheck::AsConfigured);
        let own = if uses_arguments { far.arguments.join(" ") } else { String::new() };
        let ssh = Command::new(["ssh"])
            .option("-S", (!self.ssh_connection_multiplexing).then_some("none"))
            .option("-i", self.private_key.as_ref().or(far.key.as_ref()))
            .option("-o", port.map(|port| format!("Port={port}")))
            .args(self.checking(far).into_iter().flat_map(|option| ["-o".into(), option]))
            .args(
                shell::split(&own)
                    .map_err(|error| Failure::new(format!("in ssh's arguments, {error}")))?,
            );
        Ok(format!("--rsh={ssh}"))
    }

    /// ssh's options about the host key.
    fn checking(&self, far: &FarEnd) -> Vec<String> {
        match (self.verify_host, &far.key_check) {
            (Some(false), _) | (None, HostKeyCheck::Off) => {
                vec!["StrictHostKeyChecking=no".into(), "UserKnownHostsFile=/dev/null".into()]
            }
            (_, HostKeyCheck::Against { alias, accepts_new, .. }) => {
                let strictness = if *accepts_new { "accept-new" } else { "yes" };
                let alias = alias.iter().map(|alias| format!("HostKeyAlias={alias}"));
                alias.chain([format!("StrictHostKeyChecking={strictness}")]).collect()
            }
            (_, HostKeyCheck::Off | HostKeyCheck::AsConfigured) => Vec::new(),
        }
    }

    fn with_host_keys(&self, rsync: &Command, far: Option<&FarEnd>) -> Command {
        match far.map(|far| &far.key_check).filter(|_| self.verify_host != Some(false)) {
            Some(HostKeyCheck::Against { known_hosts, .. }) => {
                rsync.clone().env("CONVERGE_HOST_KEYS", known_hosts).through_script(WITH_HOST_KEYS)
            }
            _ => rsync.clone(),
        }
    }
}

fn result(command: &Command, output: &Output) -> Result<Outcome> {
    if !output.succeeded() {
        return Err(Failure::new(output.complaint())
            .with("cmd", command.to_string())
            .with("rc", output.status));
    }
    let text = output.stdout_text();
    let listing = text.replace(MARK, "");
    let values = map! {
        "cmd" => command.to_string(),
        "rc" => 0,
        "stdout_lines" => listing.lines().filter(|line| !line.is_empty()).collect::<Value>(),
        "msg" => listing,
    };
    Ok(Outcome::new(values).changed(changes(&text).next().is_some()))
}

/// The itemized lines, without those of a dot, a type and blanks: nothing is done to such a path.
fn changes(listing: &str) -> impl Iterator<Item = &str> {
    let is_untouched = |item: &str| item.starts_with('.') && item.get(2..3) == Some(" ");
    let items = listing.lines().filter_map(|line| Some(line.split_once(MARK)?.1));
    items.filter(move |item| !is_untouched(item))
}
