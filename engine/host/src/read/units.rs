//! Queries about systemd's units.

use converge_ops::{Answer, UnitQuestion};

use super::Read;
use super::query::{SingleQuery, unexpected};
use super::replies::Reply;
use crate::command::{Command, Output};
use crate::error::Result;

/// A question about a unit of the system's own systemd.
pub struct AskUnit {
    pub name: String,
    pub question: UnitQuestion,
    /// Asks the same, wherever a back end cannot ask systemd itself.
    pub systemctl: Command,
}

pub enum UnitAnswer {
    /// Names and values.
    Told(Vec<(String, String)>),
    /// By `systemctl`.
    Printed(Output),
}

impl SingleQuery for AskUnit {
    type Answer = UnitAnswer;

    fn read(&self) -> Read {
        Read::Unit(self.name.clone(), self.question, self.systemctl.clone())
    }

    fn take(&self, reply: &Reply) -> Result<UnitAnswer> {
        match reply {
            Ok(Answer::Unit(properties)) => Ok(UnitAnswer::Told(properties.clone())),
            Ok(Answer::Output(output)) => Ok(UnitAnswer::Printed(output.clone().into())),
            other => Err(unexpected(other, "ask systemd about", &self.name)),
        }
    }
}
