//! Action plugins, and the process that `scripts/actions.py` describes.

use std::io::{self, IoSlice};
use std::mem::MaybeUninit;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::process::Stdio;

use converge_lang::{Diagnostic, Map, Result, json};
use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags, sendmsg};

use super::Python;
use super::process::Process;

#[derive(Clone)]
pub struct ActionPlugin {
    /// The task's action in full.
    pub name: String,
    /// What Ansible's loader knows the plugin as. Several modules may share one.
    pub plugin: String,
    /// Whether its own source shows that it looks at check mode.
    pub knows_check_mode: bool,
    /// Whether it shows that it takes free-form words, as `_raw_params`.
    pub takes_words: bool,
}

impl Python<'_> {
    /// The line to a process of the plugin's own, and the start of its request.
    pub fn start_action(self) -> Result<(UnixStream, Map)> {
        let (places, mut slot) = (self.plugin_places(), self.state().action_process.lock());
        let process = match slot.take() {
            Some(running) => running,
            None => {
                let mut command = self.script(include_str!("scripts/actions.py"));
                command.arg(json::dump(&places.clone().into(), &json::Style::default()));
                command.stdout(Stdio::null());
                Process::start(command)?
            }
        };
        let ours = hand_over_socket(process.socket()).map_err(|error| {
            Diagnostic::invalid(format!("cannot reach the Python for action plugins: {error}"))
        })?;
        *slot = Some(process);
        Ok((ours, places))
    }
}

/// Returns the other end.
fn hand_over_socket(line: &UnixStream) -> io::Result<UnixStream> {
    let (ours, theirs) = UnixStream::pair()?;
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let (mut enclosed, descriptors) = (SendAncillaryBuffer::new(&mut space), [theirs.as_fd()]);
    enclosed.push(SendAncillaryMessage::ScmRights(&descriptors));
    sendmsg(line, &[IoSlice::new(b"!")], &mut enclosed, SendFlags::empty())?;
    Ok(ours)
}
