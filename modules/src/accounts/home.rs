//! A user's home folder.

use converge_host::read::ProbeQuery;
use converge_host::{Command, Output};

use crate::prelude::*;
use converge_contract::Subject;

/// Shell source that sets `home` from USER and HOME; an empty HOME is looked up.
macro_rules! find_home {
    () => {
        r#"home=$2
if [ -z "$home" ]; then
    home=$(_cv_getent passwd "$1")
    home=${home%:*}
    home=${home##*:}
fi
"#
    };
}
pub(super) use find_home;

/// USER HOME SKELETON. Moving the old home may have made it.
const MAKE: &str = r#"
[ ! -e "$2" ] || exit 0
umask=022 mode=''
[ ! -r /etc/login.defs ] || while read -r name value _; do
    case $name in UMASK) umask=$value ;; HOME_MODE) mode=$value ;; esac
done </etc/login.defs
mkdir -p -- "$2" &&
    { [ ! -d "$3" ] || cp -RPp -- "$3/." "$2"; } &&
    chmod "${mode:-$(printf %o $((0777 & ~0$umask)))}" "$2" &&
    chown -hR "$(id -u -- "$1"):$(id -g -- "$1")" "$2""#;

/// The home that a task gives, or else the one that the account has.
#[derive(Clone)]
pub struct Home {
    pub user: String,
    pub given: Option<String>,
}

impl Home {
    /// A script that starts with [`find_home`].
    pub fn probe(&self, script: &'static str) -> Command {
        Command::script(script).args([&self.user, self.given.as_deref().unwrap_or_default()])
    }
}

pub struct HomeExists(pub Home);

impl ProbeQuery for HomeExists {
    type Answer = bool;

    fn command(&self) -> Command {
        self.0.probe(concat!(find_home!(), r#"[ -z "$home" ] || [ -e "$home" ]"#))
    }

    fn parse(&self, output: &Output) -> converge_host::Result<bool> {
        Ok(output.succeeded())
    }
}

pub fn plan(plan: &mut Plan, user: &str, home: &str, skeleton: Option<&str>) {
    let effect =
        Effect::state(Subject::Other("home folder"), home, None, Some(map! { "owner" => user }));
    plan.run([effect], Command::script(MAKE).args([user, home, skeleton.unwrap_or("/etc/skel")]));
}
