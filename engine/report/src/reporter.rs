//! Hands a run's events to the view that was chosen.

use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::sync::Arc;

use converge_contract::Prompt;
use converge_project::playbook::Project;
use converge_run::Options;
use converge_run::{Event, Observer};
use parking_lot::Mutex;

use crate::callbacks::{self, Chosen, Occasion};
use crate::diagnostics::Severity;
use crate::dry_run::DryRun;
use crate::profile::Profile;
use crate::views::Diverted;
use crate::views::{AdHoc, Live, Messages, Ping, Plain, Records, View};
use crate::{Console, Display};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Ansible's `PLAY`, `TASK` and `changed: [host]` lines.
    Plain,
    /// A progress line, with unchanged tasks folded.
    Live,
    /// As the `ansible` command prints, and as it does with `--one-line`.
    AdHoc,
    OneLine,
    Ping,
    /// Only what the task of this name says.
    Messages(&'static str),
    /// Only records: the command prints its results itself.
    Silent,
}

pub struct Reporter {
    console: Arc<Console>,
    /// The one that prints the run comes first, if there is one.
    views: Mutex<Vec<Box<dyn View>>>,
    display: Display,
    format: Format,
    /// Whether the standard output is for programs, or a callback's.
    is_foreign: bool,
    /// To the Python that runs callbacks. It is apart from the views, which a hanging one keeps locked.
    callback_line: Option<UnixStream>,
}

impl Reporter {
    pub fn new(console: Arc<Console>, format: Format, display: Display) -> Self {
        let view: Box<dyn View> = match format {
            Format::Plain => Box::new(Plain::new(display)),
            Format::Live => Box::new(Live::new(display)),
            Format::AdHoc | Format::OneLine => Box::new(AdHoc { display, format }),
            Format::Ping | Format::Silent => Box::new(Ping::default()),
            Format::Messages(task) => Box::new(Messages { task }),
        };
        let mut views =
            if console.prints_json() || format == Format::Silent { Vec::new() } else { vec![view] };
        views.push(Box::new(crate::python::PythonUses::default()));
        if console.is_recording() {
            let is_ad_hoc = matches!(format, Format::AdHoc | Format::OneLine);
            views.push(Box::new(Records::new(display, is_ad_hoc || display.verbosity > 0)));
        }
        if let Some(log) = console.for_log().filter(|_| format != Format::Silent) {
            views.push(Box::new(Diverted(Plain::new(display), log)));
        }
        let is_foreign = console.prints_json();
        Self { console, views: Mutex::new(views), display, format, is_foreign, callback_line: None }
    }

    /// Adds the callbacks that the settings and the project's folders ask for.
    #[must_use]
    pub fn with_callbacks(
        mut self,
        project: &Project,
        options: &Options,
        playbooks: &[String],
    ) -> Self {
        let Self { display, format, .. } = self;
        let occasion = Occasion { project, options, playbooks, display, format };
        let Chosen { printing, others, has_python, line } =
            callbacks::choose(&occasion, &self.console);
        self.callback_line = line;
        let views = self.views.get_mut();
        self.is_foreign |= printing.is_some();
        if let Some(view) = printing {
            views[0] = view;
        } else if has_python && format == Format::Live && !self.is_foreign {
            views[0] = Box::new(Plain::new(display));
        }
        views.extend(others);
        self
    }

    /// Adds, on stderr, where the time went.
    #[must_use]
    pub fn with_profile(self, is_wanted: bool) -> Self {
        self.views.lock().extend(is_wanted.then(|| Box::new(Profile::default()) as _));
        self
    }

    /// Adds what `verify` says before the recap: what drifted, and what a dry run could not tell.
    #[must_use]
    pub fn with_dry_run_summary(self) -> Self {
        if !self.is_foreign {
            self.views.lock().insert(0, Box::new(DryRun::default()));
        }
        self
    }
}

impl Observer for Reporter {
    fn notify(&self, event: Event<'_>) {
        let mut views = self.views.lock();
        if matches!(event, Event::Verified { .. } | Event::PlaybookFinished { .. }) {
            for view in views.iter_mut() {
                view.settle(&self.console);
            }
        }
        for view in views.iter_mut() {
            view.show(&event, &self.console);
        }
        if let Event::HostFinished { result, .. } | Event::ItemFinished { result, .. } = event
            && let Some(error) = result.diagnostic.as_ref().filter(|_| {
                result.failed && !(result.hidden || result.ignored || result.is_summary)
            })
        {
            self.console.diagnostic(Severity::Error, error);
        }
    }

    fn finish(&self) {
        for view in self.views.lock().iter_mut() {
            view.finish();
        }
    }

    fn kill(&self) {
        if let Some(line) = self.callback_line.as_ref().filter(|_| self.views.is_locked()) {
            _ = line.shutdown(Shutdown::Both);
        }
    }

    fn is_attended(&self) -> bool {
        self.console.is_attended()
    }

    fn ask(&self, prompt: &Prompt) -> Option<String> {
        self.console.is_attended().then(|| self.console.ask(prompt))?
    }
}
