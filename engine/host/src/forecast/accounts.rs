//! Planned users and groups, as the lines that `getent` would give.

use converge_lang::{Map, Value};

use super::Forecast;

/// Numbers from here on stand for those that the host has yet to choose.
const FIRST_INVENTED: u32 = 2_000_000_000;

impl Forecast {
    /// `None` if the host's own answer stands, and `Some(None)` if the account would be gone.
    pub(super) fn account_line(
        &self,
        database: &str,
        key: &str,
        now: Option<&str>,
    ) -> Option<Option<String>> {
        let is_user = database == "passwd";
        let name = now.and_then(|line| line.split(':').next()).unwrap_or(key);
        let planned =
            if is_user { self.thing("user", name) } else { self.group(name, now.is_some()) }?;
        Some(planned.map(|planned| {
            let field = |index: usize, property: &str, otherwise: String| {
                let old =
                    now.and_then(|line| line.trim_end().split(':').nth(index)).map(String::from);
                planned.get(property).map(Value::to_string).or(old).unwrap_or(otherwise)
            };
            let number = invented(name).to_string();
            if !is_user {
                return format!(
                    "{name}:x:{}:{}\n",
                    field(2, "gid", number),
                    field(3, "members", String::new())
                );
            }
            let group = field(3, "group", name.to_owned());
            let gid = group.parse().unwrap_or_else(|_| self.planned_gid(&group));
            let (comment, home) =
                (field(4, "comment", String::new()), field(5, "home", format!("/home/{name}")));
            format!(
                "{name}:x:{}:{gid}:{comment}:{home}:{}\n",
                field(2, "uid", number),
                field(6, "shell", "/bin/sh".into())
            )
        }))
    }

    pub fn planned_gid(&self, group: &str) -> u32 {
        let given = self
            .thing("group", group)
            .flatten()
            .and_then(|group| group.get("gid")?.to_whole_number());
        given.and_then(|gid| gid.try_into().ok()).unwrap_or_else(|| invented(group))
    }

    /// A new user who is given no group gets one of its own name.
    fn group(&self, name: &str, exists: bool) -> Option<Option<Map>> {
        let implied = || {
            self.thing("user", name).flatten().filter(|user| !exists && !user.contains_key("group"))
        };
        self.thing("group", name).or_else(|| implied().map(|_| Some(Map::new())))
    }
}

fn invented(name: &str) -> u32 {
    FIRST_INVENTED
        + name.bytes().fold(0_u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()))
            % 100_000_000
}
