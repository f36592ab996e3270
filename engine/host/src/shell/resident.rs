//! A program that takes a shell's place, so that it is started once for many tasks.
//!
//! It reads one line for each request, `MARKER TEXT`, and answers with sections as the shell does.
//! It answers its own start too, with the marker in `_cv_marker`.

use std::time::Duration;

use super::reply::END;
use super::{START_LIMIT, Shell};
use crate::{Command, Output, Result};

impl Shell {
    /// Returns what the program said if it did not start.
    pub async fn start_resident(&mut self, program: &Command) -> Result<Option<Output>> {
        let script =
            format!("{} && exit; _cv_mark_both $?; _cv_mark_both {END}", program.to_shell());
        let mut reply = self.send(&script).await?;
        if let Err(broken) = self.finish(&mut reply, START_LIMIT).await {
            return Err(broken.explain("a program was starting", reply));
        }
        let refusal = reply.take_sections().pop();
        self.resident = refusal.is_none().then(|| program.clone());
        Ok(refusal)
    }

    pub async fn ask_resident(&mut self, request: &str) -> Result<Vec<Output>> {
        let mut reply = self.send(request).await?;
        match self.finish(&mut reply, Duration::MAX).await {
            Ok(()) => Ok(reply.take_sections()),
            Err(broken) => Err(broken.cut_off("a module was running", reply)),
        }
    }
}
