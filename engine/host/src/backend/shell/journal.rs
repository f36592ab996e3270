//! Work on the journal as one script.

use converge_lang::shell::{join, quote};
use converge_ops::shell::printf;
use converge_ops::{JournalStep, JournalWork};

use super::source::operand;

const FUNCTIONS: &str = include_str!("scripts/journal.sh");

pub fn script(work: &JournalWork) -> String {
    let check = if work.is_exposed { "_cv_journal_check || exit\n" } else { "" };
    let steps: String = work.steps.iter().map(|one| step(one, check) + "\n").collect();
    let (root, run) = (operand(&work.root), quote(&work.run));
    format!("( set -- {root} {run}\n{FUNCTIONS}umask 077\n{check}{steps})")
}

fn step(step: &JournalStep, check: &str) -> String {
    match step {
        JournalStep::Open { most_runs, most_bytes } => {
            format!("_cv_journal_open {most_runs} {} || exit\n{check}:", most_bytes >> 10)
        }
        JournalStep::Log(text) => format!("{} >>\"$_cv_run/log\" || exit", printf(text)),
        JournalStep::Keep { path, at, needed_bytes } => {
            format!("_cv_journal_keep {} \"$_cv_run/{at}\" {}", operand(path), needed_bytes >> 10)
        }
        JournalStep::KeepFolder { path, at, reserve_bytes, most_bytes } => {
            let (path, reserve, most) = (operand(path), reserve_bytes >> 10, most_bytes >> 10);
            format!("_cv_journal_keep_folder {path} \"$_cv_run/{at}\" {reserve} {most}")
        }
        JournalStep::LogDigest { path, before, after } => {
            format!("_cv_journal_digest {} {}", operand(path), join([before, after]))
        }
        JournalStep::LogPlace { folder, before } => {
            format!("_cv_journal_place {} {}", operand(folder), quote(before))
        }
        JournalStep::Release { needed_bytes } => {
            format!("_cv_journal_release {} || exit", needed_bytes >> 10)
        }
    }
}
