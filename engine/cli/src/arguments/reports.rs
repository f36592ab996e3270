//! The flags that report a run to programs.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use converge_lang::{Diagnostic, Kind, Result};
use converge_report::Destinations;

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Reports")]
pub(crate) struct ReportArgs {
    /// Print text, or one JSON event a line
    #[arg(long, value_name = "FORMAT", value_enum, default_value_t)]
    output: OutputFormat,
    /// Write a JUnit XML report to this file
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Append a Markdown summary to this file, such as $GITHUB_STEP_SUMMARY
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,
    /// Write a page with every host's results, diffs and times to this file
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print only failures and what changed in the end, and no line for each task
    #[arg(long, conflicts_with_all = ["output", "stream"])]
    pub brief: bool,
    /// Print what commands print while they run
    #[arg(long)]
    pub stream: bool,
}

#[derive(ValueEnum, Clone, Copy, Default, PartialEq, Eq)]
enum OutputFormat {
    #[default]
    Text,
    Json,
}

impl ReportArgs {
    /// `None` if only text is wanted.
    pub fn destinations(&self) -> Option<Destinations> {
        let Self { output, junit, summary, html, .. } = self.clone();
        let json = output == OutputFormat::Json;
        (json || junit.is_some() || summary.is_some() || html.is_some()).then_some(Destinations {
            json,
            junit,
            summary,
            html,
        })
    }

    /// A listing is text, which must not get among lines of JSON.
    pub fn check_allows_listing(&self) -> Result<()> {
        if self.output == OutputFormat::Json {
            let message = "`--output json` reports a run, and has no form for `--list-...` or `--syntax-check`";
            return Err(Diagnostic::new(Kind::Usage, message)
                .hint("`converge inventory --list` gives the hosts as JSON"));
        }
        Ok(())
    }
}
