use std::time::{Duration, Instant};

use converge_host::read::Probe;
use converge_host::{Command, Endpoint, HostError, Output, Writer};
use tokio::time::{sleep, timeout};

use super::wait_for_connection::{Tries, seconds};
use crate::prelude::*;

/// Looks for `$2` in the folders `$1`, and runs it with the arguments `$3`.
const REBOOT: &str = r#"case $2 in /*) eval "exec \"\$2\" $3" ;; esac
IFS=:
for folder in $1; do
    [ ! -x "$folder/$2" ] || { unset IFS; eval "exec \"\$folder/\$2\" $3"; }
    [ "$2" != shutdown ] || [ ! -x "$folder/reboot" ] || busybox=$folder/reboot
done
[ -z "$busybox" ] || exec "$busybox"
echo "Unable to find command \"$2\" in search paths: $1" >&2
exit 127"#;

/// A host that goes down may never answer the command that told it to.
const PATIENCE: Duration = Duration::from_secs(30);

/// Restarts the host, and waits until it is back and answers.
#[derive(Params)]
#[module(name = "ansible.builtin.reboot", returns("rebooted", "elapsed"))]
#[module(boundless)]
#[module(domain = &domains::NETWORK, repeatable)]
pub struct Reboot {
    /// What logged-in users are told.
    #[param(default = "Reboot initiated by Ansible")]
    msg: String,
    /// Seconds until the restart, rounded down to whole minutes.
    #[param(default = "0")]
    pre_reboot_delay: i32,
    /// Seconds to wait before looking for the host again.
    #[param(default = "0")]
    post_reboot_delay: i32,
    /// Seconds for the host to come back, and as many again for `test_command` to succeed.
    #[param(default = "600", alias = "reboot_timeout_sec")]
    reboot_timeout: u32,
    /// Seconds for each try to log in.
    #[param(default = "10", alias = "connect_timeout_sec")]
    connect_timeout: u32,
    /// A command line that succeeds once the host is ready.
    #[param(default = "whoami")]
    test_command: String,
    /// A command line that prints something else after each boot.
    #[param(default = "cat /proc/sys/kernel/random/boot_id")]
    boot_time_command: String,
    /// What to run instead of `shutdown -r`; `msg` and `pre_reboot_delay` then have no effect.
    reboot_command: Option<String>,
    /// The folders in which the program is looked for.
    #[param(default = "/sbin,/bin,/usr/sbin,/usr/bin,/usr/local/sbin")]
    search_paths: Vec<String>,
}

impl Module for Reboot {
    async fn plan(self, task: &Task) -> Result<Plan> {
        if matches!(task.host.endpoint(), Endpoint::Local(_)) {
            return Err(failure(
                "Running reboot with local connection would reboot the control node.",
                false,
            )
            .with("elapsed", 0));
        }
        let mut plan =
            Plan::new(Outcome::new(map! { "rebooted" => true, "elapsed" => 0 }).changed(true));
        let reboot = Step::opaque(|host, outcome| async move {
            let boot = host.read(Probe(shell(&self.boot_time_command))).await?;
            boot.require("tell one boot from the next")?;
            let started = Instant::now();
            self.begin(&host).await?;
            let verdict = self.await_return(&host, &boot).await;
            let elapsed = started.elapsed().as_secs();
            verdict.map_err(|why| failure(&why, true).with("elapsed", elapsed))?;
            Ok(outcome.with("elapsed", elapsed))
        });
        plan.add([Effect::unknown("reboots")], reboot);
        Ok(plan)
    }
}

impl Reboot {
    async fn begin(&self, host: &Writer) -> Result<()> {
        let minutes = self.pre_reboot_delay.max(0) / 60;
        let usual = format!("shutdown -r {minutes} {}", converge_lang::shell::quote(&self.msg));
        let line = self.reboot_command.as_deref().unwrap_or(&usual).trim();
        let (program, arguments) = line.split_once(' ').unwrap_or((line, ""));
        let command =
            Command::script(REBOOT).args([&self.search_paths.join(":"), program, arguments]);
        match timeout(PATIENCE, host.run(command)).await {
            // A status above 128 means that the shutdown has ended the command itself.
            Ok(Ok(output)) if (1..=128).contains(&output.status) => Err(failure(
                &format!("Reboot command failed. Error was: '{}'", output.complaint()),
                false,
            )),
            Ok(Err(error @ (HostError::Failed(_) | HostError::CutOff(_) | HostError::Overdue))) => {
                Err(error.into())
            }
            _ => Ok(()),
        }
    }

    async fn await_return(&self, host: &Writer, old_boot: &Output) -> Result<(), String> {
        sleep(seconds(self.post_reboot_delay.try_into().unwrap_or(0))).await;
        let tries = Tries {
            each: seconds(self.connect_timeout),
            pause: seconds(1),
            total: seconds(self.reboot_timeout),
        };
        let timed_out = |what, why| {
            format!("Timed out waiting for {what} (timeout={}): {why}", self.reboot_timeout)
        };
        let is_new = |boot: &Output| {
            let is_same = boot.stdout.is_empty() || boot.stdout == old_boot.stdout;
            if is_same { Err("the host has not restarted".to_owned()) } else { Ok(()) }
        };
        let booted =
            tries.until(host, &shell(&self.boot_time_command).untranslated(), is_new).await;
        booted.map_err(|why| timed_out("last boot time check", why))?;
        let ready = tries.until(host, &shell(&self.test_command), |_| Ok(())).await;
        ready.map_err(|why| timed_out("post-reboot test command", why))
    }
}

fn shell(line: &str) -> Command {
    Command::new(["/bin/sh", "-c", line])
}

fn failure(message: &str, rebooted: bool) -> Failure {
    Failure::new(message).with("rebooted", rebooted)
}
