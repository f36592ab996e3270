//! The systemd unit and timer that repeat a pull.

use std::fs::{self, Permissions};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::Path;
use std::process::{Command, Stdio};

use clap::Args;
use converge_lang::node::has_template;
use converge_lang::warnings::LegacyForms;
use converge_lang::{Diagnostic, Node, NodeKind, Result, Warnings, json};
use converge_project::extra_vars::parse_inline;
use converge_project::files::write_atomically;
use converge_project::program;
use converge_report::Console;

use super::passed::Passed;
use super::{PullJob, option};

const FOLDER: &str = "/etc/systemd/system";
const SERVICE: &str = "converge-pull.service";
const TIMER: &str = "converge-pull.timer";
const VARIABLES: &str = "/etc/converge-pull";
const USUAL_INTERVAL: u32 = 30 * 60;

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Repeating")]
pub struct Schedule {
    /// The time between pulls, such as 90s, 15m, 2h or 1d [default: 30m]
    #[arg(long, value_name = "TIME", value_parser = interval)]
    every: Option<u32>,
    /// Add a random delay of up to this long [default: a sixth of that]
    #[arg(long, value_name = "TIME", value_parser = seconds)]
    jitter: Option<u32>,
}

pub fn seconds(text: &str) -> Result<u32, String> {
    let (number, unit) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let units = [("", 1), ("s", 1), ("m", 60), ("min", 60), ("h", 3600), ("d", 86_400)];
    let factor = units.iter().find(|(name, _)| *name == unit).map(|(_, factor)| *factor);
    let total = number
        .parse::<u32>()
        .ok()
        .zip(factor)
        .and_then(|(number, factor)| number.checked_mul(factor));
    total.ok_or_else(|| "write a time such as 90s, 15m, 2h or 1d".into())
}

fn interval(text: &str) -> Result<u32, String> {
    Some(seconds(text)?)
        .filter(|time| *time > 0)
        .ok_or_else(|| "it must be more than nothing".into())
}

impl Schedule {
    pub fn words(&self) -> Vec<String> {
        option("every", &self.every).into_iter().chain(option("jitter", &self.jitter)).collect()
    }

    fn timer(&self) -> String {
        let every = self.every.unwrap_or(USUAL_INTERVAL);
        let jitter = self.jitter.unwrap_or(every / 6);
        format!(
            "# Written by `converge pull --install`.
[Unit]
Description=Converge this machine from time to time

[Timer]
OnActiveSec={every}
OnUnitInactiveSec={every}
RandomizedDelaySec={jitter}
AccuracySec=1

[Install]
WantedBy=timers.target
"
        )
    }
}

fn service(program: &str, arguments: &[String]) -> String {
    // systemd expands no variable in the program's own name.
    let words: Vec<_> = arguments.iter().map(|word| quote(word).replace('$', "$$")).collect();
    format!(
        "# Written by `converge pull --install`.
[Unit]
Description=Converge this machine from Git
Wants=network-online.target
After=network-online.target

[Service]
# Not `oneshot`: the boot would wait for the run, and the run for services that it starts.
Type=exec
User=root
ExecStart={} pull {}
# A stop lets the running task end, and what tasks have started lives on.
KillMode=process
TimeoutStopSec=15min

[Install]
WantedBy=multi-user.target
",
        quote(program),
        words.join(" ")
    )
}

fn quote(word: &str) -> String {
    let escape = |character| match character {
        '"' | '\\' => format!("\\{character}"),
        '%' => "%%".into(),
        _ if character < ' ' => format!("\\x{:02x}", u32::from(character)),
        _ => character.to_string(),
    };
    format!("\"{}\"", word.chars().map(escape).collect::<String>())
}

pub(super) fn install(
    job: &mut PullJob,
    identity: Vec<String>,
    schedule: &Schedule,
    console: &Console,
) -> Result<()> {
    if !Path::new("/run/systemd/system").is_dir() || !rustix::process::geteuid().is_root() {
        return Err(Diagnostic::invalid("`--install` needs root, on a machine that runs systemd")
            .hint("elsewhere, have cron run the same command with `--sleep 300` in its place"));
    }
    let program = std::env::current_exe()
        .map_err(|error| Diagnostic::io("find", Path::new("converge"), &error))?;
    set_variables_aside(&mut job.passed)?;
    let arguments = &job.words(identity);
    let is_new = write(SERVICE, &service(&program.to_string_lossy(), arguments))?
        | write(TIMER, &schedule.timer())?;
    systemctl(&["enable", SERVICE, TIMER])?;
    systemctl(&[if is_new { "restart" } else { "start" }, TIMER])?;
    console.remark(&format!(
        "{SERVICE} and {TIMER} are {}.",
        if is_new { "installed" } else { "up to date" }
    ));
    Ok(())
}

/// Every account can read a unit and a process's arguments, so `-e` is given private files.
fn set_variables_aside(passed: &mut Passed) -> Result<()> {
    let given = passed.0.iter_mut().filter(|(name, _)| *name == "extra-vars");
    let inline = given.filter_map(|(_, text)| text.as_mut()).filter(|text| !text.starts_with('@'));
    for (number, text) in inline.enumerate() {
        // The pull that follows gives the warnings.
        let variables = parse_inline(text, &Warnings::new(LegacyForms::Warn, drop))?;
        if variables.entries().any(|(_, value)| has_tag(value)) {
            return Err(Diagnostic::invalid("`--install` takes no `!vault` or `!unsafe` in `-e`")
                .hint("put the variables into a file, and give `-e @FILE`"));
        }
        let folder = Path::new(VARIABLES);
        let made = fs::DirBuilder::new().recursive(true).mode(0o700).create(folder);
        made.map_err(|error| Diagnostic::io("make", folder, &error))?;
        let path = folder.join(format!("{number}.json"));
        let content = json::dump(&variables.unrendered().into(), &json::Style::default());
        write_atomically(&path, content.as_bytes())?;
        *text = format!("@{}", path.display());
    }
    Ok(())
}

/// Whether it would mean something else as JSON.
fn has_tag(node: &Node) -> bool {
    match &node.kind {
        NodeKind::List(items) => items.iter().any(has_tag),
        NodeKind::Map(map) => map.entries().any(|(_, value)| has_tag(value)),
        NodeKind::Data(value) => has_template(&value.to_string()),
        NodeKind::Vault(_) | NodeKind::Unknown(_) => true,
        NodeKind::Text(_) => false,
    }
}

/// Returns whether it differed.
fn write(name: &str, text: &str) -> Result<bool> {
    let path = Path::new(FOLDER).join(name);
    if fs::read_to_string(&path).is_ok_and(|old| old == text) {
        return Ok(false);
    }
    write_atomically(&path, text.as_bytes())?;
    fs::set_permissions(&path, Permissions::from_mode(0o644))
        .map_err(|error| Diagnostic::io("write", &path, &error))?;
    Ok(true)
}

fn systemctl(words: &[&str]) -> Result<()> {
    program::output(Command::new("systemctl").args(words).stdin(Stdio::null())).map(drop)
}
