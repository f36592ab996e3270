//! `converge report`: one page from the events of any number of runs.

use std::path::PathBuf;

use clap::Args;
use converge_lang::warnings::LegacyForms;
use converge_lang::{Diagnostic, Warnings};

use crate::exit::{Exit, Outcome};
use crate::program::Invocation;

#[derive(Args)]
pub(crate) struct ReportArgs {
    /// What `--output json` printed, such as one file for each slice
    #[arg(value_name = "RUN.jsonl", required = true)]
    runs: Vec<PathBuf>,
    /// Where to write the page; `-` is the standard output
    #[arg(long, short = 'o', value_name = "FILE", default_value = "report.html")]
    html: PathBuf,
}

pub(crate) fn run(args: &ReportArgs, invocation: &Invocation) -> Outcome {
    let console = invocation.console.clone();
    let page = converge_report::page_of_files(
        &args.runs,
        &Warnings::new(LegacyForms::Warn, move |warning| console.warning(&warning)),
    )?;
    if args.html.as_os_str() == "-" {
        invocation.console.bytes(page.as_bytes());
    } else {
        std::fs::write(&args.html, page)
            .map_err(|error| Diagnostic::io("write", &args.html, &error))?;
        invocation.console.remark(&format!("Wrote {}", args.html.display()));
    }
    Ok(Exit::Success)
}
