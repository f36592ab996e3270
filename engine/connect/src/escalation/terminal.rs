//! A command that has a terminal, and yet talks through clean pipes.
//!
//! One channel only lends its three pipes. The command starts on a second, which has the terminal,
//! and opens those through `/proc`. So nothing is written to a disk.

use converge_lang::shell::join;
use tokio::time::timeout;

use crate::transport::{Channel, Transcript, Transport};
use crate::{ConnectError, Result, SHELL, START_LIMIT};

/// Stays until it is killed, or its connection is gone.
const LEND: &str =
    "echo \"pipes of $$.\"; while test -e /proc/$PPID; do (exec sleep 5 <&- >&- 2>&-); done";
const BORROW: &str = "p=$1; shift; trap 'kill $p' EXIT; trap exit HUP; \
    \"$@\" </proc/$p/fd/0 >/proc/$p/fd/1 2>/proc/$p/fd/2";

/// The command's own channel, and the terminal's.
pub(super) async fn open(
    transport: &dyn Transport,
    command: &[String],
) -> Result<(Channel, Channel)> {
    let mut pipes = transport.open(format!("exec {}", join([SHELL, "-c", LEND]))).await?;
    let lender = timeout(START_LIMIT, lender(&mut pipes)).await.ok().flatten();
    let lender =
        lender.ok_or_else(|| ConnectError::failed("the host gave no terminal"))?.to_string();
    let line = format!("exec {} {}", join([SHELL, "-c", BORROW, "sh", &lender]), join(command));
    Ok((pipes, transport.open_terminal(line).await?))
}

/// Closing the terminal would hang up on the command, so it stays until that has ended.
pub(super) fn keep_open(mut terminal: Channel) {
    tokio::spawn(async move {
        while terminal.output.recv().await.is_some() {}
        drop(terminal);
    });
}

async fn lender(pipes: &mut Channel) -> Option<u32> {
    let mut said = Transcript::default();
    loop {
        said.push(&pipes.output.recv().await?);
        let number = said.0.split_once("pipes of ").and_then(|(_, rest)| rest.split_once('.'));
        if let Some((number, _)) = number {
            return number.parse().ok();
        }
    }
}
