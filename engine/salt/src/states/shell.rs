//! How a step's commands run, those of its guards included.

use converge_contract::{Failure, Result};
use converge_host::Command;
use converge_host::read::{FindUser, StatOf};
use converge_lang::{Map, NodeMap, Value, shell};
use converge_run::Manner;

use super::Work;
use crate::config::BASE;
use crate::data;
use crate::minion::Minion;
use crate::render::Renderer;
use crate::tree::Step;

/// Salt sets these to `C`, so that output can be parsed.
const LOCALE: &str = "LANGUAGE LC_ADDRESS LC_COLLATE LC_CTYPE LC_IDENTIFICATION LC_MEASUREMENT \
    LC_MESSAGES LC_MONETARY LC_NAME LC_NUMERIC LC_PAPER LC_TELEPHONE LC_TIME";

pub(crate) struct Shell {
    pub program: String,
    pub folder: Option<String>,
    pub manner: Manner,
    /// Shell source that comes before the command.
    pub prelude: String,
    successes: Vec<Value>,
}

impl Shell {
    pub fn of(work: &Work) -> Result<Self> {
        let step = work.step;
        let usual =
            Some(work.grain("shell")).filter(|shell| !shell.is_empty()).unwrap_or("/bin/sh");
        let program = step.text("shell").unwrap_or(usual.into());
        let umask =
            step.text("umask").map(|mask| format!("umask {} || exit\n", shell::quote(&mask)));
        let path =
            step.text("prepend_path").map(|path| format!("PATH={}:$PATH\n", shell::quote(&path)));
        let joining = step.flag("redirect_stderr", false).then(|| "exec 2>&1\n".into());
        Ok(Self {
            folder: step.text("cwd"),
            manner: manner(work, &program)?,
            prelude: joining.into_iter().chain(umask).chain(path).collect(),
            successes: step.get("success_retcodes").unwrap_or_default().one_or_many().to_vec(),
            program,
        })
    }

    /// The functions `cmd.*` get the account, variables and locale that the states do.
    pub fn manner_of_call(minion: &Minion, arguments: &Map) -> Result<Manner> {
        let step =
            Step::undeclared(super::module::RUN, "cmd.run", NodeMap::from_data(arguments), BASE);
        Work::outside(&Renderer::new(minion, BASE), "cmd.run", |work| {
            Ok(Self::of(&work.with_step(&step))?.manner)
        })
    }

    pub fn accepts(&self, status: i128) -> bool {
        status == 0 || self.successes.iter().any(|code| code.to_whole_number() == Some(status))
    }

    /// Whether a guard's command succeeds. `None` if its account or its folder is missing.
    pub fn guard_holds(work: &Work, line: &str) -> Result<Option<bool>> {
        const ENTER: &str =
            r#"if [ -n "$1" ]; then cd "$1" || exit; else cd 2>/dev/null; fi; shift; exec "$@""#;
        let folder = work.step.text("cwd").filter(|path| path.starts_with('/')).map(StatOf::target);
        let needs = (work.step.text("runas").map(FindUser), folder);
        // The guard really runs, so what a dry run only foresees is of no use to it.
        if let (Some(None), _) | (_, Some(None)) =
            work.minion.host.without_forecast(|| work.read(needs))?
        {
            return Ok(None);
        }
        let shell = Self::of(work)?;
        let (folder, source) = (shell.folder.as_deref(), format!("{}{line}", shell.prelude));
        let words = [folder.unwrap_or_default(), &shell.program, "-c", &source];
        let output = work.ask(Command::script(ENTER).args(words), &shell.manner)?;
        Ok(Some(shell.accepts(output.status.into())))
    }
}

fn manner(work: &Work, program: &str) -> Result<Manner> {
    let (step, mut manner) = (work.step, work.manner(work.step.text("runas")));
    if let Some(user) = &manner.user {
        manner.environment = login_variables(work, user, program)?;
    }
    if step.flag("reset_system_locale", true) {
        manner
            .environment
            .extend(Map::from_iter(LOCALE.split_whitespace().map(|name| (name, "C"))));
    }
    manner.environment.extend(step.get("env").iter().flat_map(data::flattened));
    Ok(Manner { timeout: step.number("timeout")?, ..manner })
}

/// What the account's profile leaves in the environment. The command itself runs in no login
/// shell, so that the profile prints nothing into its output.
fn login_variables(work: &Work, user: &str, program: &str) -> Result<Map> {
    const MARK: &str = "\0\0variables\0";
    const NOT_ROOT: i32 = 77;
    // `su` also resets the variables as the system's settings say, but only root may use it.
    const LOG_IN: &str = r#"
        list='printf "\000\000variables\000"; env -0'
        [ "$(id -u)" != 0 ] || exec su -s "$2" -c "$list" - "$1"
        [ "$(id -un)" = "$1" ] || exit 77
        exec "$2" -l -c "$list""#;
    if work.read(FindUser(user.into()))?.is_none() {
        return Err(Failure::new(format!("User '{user}' is not available")));
    }
    let log_in = || Command::script(LOG_IN).args([user, program]);
    let mut output = work.ask(log_in(), &Manner::default())?;
    if output.status == NOT_ROOT {
        output = work.ask(log_in(), &Manner { user: Some(user.into()), ..Manner::default() })?;
    }
    let printed = output.stdout_text();
    let listed = printed.split_once(MARK).map_or("", |(_, listed)| listed);
    let pairs = listed.split('\0').filter_map(|entry| entry.split_once('='));
    let is_name = |name: &str| name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
    let is_kept =
        |name: &str| is_name(name) && !["", "_", "PWD", "OLDPWD", "SHLVL"].contains(&name);
    Ok(pairs.filter(|(name, _)| is_kept(name)).collect())
}
