//! A link group, as `update-alternatives --display` shows it on Debian and on Red Hat.

use std::collections::BTreeMap;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Group {
    pub is_manual: bool,
    /// The path that is selected.
    pub current: Option<String>,
    /// Only Debian shows the links.
    pub link: Option<String>,
    pub follower_links: BTreeMap<String, String>,
    pub members: Vec<Member>,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Member {
    pub path: String,
    pub priority: i64,
    pub family: Option<String>,
    /// Each follower's path, by its name.
    pub followers: BTreeMap<String, String>,
}

impl Group {
    pub fn parse(name: &str, display: &str) -> Self {
        let mut lines = display.lines();
        let status = lines.next().and_then(|line| line.strip_prefix(name)).unwrap_or_default();
        let mut group = Self { is_manual: status.contains("manual"), ..Self::default() };
        let own_link = format!("link {name} is ");
        for line in lines {
            let detail = line.trim_start();
            if line.starts_with('/') {
                group.members.extend(Member::parse(line));
            } else if let Some(path) = detail.strip_prefix("link currently points to ") {
                group.current = Some(path.into());
            } else if let Some(link) = detail.strip_prefix(&own_link) {
                group.link = Some(link.into());
            } else if let Some(rest) =
                detail.strip_prefix("slave ").or(detail.strip_prefix("follower "))
            {
                group.add_follower(rest);
            }
        }
        group
    }

    pub fn member(&self, path: &str) -> Option<&Member> {
        self.members.iter().find(|member| member.path == path)
    }

    /// `NAME is LINK` before the first member, and `NAME: PATH` after it.
    fn add_follower(&mut self, text: &str) {
        let (map, separator) = match self.members.last_mut() {
            Some(member) => (&mut member.followers, ": "),
            None => (&mut self.follower_links, " is "),
        };
        let pair = text.split_once(separator).filter(|(_, path)| *path != "(null)");
        map.extend(pair.map(|(name, path)| (name.to_owned(), path.to_owned())));
    }
}

impl Member {
    fn parse(line: &str) -> Option<Self> {
        let (path, rest) = line.rsplit_once(" - ")?;
        let (family, priority) = rest.split_once("priority ")?;
        Some(Self {
            path: path.into(),
            priority: priority.trim().parse().ok()?,
            family: family.strip_prefix("family ").map(|family| family.trim().into()),
            followers: BTreeMap::new(),
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn reads_a_family() {
        let display = "java - status is manual.\n link currently points to /j/17\n\
                       /j/17 - family jdk17 priority 3\n follower jar: /j/jar\n slave jre: (null)\n";
        let group = Group::parse("java", display);
        let member = group.member("/j/17").unwrap();
        assert!(group.is_manual && group.current.as_deref() == Some("/j/17"));
        assert_eq!((member.family.as_deref(), member.priority), (Some("jdk17"), 3));
        assert_eq!(Vec::from_iter(member.followers.keys()), ["jar"]);
    }

    proptest! {
        #![proptest_config(converge_test_support::seeded(200))]

        #[test]
        fn any_path_is_read_whole(path in "/(a| - |priority 1|: | is ){0,5}", priority: i32) {
            let display = format!("manual - auto mode\n{path} - priority {priority}\n  slave s: {path}\n");
            let group = Group::parse("manual", &display);
            let member = group.member(&path).unwrap();
            prop_assert!(!group.is_manual);
            prop_assert_eq!((member.priority, &member.followers["s"]), (priority.into(), &path));
        }
    }
}
