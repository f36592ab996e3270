//! Answering requests, one after the other.

use std::path::Path;
use std::sync::Arc;

use converge_ops::wire::{Request, Response};
use converge_ops::{Command, JournalWork, Read, Write, Written};

use crate::accounts::Accounts;
use crate::read::Limits;
use crate::surroundings::Surroundings;
use crate::write::Staging;
use crate::{command, error, journal, login, read, write};

/// Where responses go. If nobody listens any more, the work at hand is still finished.
pub trait Outlet: Send + Sync + 'static {
    fn send(&self, response: Response);

    /// What was sent may wait for this.
    fn flush(&self) {}
}

pub struct Server {
    surroundings: Surroundings,
    staging: Staging,
    outlet: Arc<dyn Outlet>,
}

impl Server {
    /// Sends the login. Commands and relative paths start in `directory`, if the account may enter it.
    pub fn start(directory: &Path, outlet: impl Outlet) -> Self {
        let directory = login::starting_directory(directory);
        let surroundings =
            Surroundings { directory, umask: *login::UMASK, children: Arc::default() };
        outlet.send(Response::Login(login::describe(&surroundings)));
        outlet.flush();
        Self { surroundings, staging: Staging::default(), outlet: Arc::new(outlet) }
    }

    /// What another thread does with [`Request::Kill`], which cannot wait for its turn.
    pub fn killer(&self) -> impl Fn() + Send + Sync + use<> {
        let (children, outlet) = (self.surroundings.children.clone(), self.outlet.clone());
        move || {
            children.kill();
            outlet.send(Response::Killed);
            outlet.flush();
        }
    }

    pub fn answer(&mut self, request: Request) {
        match request {
            Request::Read(reads) => self.read(&reads, Limits::USUAL),
            Request::Trailing(reads) => self.read(&reads, Limits::TRAILING),
            Request::Write(journal, writes) => {
                let written = self.write(journal, &writes);
                self.outlet.send(Response::Written(written));
            }
            Request::Extend { staged, bytes } => {
                let extended = self.staging.extend(&self.surroundings.path(&staged), &bytes);
                let failure = self.clean_up_after(extended.err().map(|error| (0, error)));
                self.outlet.send(Response::Written(Written { journal: Ok(()), failure }));
            }
            Request::Run(command) => self.run(&command),
            Request::Ping => self.outlet.send(Response::Pong),
            Request::Kill => self.killer()(),
        }
        self.outlet.flush();
    }

    fn read(&self, reads: &[Read], limits: Limits) {
        read::answer_all(&self.surroundings, reads, limits, &*self.outlet);
    }

    fn write(&mut self, journal: Option<JournalWork>, writes: &[Write]) -> Written {
        let surroundings = &self.surroundings;
        let journal = journal.map_or(Ok(()), |work| journal::carry_out(surroundings, &work));
        let accounts = Accounts::new(surroundings);
        let mut writer = write::Writer { surroundings, accounts, staging: &mut self.staging };
        let mut steps = writes.iter().enumerate();
        let failure = steps.find_map(|(index, write)| Some((index, writer.make(write).err()?)));
        Written { journal: journal.map_err(error::convert), failure: self.clean_up_after(failure) }
    }

    fn clean_up_after(
        &mut self,
        failure: Option<(usize, std::io::Error)>,
    ) -> Option<(usize, converge_ops::Error)> {
        let (index, error) = failure?;
        self.staging.discard();
        Some((index, error::convert(error)))
    }

    fn run(&self, command: &Command) {
        let ending = command::run(&self.surroundings, command, &mut |stream, bytes| {
            self.outlet.send(Response::Output(stream, bytes.into()));
            self.outlet.flush();
            true
        });
        let (status, start_failure) = (ending.status, ending.start_failure);
        self.outlet.send(Response::Ended { status, start_failure });
    }
}
