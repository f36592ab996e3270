//! Every playbook keyword, and where it may be written.

use converge_lang::{Diagnostic, Node, NodeMap};

/// A set of the places in which keywords are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Level(u8);

impl Level {
    pub const PLAY: Self = Self(1);
    pub const ROLE: Self = Self(2);
    pub const BLOCK: Self = Self(4);
    pub const TASK: Self = Self(8);
    pub const HANDLER: Self = Self(16);
    /// `include_tasks` and `include_role`, which pass nothing on and so take few keywords.
    pub const INCLUDE: Self = Self(32);

    fn noun(self) -> &'static str {
        match self {
            Self::PLAY => "a Play",
            Self::ROLE => "a role",
            Self::BLOCK => "a Block",
            Self::INCLUDE => "an include",
            _ => "a Task",
        }
    }
}

const PLAY: u8 = Level::PLAY.0;
const BLOCK: u8 = Level::BLOCK.0;
const TASK: u8 = Level::TASK.0 | Level::HANDLER.0;
const HANDLER: u8 = Level::HANDLER.0;
const INCLUDE: u8 = Level::INCLUDE.0;
const BELOW_PLAY: u8 = Level::ROLE.0 | BLOCK | TASK;
const ANYWHERE: u8 = PLAY | BELOW_PLAY;

macro_rules! keywords {
    ($($levels:expr => { $($variant:ident $name:literal),+ $(,)? })+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Keyword { $($($variant,)+)+ }

        const KEYWORDS: &[(Keyword, &str, u8)] = &[$($((Keyword::$variant, $name, $levels),)+)+];
    };
}

keywords! {
    ANYWHERE | INCLUDE => {
        Name "name", Vars "vars", Tags "tags", Collections "collections", Debugger "debugger",
        IgnoreErrors "ignore_errors", NoLog "no_log", RunOnce "run_once", Timeout "timeout",
    }
    ANYWHERE => {
        AnyErrorsFatal "any_errors_fatal", Become "become", BecomeExe "become_exe",
        BecomeFlags "become_flags", BecomeMethod "become_method", BecomeUser "become_user",
        CheckMode "check_mode", Connection "connection", Diff "diff", Environment "environment",
        IgnoreUnreachable "ignore_unreachable", ModuleDefaults "module_defaults", Port "port",
        RemoteUser "remote_user", Throttle "throttle",
    }
    BELOW_PLAY | INCLUDE => { When "when" }
    BELOW_PLAY => { DelegateTo "delegate_to", DelegateFacts "delegate_facts" }
    BLOCK | TASK => { Notify "notify" }
    BLOCK => { Block "block", Rescue "rescue", Always "always" }
    TASK | INCLUDE => {
        Action "action", Args "args", Loop "loop", LoopControl "loop_control", Register "register",
    }
    TASK => {
        LocalAction "local_action", Async "async", Poll "poll", ChangedWhen "changed_when",
        FailedWhen "failed_when", Until "until", Retries "retries", Delay "delay",
    }
    HANDLER | INCLUDE => { Listen "listen" }
    PLAY => {
        Hosts "hosts", Roles "roles", PreTasks "pre_tasks", Tasks "tasks", PostTasks "post_tasks",
        Handlers "handlers", VarsFiles "vars_files", VarsPrompt "vars_prompt",
        GatherFacts "gather_facts", GatherSubset "gather_subset", GatherTimeout "gather_timeout",
        FactPath "fact_path", ForceHandlers "force_handlers", Serial "serial", Order "order",
        Strategy "strategy", MaxFailPercentage "max_fail_percentage", RemoteUserAlias "user",
        ValidateArgspec "validate_argspec",
    }
}

impl Keyword {
    pub fn name(self) -> &'static str {
        KEYWORDS[self as usize].1
    }

    pub(super) fn find(name: &str, level: Level) -> Option<Self> {
        Self::at(level).find(|keyword| keyword.name() == name)
    }

    pub(super) fn at(level: Level) -> impl Iterator<Item = Self> {
        KEYWORDS.iter().filter(move |entry| entry.2 & level.0 != 0).map(|entry| entry.0)
    }

    /// Whether a block may pass it on to its tasks.
    pub(super) fn is_inherited(self) -> bool {
        Self::at(Level::BLOCK).any(|keyword| keyword == self) && self != Self::Name
    }
}

/// A mapping's keywords, and its other entries.
pub(super) fn split(entries: &NodeMap, level: Level) -> (Vec<(Keyword, Node)>, NodeMap) {
    let (mut keywords, mut others) = (Vec::new(), NodeMap::new());
    for (key, value) in entries.entries() {
        match key.as_str().and_then(|name| Keyword::find(name, level)) {
            Some(Keyword::RemoteUserAlias) => keywords.push((Keyword::RemoteUser, value.clone())),
            Some(keyword) => keywords.push((keyword, value.clone())),
            None => drop(others.insert(key.clone(), value.clone())),
        }
    }
    (keywords, others)
}

pub(super) fn misplaced(key: &Node, level: Level) -> Diagnostic {
    let name = key.unrendered().to_string();
    let error = Diagnostic::syntax(
        format!("`{name}` is not a valid attribute for {}", level.noun()),
        &key.span,
    );
    match (name.as_str(), level) {
        ("sudo" | "su", _) => error.hint("write `become`"),
        ("sudo_user" | "su_user", _) => error.hint("write `become_user`"),
        ("when", Level::PLAY) => {
            error.hint("put the condition on a block, or on `import_playbook`")
        }
        ("loop" | "with_items", Level::BLOCK) => error.hint("loop over `include_tasks` instead"),
        (_, Level::INCLUDE) if Keyword::find(&name, Level::BLOCK).is_some() => {
            error.hint("to pass it to the included tasks, put it under `apply`")
        }
        _ => error.suggest(&name, Keyword::at(level).map(Keyword::name)),
    }
}
