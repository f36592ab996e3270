use converge_host::ssh::{hashed_host, names_host};

use super::State;
use crate::files::result_diff;
use crate::files::{FileContent, ManagedFile, describe, text};
use crate::prelude::*;

/// Adds or removes a host's keys in an SSH `known_hosts` file.
///
/// A new key takes the place of the host's others of its type. Lines with a marker such as
/// `@revoked`, or with wildcards, go only if they are given as `key`.
#[derive(Params)]
#[module(
    name = "ansible.builtin.known_hosts",
    returns("hash_host", "key", "name", "path", "state")
)]
#[module(domain = &domains::FILES)]
#[module(prefetchable)]
pub struct KnownHosts {
    /// The host's name or address, as `[name]:port` for a port other than 22.
    #[param(alias = "host")]
    name: String,
    /// Lines as the file has them: hosts, type and key. Without it, `absent` removes all the host's keys.
    key: Option<String>,
    /// The file. Its folder must exist.
    #[param(default = "~/.ssh/known_hosts")]
    path: HostPath,
    /// Write the name as a hash.
    hash_host: bool,
    /// Whether the key should be there.
    #[param(default = "present")]
    state: State,
}

impl Module for KnownHosts {
    async fn plan(self, task: &Task) -> Result<Plan> {
        let host = self.name.to_lowercase();
        let given = self.given_lines(&host)?;
        let keys: Vec<_> = given.iter().filter_map(|line| Entry::parse(line)).collect();
        let found = task.host.read(ManagedFile::new(&*self.path).read()).await?;
        let old = found.text().unwrap_or_default();
        let new = match self.state {
            State::Present => with_keys(&old, &host, &given, &keys),
            State::Absent => without(&old, &host, |entry| match &keys[..] {
                [] => entry.is_plain(),
                keys => keys.iter().any(|key| entry.has_key_of(key)),
            }),
        };
        let mut plan = Plan::new(Outcome::new(map! {
            "name" => &self.name,
            "key" => self.key.clone(),
            "path" => &*self.path,
            "hash_host" => self.hash_host,
            "state" => self.state.to_string(),
        }));
        if task.wants_diff {
            plan.predicted.values.set("diff", result_diff::texts(&self.path, &old, &new));
        }
        if new != old {
            found.write(task, &mut plan, FileContent::text(&new)).await?;
        }
        describe::path(&mut plan, found.path(), found.stat());
        Ok(plan)
    }
}

impl KnownHosts {
    /// The lines of `key` as they would be written, comments included.
    fn given_lines(&self, host: &str) -> Result<Vec<String>> {
        if host.is_empty() || host.contains(|c: char| c == ',' || c.is_whitespace()) {
            return Err(Failure::new("`name` must be one host; `key` may list several"));
        }
        let lines = self.key.iter().flat_map(|key| key.lines());
        let lines: Vec<_> = lines.map(|line| self.given_line(host, line)).collect::<Result<_>>()?;
        // An empty `ssh-keyscan` must not pass for "every key".
        let is_needed = self.state == State::Present || !lines.is_empty();
        if is_needed && !lines.iter().any(|line| Entry::parse(line).is_some()) {
            return Err(Failure::new("No key specified when adding a host"));
        }
        Ok(lines)
    }

    fn given_line(&self, host: &str, line: &str) -> Result<String> {
        if line.trim().is_empty() || line.trim_start().starts_with('#') {
            return Ok(format!("{line}\n"));
        }
        let entry = Entry::parse(line).filter(|entry| entry.is_about(host)).ok_or_else(|| {
            Failure::new(format!("each line of `key` must be `{host} TYPE KEY`, not `{line}`"))
        })?;
        if !self.hash_host {
            return Ok(format!("{line}\n"));
        }
        let hashed = hashed_host(host).map_err(converge_host::HostError::from)?;
        let words = entry.marker.into_iter().chain([&*hashed, entry.kind, entry.key]);
        Ok(words.chain(entry.comment).collect::<Vec<_>>().join(" ") + "\n")
    }
}

struct Entry<'a> {
    marker: Option<&'a str>,
    hosts: &'a str,
    kind: &'a str,
    key: &'a str,
    comment: Vec<&'a str>,
}

impl<'a> Entry<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let mut words = line.split_whitespace().peekable();
        let marker = words.next_if(|word| word.starts_with('@'));
        let hosts = words.next().filter(|hosts| !hosts.starts_with('#'))?;
        Some(Self {
            marker,
            hosts,
            kind: words.next()?,
            key: words.next()?,
            comment: words.collect(),
        })
    }

    fn is_about(&self, host: &str) -> bool {
        names_host(self.hosts, host) || self.hosts.eq_ignore_ascii_case(host)
    }

    /// Whether it is an ordinary key for hosts that it names one by one.
    fn is_plain(&self) -> bool {
        self.marker.is_none() && !self.has_wildcards()
    }

    fn has_wildcards(&self) -> bool {
        self.hosts.contains(['*', '?'])
    }

    fn has_key_of(&self, given: &Entry) -> bool {
        (self.marker, self.kind, self.key) == (given.marker, given.kind, given.key)
            && (!self.has_wildcards() || self.hosts == given.hosts)
    }

    /// Two hashes of one name differ by their salt.
    fn is_same(&self, given: &Entry) -> bool {
        let are_hashed = self.hosts.starts_with('|') && given.hosts.starts_with('|');
        self.has_key_of(given) && (are_hashed || self.hosts == given.hosts)
    }

    fn competes_with(&self, given: &Entry) -> bool {
        let are_alike = !self.has_wildcards() || self.hosts == given.hosts;
        are_alike && self.marker.is_none() && given.marker.is_none() && self.kind == given.kind
    }
}

fn without(file: &str, host: &str, goes: impl Fn(&Entry) -> bool) -> String {
    let stays = |line: &&str| !Entry::parse(line).is_some_and(|e| e.is_about(host) && goes(&e));
    file.split_inclusive('\n').filter(stays).collect()
}

fn with_keys(file: &str, host: &str, given: &[String], keys: &[Entry]) -> String {
    let known: Vec<_> =
        file.lines().filter_map(Entry::parse).filter(|e| e.is_about(host)).collect();
    let is_given = |entry: &Entry| keys.iter().any(|key| entry.is_same(key));
    let is_known = |key: &Entry| known.iter().any(|entry| entry.is_same(key));
    // As for Ansible, all is well if the first key of a type is the right one.
    let is_settled = |key: &&Entry| {
        is_known(key) && known.iter().find(|entry| entry.competes_with(key)).is_none_or(is_given)
    };
    let unsettled: Vec<_> = keys.iter().filter(|key| !is_settled(key)).collect();
    let is_stale =
        |old: &Entry| !is_given(old) && unsettled.iter().any(|key| old.competes_with(key));
    let mut lines = text::lines(&without(file, host, is_stale));
    let with_comments = !keys.iter().any(is_known);
    let is_new = |line: &&String| Entry::parse(line).map_or(with_comments, |key| !is_known(&key));
    let (end, new): (_, Vec<_>) = (lines.len(), given.iter().filter(is_new).cloned().collect());
    if !new.is_empty() {
        text::insert(&mut lines, end, new, "\n");
    }
    lines.concat()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(converge_test_support::seeded(500))]

        #[test]
        fn keys_are_added_once_and_only_the_hosts_own_go(
            file in "((@revoked )?(a|b|a,b|\\*) (rsa|dsa) [12]\n){0,6}(b rsa 1)?",
            given in "((@revoked )?(a|a,b) (rsa|dsa) [12]\n){1,3}",
        ) {
            let given = text::lines(&given);
            let keys: Vec<_> = given.iter().filter_map(|line| Entry::parse(line)).collect();
            let new = with_keys(&file, "a", &given, &keys);
            prop_assert_eq!(&with_keys(&new, "a", &given, &keys), &new);
            let kept = file.lines().filter(|line| line.starts_with(['@', 'b', '*']));
            for line in kept.chain(given.iter().map(|line| line.trim_end())) {
                prop_assert!(new.lines().any(|other| other == line), "{line} is not in {new}");
            }
        }
    }
}
