//! `converge enroll`: has a new machine converge itself at first boot, or waits for it and pushes.

mod wait;

use converge_bootstrap::enroll::CloudInitArgs;

use crate::arguments::RunArgs;
use crate::exit::{Exit, Outcome};
use crate::program::Invocation;

#[derive(clap::Subcommand)]
pub(crate) enum EnrollCommand {
    /// Print user-data that installs converge, sets a machine's id and role, and pulls
    CloudInit(Box<CloudInitArgs>),
    /// Wait for SSH and cloud-init on new hosts, record their keys if allowed, and converge them
    Wait(Box<wait::WaitArgs>),
}

impl EnrollCommand {
    pub fn on_hosts(&self) -> Option<&RunArgs> {
        match self {
            Self::CloudInit(_) => None,
            Self::Wait(args) => Some(&args.run),
        }
    }
}

pub(crate) fn run(command: &EnrollCommand, invocation: &Invocation) -> Outcome {
    match command {
        EnrollCommand::CloudInit(args) => {
            invocation.console.bytes(args.user_data(&invocation.console)?.as_bytes());
            Ok(Exit::Success)
        }
        EnrollCommand::Wait(args) => wait::run(args, invocation),
    }
}
