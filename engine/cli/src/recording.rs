//! Sees that JSON, JUnit and the summary are finished, however a run ends.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use converge_report::{Console, Outcome, Run, RunKind};
use parking_lot::Mutex;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use crate::arguments::RunArgs;
use crate::exit::{self, Exit};
use crate::program::Invocation;

/// Returns the exit code.
pub(crate) fn around(
    work: impl FnOnce() -> Exit,
    command: RunKind,
    args: &RunArgs,
    invocation: &Invocation,
) -> u8 {
    let Some(destinations) = args.reports.destinations() else { return work().code() };
    let run = Run {
        version: env!("CARGO_PKG_VERSION").into(),
        command,
        check: args.check || command == RunKind::Verify,
        target: args.target.clone(),
        limit: args.project.limit.clone(),
    };
    let console = &invocation.console;
    invocation.early_signals.watch(console.clone());
    let exit = match console.start_recording(run, &destinations) {
        Ok(()) => catch_unwind(AssertUnwindSafe(work)).unwrap_or(Exit::Bug),
        Err(errors) => exit::report(&errors, console),
    };
    invocation.early_signals.hand_over();
    console.finish_recording(outcome(exit), exit.code())
}

fn outcome(exit: Exit) -> Outcome {
    match exit {
        Exit::Success => Outcome::Succeeded,
        Exit::Drift => Outcome::Drift,
        Exit::Unknown => Outcome::Unknown,
        Exit::HostFailed => Outcome::Failed,
        Exit::Unreachable => Outcome::Unreachable,
        Exit::Interrupted => Outcome::Interrupted,
        Exit::Error | Exit::Unparsable | Exit::BadOptions | Exit::Bug => Outcome::Error,
    }
}

/// Ctrl-C or SIGTERM while a run still loads: the reports are written before the signal ends it.
#[derive(Clone, Default)]
pub(crate) struct EarlySignals {
    is_handed_over: Arc<Mutex<bool>>,
}

impl EarlySignals {
    /// From now on signals are the caller's business.
    pub fn hand_over(&self) {
        *self.is_handed_over.lock() = true;
    }

    fn watch(&self, console: Arc<Console>) {
        let Ok(mut signals) = Signals::new([SIGINT, SIGTERM]) else { return };
        let is_handed_over = self.is_handed_over.clone();
        std::thread::spawn(move || {
            for signal in signals.forever() {
                // Held to the end, so that no host is touched after the last record.
                let is_handed_over = is_handed_over.lock();
                if !*is_handed_over {
                    console.finish_recording(Outcome::Interrupted, 128 + signal as u8);
                    // Shells put the terminal right after a signal, which a prompt may need.
                    let _ = signal_hook::low_level::emulate_default_handler(signal);
                }
            }
        });
    }
}
