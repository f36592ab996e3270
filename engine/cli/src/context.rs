//! From flags and `ansible.cfg` to a project that is ready to load.

use std::path::Path;
use std::sync::Arc;

use converge_contract::registry;
use converge_lang::template::Engine;
use converge_lang::vault::Keyring;
use converge_lang::warnings::LegacyForms;
use converge_lang::warnings::RepeatedKeys;
use converge_lang::{Diagnostic, Kind, Result, Value, Warnings};
use converge_project::playbook::Project;
use converge_project::settings::DuplicateKeys;
use converge_project::{Files, Inventory, Settings, extra_vars, secrets};
use converge_report::Console;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::arguments::ProjectArgs;
use crate::exit::Outcome;
use crate::program::{Invocation, Persona};
use crate::recording::EarlySignals;
use crate::supplied::Supplied;

const USUAL_INVENTORIES: [&str; 2] = ["inventory/hosts.yaml", "inventory/hosts.yml"];

/// The settings, and the channel for warnings.
pub(crate) struct Context {
    pub console: Arc<Console>,
    pub persona: Persona,
    pub warnings: Warnings,
    pub settings: Settings,
    pub supplied: Arc<Supplied>,
    pub early_signals: EarlySignals,
}

impl Context {
    pub fn new(invocation: &Invocation, args: &ProjectArgs) -> Result<Self> {
        let console = invocation.console.clone();
        Self::with_warnings(invocation, args, move |warning| console.warning(&warning))
    }

    pub fn with_warnings(
        invocation: &Invocation,
        args: &ProjectArgs,
        sink: impl Fn(Diagnostic) + Send + Sync + 'static,
    ) -> Result<Self> {
        let lossy = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
        let env: std::collections::HashMap<_, _> =
            std::env::vars_os().map(|(k, v)| (lossy(k), lossy(v))).collect();
        let is_strict = args.strict
            || env.get("CONVERGE_STRICT").and_then(|text| Value::from(text).to_flag())
                == Some(true);
        let warnings =
            Warnings::new(if is_strict { LegacyForms::Refuse } else { LegacyForms::Warn }, sink);
        let here = std::env::current_dir()
            .map_err(|error| Diagnostic::io("enter", Path::new("."), &error))?;
        let mut settings = Settings::load(&here, &env, &warnings)?;
        settings.verbosity = settings.verbosity.max(args.verbose);
        settings.native_only |= args.native_only;
        settings.helper &= !args.no_helper;
        settings.flush_cache = args.flush_cache;
        warnings.treat_repeated_keys(match settings.duplicate_dict_key {
            DuplicateKeys::Warn => RepeatedKeys::Warn,
            DuplicateKeys::Error => RepeatedKeys::Refuse,
            DuplicateKeys::Ignore => RepeatedKeys::Ignore,
        });
        settings.python_modules.extend(args.python_modules.iter().cloned());
        if let Some(name) =
            settings.python_modules.iter().find(|name| registry::find(name).is_none())
        {
            let error = Diagnostic::new(
                Kind::Usage,
                format!("`--python-modules` names `{name}`, which is no native module"),
            );
            return Err(error.suggest(name, registry::names()));
        }
        let console = invocation.console.clone();
        if settings.force_color || settings.nocolor {
            console.set_colour(
                settings.force_color && env.get("NO_COLOR").is_none_or(String::is_empty),
            );
        }
        if let Some(Err(error)) = settings.log_path.as_ref().map(|path| console.keep_log(path)) {
            warnings.warn(error);
        }
        if settings.allow_broken_conditionals {
            warnings.allow_broken_conditions();
        }
        if !settings.deprecation_warnings {
            warnings.mute_deprecations();
        }
        start_tracing(settings.verbosity, console.clone());
        let (supplied, early_signals) =
            (invocation.supplied.clone(), invocation.early_signals.clone());
        Ok(Self {
            console,
            persona: invocation.persona,
            warnings,
            settings,
            supplied,
            early_signals,
        })
    }

    /// Asks for vault passwords if need be, and reads the extra variables.
    pub fn project(&self, args: &ProjectArgs) -> Result<Project> {
        self.project_with(args, self.keyring(args)?, |files| files)
    }

    pub fn keyring(&self, args: &ProjectArgs) -> Result<Keyring> {
        let ask = |text: &str| self.console.ask_secret(text);
        secrets::keyring(&args.vault.options(&self.supplied), &self.settings, &ask, &self.warnings)
    }

    /// `adapt` may change how files are read.
    pub fn project_with(
        &self,
        args: &ProjectArgs,
        keyring: Keyring,
        adapt: fn(Files) -> Files,
    ) -> Result<Project> {
        let keyring = Arc::new(keyring);
        let files =
            adapt(Files::new(keyring.clone(), self.warnings.clone()).with_settings(&self.settings));
        let extra_vars = extra_vars::parse(&args.extra_vars, &files, &self.settings)?;
        let engine = Engine::new(self.warnings.clone(), keyring);
        let mut project = Project::new(Arc::new(self.settings.clone()), Arc::new(files), engine);
        project.extra_vars = Arc::new(extra_vars);
        Ok(project)
    }

    pub fn inventory(&self, args: &ProjectArgs, project: &Project) -> Outcome<Inventory> {
        Inventory::load(
            &self.inventory_sources(args),
            &project.files,
            &project.engine,
            &self.settings,
            &project.extra_vars,
        )
    }

    /// From `-i`, else the settings, else the usual place.
    pub fn inventory_sources(&self, args: &ProjectArgs) -> Vec<String> {
        let usual: &[&str] = match self.persona {
            Persona::Converge => &USUAL_INVENTORIES,
            Persona::Ansible => &[],
        };
        let found =
            usual.iter().chain(&["/etc/ansible/hosts"]).find(|path| Path::new(path).exists());
        let fallback = found.map(|path| (*path).to_owned()).into_iter().collect();
        let sources =
            [&args.inventory, &self.settings.inventory].into_iter().find(|list| !list.is_empty());
        sources.cloned().unwrap_or(fallback)
    }
}

/// Takes each line of the log to the console, which all output passes.
struct LogLine(Arc<Console>);

impl std::io::Write for LogLine {
    fn write(&mut self, line: &[u8]) -> std::io::Result<usize> {
        self.0.remark(String::from_utf8_lossy(line).trim_end_matches('\n'));
        Ok(line.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

fn start_tracing(verbosity: u8, console: Arc<Console>) {
    let level = match verbosity {
        0 => return,
        1 => LevelFilter::WARN,
        2 => LevelFilter::INFO,
        3 => LevelFilter::DEBUG,
        _ => LevelFilter::TRACE,
    };
    let writer = move || LogLine(console.clone());
    let lines = tracing_subscriber::fmt::layer().with_writer(writer).with_target(false);
    let lines = lines.with_timer(tracing_subscriber::fmt::time::uptime());
    let ours = Targets::new().with_target("converge", level);
    let _ = tracing_subscriber::registry().with(lines.with_filter(ours)).try_init();
}
