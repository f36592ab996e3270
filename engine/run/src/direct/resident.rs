//! A Python program that stays on the host, and keeps its state from one request to the next.

use std::time::Duration;

use converge_contract::Failure;
use converge_host::{Answer, Command, Writer};

use super::Direct;

/// It holds its back end, so that nothing restarts the program in the middle of a call.
pub struct Resident {
    host: Writer,
    launch: Command,
}

impl Direct {
    /// Nothing starts before the first request.
    pub fn resident(&self, source: &str) -> Result<Resident, Failure> {
        let launch = converge_python::Interpreter::of(&self.task)?.launch(source);
        Ok(Resident { host: self.plain.with_environment(Vec::new()), launch })
    }

    pub fn converse(&self, resident: &Resident, request: &str) -> Result<Answer, Failure> {
        let Resident { host, launch } = resident;
        self.supervise(host, Duration::MAX, host.converse(launch, request))
    }
}
